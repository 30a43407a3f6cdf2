"""The plan of an erasure: what surely goes, and what is doubtful. `ingest/erasing.py` carries it out."""
