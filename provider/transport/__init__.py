"""HTTP to an endpoint: its client, retries, and what its failures mean."""
