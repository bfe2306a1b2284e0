"""Files that Hex programs and sites wrote, where they lie beside the repository."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from t3hex import T3
from t3hex.records import read_records
from t3hex_cli.commands.studies.replay import replay

SHARED = Path(__file__).resolve().parents[4] / "shared"
FOLDER = SHARED / "records"


def each_file_in(folder):
    index = SHARED / folder / "expected.jsonl"
    cases = [json.loads(line) for line in index.read_text().splitlines()] if index.exists() else []
    absent = pytest.param(
        None, marks=pytest.mark.skip(reason=f"../shared/{folder} is not beside the repository")
    )
    return pytest.mark.parametrize("expected", cases or [absent], ids=lambda case: case and case["file"])


@each_file_in("saved")
def test_a_saved_file_gives_its_board_turn_result_and_names(expected):
    file, size = SHARED / "saved" / expected["file"], expected.get("give_size")
    printed = json.loads(
        CliRunner().invoke(replay, [str(file), "--json", *["--size", str(size)] * bool(size)]).stdout
    )
    assert {field: printed[field] for field in expected["read"]} == expected["read"]
    [record] = read_records(file.read_bytes(), size=size)
    assert dict(zip(T3.side_names, map(sorted, record.position.stones), strict=True)) == expected["pieces"]
    assert dict(zip(T3.side_names, record.names, strict=True)) == expected["names"]


@each_file_in("records")
def test_a_real_file_means_what_it_is_known_to_mean(expected):
    # Only the typed list states no size, so every other file must overrule this one.
    size = expected["size"] if "typed" in expected["file"] else 19
    [record] = read_records((FOLDER / expected["file"]).read_bytes(), size=size)
    position = record.position
    chain = None if position.winner is None else T3.side_names[position.winner]
    assert (position.size, list(position.moves)) == (expected["size"], expected["moves"])
    assert chain == expected["chain"]
