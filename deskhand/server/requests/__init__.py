"""Checks a request before it reaches a run, and words the refusal."""
