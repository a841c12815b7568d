"""Text that every layer makes: prompts, clipped strings, storable JSON and validation messages."""
