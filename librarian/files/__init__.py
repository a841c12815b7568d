"""Single files: reading, naming and writing them, and detecting when they are finished."""
