"""What an erasure takes along with its target. It only reads, for ingest and for the previews of retention alike."""
