"""Lets background work leave the processor to calls."""

import os
import sys
import threading

_NICENESS = 12


def lower() -> None:
    """Lower this thread's priority, and that of the threads that it starts. Only Linux has one for each thread."""
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(os.PRIO_PROCESS, thread, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, thread)))
