"""Weights that are mapped from their file, and that a copy in eight bits has replaced."""

import ctypes
import mmap
import sys
from collections.abc import Sequence

import psutil
from torch import Tensor


def release_pages(weights: Sequence[Tensor]) -> None:
    """On Linux, takes their files out of the process's resident memory. A page that is needed again comes back."""
    if sys.platform != "linux":
        return
    addresses = [weight.data_ptr() for weight in weights]
    for mapping in psutil.Process().memory_maps(grouped=False):
        # An anonymous page is one that has been written to, and its change would be lost.
        if mapping.path.startswith("/") and not (mapping.anonymous or mapping.swap):
            start, end = (int(part, 16) for part in mapping.addr.split("-"))
            if any(start <= address < end for address in addresses):
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
