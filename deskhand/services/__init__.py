"""What the command line and the console offer besides runs: traces, hand-over, indexing, retention, backup."""
