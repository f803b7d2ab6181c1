"""Undoing Dask's setting of glibc's allocator, with which every batch pays for fresh pages."""

import ctypes
import os
import platform

_VARIABLE, _DASKS_VALUE = "MALLOC_TRIM_THRESHOLD_", "65536"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_LARGEST_REUSED = 32 << 20  # glibc's own thresholds would rise to this, and to twice this


def keep_freed_memory() -> None:
    """For this process and those that it starts. A value of the user's own stays."""
    if os.environ.get(_VARIABLE) != _DASKS_VALUE or platform.libc_ver()[0] != "glibc":
        return
    os.environ.pop(_VARIABLE, None)
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED)
    mallopt(_M_TRIM_THRESHOLD, 2 * _LARGEST_REUSED)
