"""Checks a model's answer against the receipts and the notes."""
