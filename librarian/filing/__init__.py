"""Plans where a note and its attachments go, and what is added to it."""
