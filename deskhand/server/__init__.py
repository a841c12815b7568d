"""Deskhand's parts of the LangGraph server: its guard, hooks, graph factory and checkpointer."""
