"""Tools from a SQL database."""
