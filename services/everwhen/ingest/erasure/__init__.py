"""The plan of an erasure: what surely goes, and what is doubtful. `ingest/erasure/erasing.py` carries it out."""
