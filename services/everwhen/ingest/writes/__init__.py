"""What every write shares: its transaction, its request id, its tenant's defaults and limits."""
