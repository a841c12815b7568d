"""Evals, scripted endpoints and benchmarks."""
