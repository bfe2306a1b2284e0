"""Measures the platform against its speed targets, and exits with 1 if one is missed. Linux only."""

import argparse
import gc
import os
import sys
import time
import traceback

import uvloop

from tests.bench.figures import Figures
from tests.bench.parts import (
    archive,
    audits,
    crowd,
    flood,
    idle,
    ledger,
    limits,
    moves,
    overload,
    replicas,
    seeks,
    storage,
    swiss,
    watchers,
    workers,
    zen_crowd,
)

PARTS = {
    part.__name__.rpartition(".")[2]: part
    for part in (
        moves,
        idle,
        replicas,
        seeks,
        swiss,
        watchers,
        archive,
        flood,
        overload,
        crowd,
        zen_crowd,
        ledger,
        audits,
        storage,
        limits,
        workers,
    )
}


def main():
    parser = argparse.ArgumentParser(
        "make bench ARGS=...",
        description=__doc__,
        epilog="\n".join(f"{name:10}{part.__doc__.splitlines()[0]}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all of those below but workers")
    parser.add_argument("--trial", action="store_true", help="a tiny run, whose figures mean nothing")
    asked, figures = parser.parse_args(), Figures()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(sorted(unknown))}: choose from {', '.join(PARTS)}")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    gc.set_threshold(100_000, 50, 100)  # The players' own pauses would count against the server.
    for name in asked.parts or [name for name in PARTS if name != "workers"]:
        print(f"\n{name}: {PARTS[name].__doc__.splitlines()[0]}", flush=True)
        began = time.monotonic()
        try:
            uvloop.run(PARTS[name].run(figures, asked.trial))
        except Exception:
            traceback.print_exc()
            figures.missed.append(f"all of {name}, which failed")
        print(f"  ({time.monotonic() - began:.0f} s; load average {os.getloadavg()[0]:.1f})", flush=True)
    print("\n" + "\n".join([f"Missed: {name}" for name in figures.missed] or ["Every target is met."]))
    gc.freeze()  # Or the last collection, of all the players that there have been, takes minutes.
    sys.exit(bool(figures.missed))


if __name__ == "__main__":
    main()
