"""Puts the services together in one process. Only this package knows them all."""
