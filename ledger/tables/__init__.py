"""One class for each kind of record."""
