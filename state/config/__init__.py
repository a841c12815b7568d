"""deskhand.yaml and the environment: their shapes, and how they are read."""
