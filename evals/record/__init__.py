"""Turns a real run into an eval case."""
