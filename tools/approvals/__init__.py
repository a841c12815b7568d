"""Actions that wait for approval: decisions, expiry, rivals and withdrawal."""
