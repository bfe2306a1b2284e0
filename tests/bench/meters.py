"""The CPU time and memory of other processes. Linux only."""

import os
import re
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path


def cpu_seconds(pid):
    """Of all its threads, and of its children, living or dead."""
    dead = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    seconds = time.clock_gettime(~pid << 3 | 2) + sum(map(int, dead)) / os.sysconf("SC_CLK_TCK")
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(OSError):
            seconds += cpu_seconds(int(child))
    return seconds


def kibibytes(pid, field="VmRSS"):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


@contextmanager
def cpu_of(processes):
    """Takes (name, pid) pairs. When the block ends, the counter holds each name's microseconds."""
    before, used = [cpu_seconds(pid) for _, pid in processes], Counter()
    yield used
    for (name, pid), seconds in zip(processes, before, strict=True):
        used[name] += (cpu_seconds(pid) - seconds) * 1e6
