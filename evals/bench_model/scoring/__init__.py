"""Judges a goal by its end state and its answer."""
