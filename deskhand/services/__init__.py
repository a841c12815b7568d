"""Services of the command line and the console besides runs: traces, hand-over, indexing, retention, backup."""
