"""The start and end of a run, which the nodes and the run service share."""
