"""Calls to model endpoints. Importing this package loads nothing heavy; `provider.chat` does."""
