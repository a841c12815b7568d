"""`deskhand eval`."""
