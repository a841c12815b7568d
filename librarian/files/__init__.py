"""Single files: reading, naming and writing them, and telling when they are finished."""
