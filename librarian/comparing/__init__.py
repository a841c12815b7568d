"""What tells two notes apart: their names, their properties, and their text less any template."""
