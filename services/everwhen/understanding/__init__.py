"""Reads what people say: its claims, its names, and the earlier statements that it follows up."""
