"""Keeps a long-lived process near the size of what it holds, where its allocator is glibc's."""

import ctypes
import gc
import platform

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_RETURNED_FROM_BYTES = 256 * 1024
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call before any thread starts. Each would get its own, and keep there the large blocks that a publish frees."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _RETURNED_FROM_BYTES)


def return_freed_memory(*, after_whole_build: bool = False) -> None:
    # A publish leaves too few objects in cycles to set off the collector, but they hold large ones.
    # Those of a whole build have grown old meanwhile.
    gc.collect(2 if after_whole_build else 1)
    if _GLIBC:
        _GLIBC.malloc_trim(0)
