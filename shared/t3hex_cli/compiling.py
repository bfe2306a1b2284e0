"""Loads Zen, and says so if that means compiling it."""

from collections.abc import Callable
from functools import cache

from numba.core import event

from t3hex_zen import warm_up

COMPILING = "Compiling Zen for this machine. That is done once, and takes about half a minute ..."


class _FirstCompile(event.Listener):
    """numba announces a compilation only when its cache has missed."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._said = False

    def on_start(self, _: object) -> None:
        if not self._said:
            self._said = True
            self._say(COMPILING)

    def on_end(self, _: object) -> None:
        pass


@cache  # A review asks for each game of a file.
def load_zen(say: Callable[[str], None]) -> None:
    with event.install_listener("numba:compile", _FirstCompile(say)):
        warm_up()
