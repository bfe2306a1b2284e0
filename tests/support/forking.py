"""Starts a test's services by forking a process that has already imported them, which is most of a start's work."""

import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress

from t3hex_cli.launcher.process import Process
from t3hex_cli.main import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.preloaded"])
_ENVIRONMENT = dict(os.environ)


def forked_if_possible(log, argv, *, env, **options):
    """A wrapped command needs a new interpreter. So does any variable but the product's, which may act on an import."""
    changed = {name for name, _ in env.items() ^ _ENVIRONMENT.items()}
    if argv[0] == sys.executable and all(name.startswith(("T3HEX_", "PYTEST_")) for name in changed):
        return Forked(argv[argv.index("serve") :], env, log)
    return Process(argv, env=env, **options)


class Forked(Process):
    def __init__(self, arguments, env, log):
        self._fork = _FORKS.Process(target=_run, args=(arguments, env, log), daemon=True)
        self._fork.start()
        self.pid, self.ended, self._status = self._fork.pid, asyncio.Event(), None
        asyncio.get_running_loop().add_reader(self._fork.sentinel, self._on_end)

    @property
    def status(self):
        return self._status

    def send(self, number):
        if self.status is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    async def kill(self):
        self.send(signal.SIGKILL)
        await self.ended.wait()

    def _on_end(self):
        asyncio.get_running_loop().remove_reader(self._fork.sentinel)
        self._status = self._fork.exitcode
        self._fork.close()
        self.ended.set()


def _run(arguments, env, log):
    os.setsid()
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    for descriptor in (1, 2):
        os.dup2(output, descriptor)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    # The pipe closes however the tests end. A thread could not watch it while the service is frozen.
    subprocess.Popen(
        ["/bin/sh", "-c", "read -r _; kill -s KILL 0"], stdin=multiprocessing.parent_process().sentinel
    )
    main()
