"""Erasing, pruning, copying and checking the database."""
