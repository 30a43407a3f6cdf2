"""Archiving, summaries and the other changes that a nightly run makes."""
