"""Prints results at a terminal."""
