"""Parts of the scripted endpoints."""
