"""The tools that change a library's files."""
