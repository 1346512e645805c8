"""How much memory this process can count on."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
lazy import resource

lazy import psutil

BASE = 1 << 30  # what Python and the libraries reserve, and a usual input


@cache
def memory_cap() -> int:
    """The lowest of the machine's memory and any caps on this process, in bytes."""
    return min(_caps())


def memory_for_results() -> int:
    """The bytes of `memory_cap` that are left for results."""
    return max(memory_cap() - BASE, memory_cap() // 2)


def _caps() -> Iterator[int]:
    if sys.platform == "win32":
        yield psutil.virtual_memory().total
        return

    yield os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        if (cap := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            yield cap
    for file in _control_files():
        with suppress(OSError, ValueError):  # it may be missing, or say 'max'
            yield int(file.read_text())


def _control_files() -> Iterator[Path]:
    """Where Linux keeps the limits of this process's control group, and of those above it."""
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if name := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):
                for file in (PurePosixPath(group.lstrip("/")) / name).parents:
                    yield Path("/sys/fs/cgroup", controller, file, name)
