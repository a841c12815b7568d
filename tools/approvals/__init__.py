"""What happens to an action while it waits: decisions, expiry, rivals and withdrawal."""
