"""Tells people what waits, what expired and how a run ended. No run waits for any of it."""
