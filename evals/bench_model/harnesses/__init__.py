"""What drives the model: Deskhand, or a peer."""
