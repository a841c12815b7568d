"""Reads, writes and edits YAML files."""
