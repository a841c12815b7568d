"""Long-term memory, and the hybrid search that memories, notes and tools share."""
