"""A model's additions to a survey: summaries, topics and merged drafts. None of them decides anything."""
