"""The graph's wiring, and the services that the command line and the servers call."""
