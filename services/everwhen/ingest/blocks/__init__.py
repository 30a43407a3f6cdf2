"""Writing blocks."""
