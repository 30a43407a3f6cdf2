"""Traces, metrics and logs. None of them holds memory text or a key, and none leaves the process unasked."""
