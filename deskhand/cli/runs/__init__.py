"""Commands that start, decide and look back on runs."""
