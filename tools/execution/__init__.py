"""Runs allowed calls once, and takes them back."""
