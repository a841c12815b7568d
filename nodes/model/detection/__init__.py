"""Finds out whether a model can be trusted with native tool calls."""
