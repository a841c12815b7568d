"""A note's text: words, front matter, tags, encodings and differences."""
