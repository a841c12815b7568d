"""Planners in plain code, for jobs whose steps are known."""
