"""Read-only queries across tables, for listings and figures."""
