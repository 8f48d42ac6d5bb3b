"""Keeps the C library from giving a frame's scratch memory back to the system, only to ask for it again."""

import numpy as np

_SCRATCH = 4 * 2**20  # bytes


def keep_scratch_memory() -> None:
    """Spare each frame of a large scene some hundreds of page faults.

    glibc keeps twice the size of the largest block that it has seen freed (see M_MMAP_THRESHOLD in mallopt(3)).
    Elsewhere this does nothing.
    """
    np.empty(_SCRATCH, np.uint8)
