"""Keeps a server from holding on to the memory of requests that are over."""

import ctypes
import platform

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGE = 2**20


def reuse_freed_memory() -> None:
    """Call it before any thread starts.

    Left alone, glibc gives each thread a heap of its own, so that every one of them grows to the largest page that it
    has drawn. It also stops handing large blocks back once it has seen a few.
    """
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(M_ARENA_MAX, 1)
        set_option(M_MMAP_THRESHOLD, LARGE)
        set_option(M_TRIM_THRESHOLD, 2 * LARGE)
