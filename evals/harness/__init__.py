"""Runs an eval case in a sandbox, and keeps its snapshot."""
