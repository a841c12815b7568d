"""What a model adds to a survey: summaries, topics and merged drafts. None of it decides anything."""
