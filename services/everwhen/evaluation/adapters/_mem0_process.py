"""Runs in Mem0's environment: reads its configuration and then calls, a line of JSON each, and answers likewise."""

import json
import sys
from importlib import import_module, metadata

if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    memory = import_module("mem0").Memory.from_config(json.loads(sys.stdin.readline()))
    print(json.dumps(metadata.version("mem0ai")), file=answers, flush=True)
    for line in sys.stdin:
        method, arguments = json.loads(line)
        print(json.dumps(getattr(memory, method)(**arguments), default=str), file=answers, flush=True)
    memory.vector_store.client.close()
