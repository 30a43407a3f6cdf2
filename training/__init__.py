"""Trains the judge on the pairs and histories in this folder: `python -m training`."""
