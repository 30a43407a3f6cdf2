"""Checks of a set-up. They start nothing, change nothing, and call only what the settings name."""
