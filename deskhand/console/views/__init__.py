"""Records as the console's pages show them."""
