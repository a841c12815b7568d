"""Backs a home up to one file, and restores it."""
