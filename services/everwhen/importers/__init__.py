"""Reads chat exports, agents' logs, other memory systems' files and notes into records. It stores nothing.

`reading` finds the files (`walking`, `sources`), tells their formats (`detection`) and runs one of `formats` over each,
on top of `json_stream` or `tables`. `sanitising` then masks secrets and applies the server's limits. `following` does
the same for the new lines of a log. Nothing here loads gRPC.
"""
