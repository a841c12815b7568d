"""Scores a real model on ordinary goals, in Deskhand and in other harnesses. Run it with `make bench-model`."""
