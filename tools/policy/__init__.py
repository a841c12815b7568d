"""Decides whether a call runs, waits or is refused."""
