"""Kernels are compiled by `warm_up`, and their cache can be neither stale nor required."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import t3hex_zen

EVERY_KIND_OF_MOVE = """
from random import Random
from numba.core.event import install_recorder
from t3hex import DICE, T3, Zen
from t3hex_zen import warm_up
from t3hex_zen.studies.analysis import Analyst
from tests.unit.zen.games import random_game, zen

warm_up()
with install_recorder("numba:compiler_lock") as compiler:
    for start in (T3.start(4), T3.start(6), T3.start(8), DICE.start()):
        for position in random_game(start, Random(1)):
            for level in Zen:
                zen(level, yeses=1)(position, Random(0))
            Analyst(0).analyse(position, lambda: False)
print(len(compiler.buffer))
"""

CALLER = """
from toy_kernels.callee import answer
from toy_kernels.compiling import kernel

@kernel
def ask():
    return answer()
"""

CALLEE = """
from toy_kernels.compiling import part

@part
def answer():
    return {}
"""


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    """A package of two small kernels, compiled as the engine's are."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    folder = tmp_path / "toy_kernels"
    folder.mkdir()
    shutil.copy(Path(t3hex_zen.__file__).parent / "kernels" / "compiling.py", folder)
    (folder / "__init__.py").touch()
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    return folder


def answer_and_cache_hits() -> tuple[int, int]:
    """From a fresh import."""
    try:
        ask = importlib.import_module("toy_kernels.caller").ask
        return ask(), sum(ask.stats.cache_hits.values())
    finally:
        for name in [name for name in sys.modules if name.startswith("toy_kernels")]:
            del sys.modules[name]


def test_nothing_is_compiled_or_loaded_after_warm_up():
    command = [sys.executable, "-c", EVERY_KIND_OF_MOVE]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[3], text=True) == "0\n"


def test_the_cache_is_used_until_a_callee_in_another_file_changes(kernels):
    assert [answer_and_cache_hits(), answer_and_cache_hits()] == [(1, 0), (1, 1)]
    (kernels / "callee.py").write_text(CALLEE.format(2))
    assert answer_and_cache_hits() == (2, 0)


def test_kernels_run_when_no_cache_folder_can_be_written(kernels, monkeypatch):
    # A file where a folder is needed stops root too, which permissions would not.
    in_the_way = kernels / "__pycache__"
    in_the_way.touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(in_the_way))
    monkeypatch.setenv("HOME", str(in_the_way))
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    assert [answer_and_cache_hits(), answer_and_cache_hits()] == [(1, 0), (1, 0)]
