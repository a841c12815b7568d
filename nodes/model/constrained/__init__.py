"""Tool use for a model that is poor at native calls: each decision is JSON that the server holds to a schema."""
