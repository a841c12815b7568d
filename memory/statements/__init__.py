"""Reads a user's message: which words are their own, and which of those state something."""
