"""Reading and verifying the journal."""
