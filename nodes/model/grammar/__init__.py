"""Finds what an answer claims or promises by its grammar, in English and Chinese."""
