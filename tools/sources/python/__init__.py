"""Tools from the user's Python files."""
