"""Erases a memory and all that derives from it."""
