"""One reader for each kind of document. They run only in worker processes."""
