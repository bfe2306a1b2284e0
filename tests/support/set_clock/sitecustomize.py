"""On a service's PYTHONPATH, this makes its rate limits read the time from the file RATE_LIMIT_CLOCK names."""

import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

if "serve" in sys.orig_argv:
    from t3hex_runtime.limits import counters

    clock = Path(os.environ["RATE_LIMIT_CLOCK"])
    assert counters.time is time
    counters.time = SimpleNamespace(time=lambda: clock.stat().st_mtime, monotonic=time.monotonic)
