"""Models that LangChain's classes call: the Responses API, Anthropic, and any other that is installed."""
