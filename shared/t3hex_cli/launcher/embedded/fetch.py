"""Installs one conda-forge package. Run as a process of its own: py-rattler can crash an exiting Python."""

import asyncio
import itertools
import os
import shutil
import sys
import time
from pathlib import Path

import filelock

PROGRESS = "progress: "
# An installation embeds its path, so it can't be built elsewhere and renamed. This file marks a complete one.
COMPLETE = ".complete"


def _report(news: str) -> None:
    print(PROGRESS + news, flush=True)


async def _install(spec: str, prefix: Path) -> None:
    import rattler  # Here, so that importing this module's constants doesn't load it into the launcher.
    from rattler.install import InstallerReporter

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    _report(f"{len(records)} packages, {sum(record.size or 0 for record in records) / 1e6:.0f} MB")

    received: dict[int, int] = {}
    download_ids = itertools.count()

    class Progress(InstallerReporter):
        reported = time.monotonic()

        def on_download_start(self, cache_entry: int) -> int:
            return next(download_ids)

        def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
            received[download_idx] = progress
            if time.monotonic() - self.reported > 2:
                self.reported = time.monotonic()
                _report(f"{sum(received.values()) / 1e6:.0f} MB downloaded")

    await rattler.install(
        records,
        prefix,
        cache_dir=downloads / "packages",
        execute_link_scripts=False,
        show_progress=False,
        reporter=Progress(),  # type: ignore[abstract]  # Its empty methods are defaults.
    )


def _fetch(spec: str, prefix: Path) -> None:
    os.umask(0o022)  # Under root, another account runs these programs.
    prefix.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{prefix}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        _report("waiting for another t3hex that is fetching it")
        lock.acquire()
    if not (prefix / COMPLETE).exists():
        shutil.rmtree(prefix, ignore_errors=True)
        asyncio.run(_install(spec, prefix))
        (prefix / COMPLETE).touch()
    lock.release()


if __name__ == "__main__":
    try:
        _fetch(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        print(error, flush=True)
        os._exit(1)
    os._exit(0)
