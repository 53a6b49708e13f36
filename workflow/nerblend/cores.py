"""How many threads to use where the user does not say, and at most."""

import os

MOST_THREADS = 16  # that the chain core uses


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
