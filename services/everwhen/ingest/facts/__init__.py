"""Recording claims, and editing facts."""
