"""Whether a newer statement comes before the one that it changes, and whether only changed ones are marked."""
