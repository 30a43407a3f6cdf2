"""Adding episodes."""
