"""The LLM of a measurement: an endpoint, a recording of its answers, or answers that are written offline."""
