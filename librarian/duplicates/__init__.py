"""Finds copies and versions of a note, by name, properties and text, and merges versions."""
