"""Ranks memories as the turns of conversations."""
