"""Reads an endpoint's response, and repairs a malformed one."""
