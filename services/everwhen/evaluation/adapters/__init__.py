"""Other memory systems as a `MemoryProvider`, so that one test runs on all. Each needs its extra.

What a system cannot do raises `UnimplementedError`. Nothing is imitated on its behalf.
"""
