"""Files that Hex programs and sites wrote, where they lie beside the repository."""

import json
from pathlib import Path

import pytest

from t3hex import T3, Refusal
from t3hex.records import read_records

FOLDER = Path(__file__).resolve().parents[4] / "shared" / "records"
INDEX = FOLDER / "expected.jsonl"
EXPECTED = [json.loads(line) for line in INDEX.read_text().splitlines()] if INDEX.exists() else []
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared/records is not beside the repository"))


@pytest.mark.parametrize("expected", EXPECTED or [ABSENT], ids=lambda expected: expected and expected["file"])
def test_a_real_file_means_what_it_is_known_to_mean(expected):
    # Only the typed list states no size, so every other file must overrule this one.
    size = expected["size"] if "typed" in expected["file"] else 19
    [result] = read_records((FOLDER / expected["file"]).read_bytes(), size=size)
    if "refused" in expected:
        assert isinstance(result, Refusal)
        assert expected["refused"].removeprefix("starts from ") in result.message
    else:
        position = result.position
        chain = None if position.winner is None else T3.side_names[position.winner]
        assert (position.size, list(position.moves)) == (expected["size"], expected["moves"])
        assert chain == expected["chain"]
