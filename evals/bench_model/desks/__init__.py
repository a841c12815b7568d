"""The desks that the goals are put to. Each is set up anew for every goal."""
