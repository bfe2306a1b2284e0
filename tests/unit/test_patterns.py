"""Before 3.11.5, as on Debian 12, Python loses its place in a text when a possessively repeated group fails."""

import re

import pytest

from tests.support.games import REPOSITORY

_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]|\(\?>|\(|\)(?:[*+?]\+)?")


def unsafe_repeats(line):
    """An atomic group keeps the place, so `(?>...)*+` is safe."""
    opened = []
    for token in _TOKEN.findall(line):
        if token.startswith("("):
            opened.append(token)
        elif token.startswith(")") and (opened.pop() if opened else "(") == "(" and token != ")":
            yield token


@pytest.mark.parametrize(
    ("pattern", "count"), [(r"(?:ab)*+", 1), (r"(?>a(?:[)(]b)++)*+", 1), (r"((?>\)b)++)", 0), (r"(a*+)+", 0)]
)
def test_an_unsafe_repeat_is_recognised(pattern, count):
    assert len(list(unsafe_repeats(pattern))) == count


def test_every_group_that_the_source_repeats_possessively_is_atomic():
    files = [file for root in ("shared", "services") for file in (REPOSITORY / root).rglob("*.py")]
    lines = [line for file in files if "_pb2" not in file.name for line in file.read_text().splitlines()]
    assert [line for line in lines if any(unsafe_repeats(line))] == []
