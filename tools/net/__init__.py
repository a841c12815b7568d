"""HTTP and event loops for tools."""
