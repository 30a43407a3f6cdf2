"""Exporting and restoring spaces."""
