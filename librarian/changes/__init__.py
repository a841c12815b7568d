"""Atomic changes to several files, which can be taken back."""
