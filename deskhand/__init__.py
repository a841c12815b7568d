"""The entry points: the command line, the servers, the console and the backend API."""
