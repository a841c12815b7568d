"""Scores a case that has been run."""
