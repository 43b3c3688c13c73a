"""Hands freed memory back to the system."""

import ctypes
import sys
from contextlib import suppress


def release_memory() -> None:
    """Call this after freeing many small arrays: glibc would keep a gigabyte of them."""
    with suppress(AttributeError):  # Other C libraries lack the function.
        if sys.platform == "linux":
            ctypes.CDLL(None).malloc_trim(0)
