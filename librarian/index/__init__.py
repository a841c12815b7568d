"""The cached index of a library. All of it can be rebuilt from the notes."""
