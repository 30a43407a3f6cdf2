"""The work that follows a commit: vectors, extraction, and the optional LLM's extraction."""
