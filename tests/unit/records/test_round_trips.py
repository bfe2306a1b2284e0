"""What is written reads back, and what is mangled is at worst refused."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from t3hex import DICE, T3, Refusal, Side
from t3hex.log.events import EndReason, Outcome
from t3hex.records import Record, draw_svg, read_records, write_hexworld, write_moves, write_sgf
from t3hex.rules import dice

SWAPPED = Record(T3.start(3).play("b1", "swap", "c2"), ("Ann", "B]b"), game_id="g1")


def random_record(seed, variant):
    """Ends by a chain, a resignation, a timeout or an abort, or not at all."""
    chance = random.Random(seed)
    position = variant.start(7 if variant is DICE else 2 + seed % 18)
    plies = chance.choice([0, 1, 2, 3, 9, 400, 400])
    while position.winner is None and (position.roll_due or len(position.moves) < plies):
        if position.roll_due:
            position = position.roll(dice.roll(bytes([seed]), position.moves))
        elif variant is T3 and len(position.moves) == 1 and chance.random() < 0.5:
            position = position.play("swap")
        else:
            position = position.play(chance.choice(position.legal_moves))
    if (winner := position.winner) is not None:
        return Record(position, outcome=Outcome(winner, EndReason.CHAIN, winner, position.chain))
    loser, reason = chance.choice(list(Side)), chance.choice([None, EndReason.RESIGN, EndReason.TIME])
    outcome = reason and Outcome(loser.other if loser in position.movers else None, reason, loser)
    return Record(position, outcome=outcome)


@pytest.fixture(scope="module")
def t3_records():
    return [random_record(seed, T3) for seed in range(150)]


@pytest.fixture(scope="module")
def dice_records():
    return [random_record(seed, DICE) for seed in range(60)]


@pytest.mark.parametrize("swap_sides", [False, True])
def test_sgf_keeps_the_whole_record(t3_records, dice_records, swap_sides):
    records = [SWAPPED, *t3_records, *dice_records]
    assert read_records("".join(write_sgf(record, swap_sides=swap_sides) for record in records)) == records


def test_a_link_keeps_the_position_and_the_outcome(t3_records):
    assert read_records("".join(map(write_hexworld, t3_records))) == t3_records


def test_a_move_list_keeps_the_position_with_its_rolls(t3_records, dice_records):
    for record in [*t3_records, *dice_records, Record(DICE.start())]:
        if record.position.moves or record.position.variant is DICE:
            [back] = read_records(write_moves(record), size=record.position.size)
            assert back.position == record.position


def test_each_format_is_spelt_as_other_programs_expect():
    root = "(;FF[4]CA[UTF-8]GM[11]SZ[3]AP[t3hex:1]GN[g1]PB[Ann]PW[B\\]b]\n"
    assert write_sgf(SWAPPED) == root + ";B[b1];W[swap-pieces];B[c2])\n"
    assert write_sgf(SWAPPED, swap_sides=True) == root + ";B[b1];W[swap-sides];W[b3])\n"
    assert write_moves(SWAPPED) == "b1 swap c2\n"
    assert write_hexworld(SWAPPED) == "https://hexworld.org/board/#3c1,b1:sc2\n"


def test_a_link_refuses_dice_hex():
    with pytest.raises(Refusal, match="cannot hold Dice Hex"):
        write_hexworld(Record(DICE.start()))


def test_there_is_a_position_for_each_ply_with_the_roll_that_follows_it(t3_records, dice_records):
    for record in [*t3_records, *dice_records]:
        positions, moves = record.positions(), record.position.moves
        assert [position.moves for position in positions] == [moves[:ply] for ply in range(len(moves) + 1)]
        assert positions[-1] == record.position
        assert not any(position.roll_due for position in positions)


NAMES = st.lists(st.sampled_from([*"\\[]();:é碁<&", "(;FF[4", "PW[", "SO[littlegolem", "a b"])).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(NAMES, NAMES)
def test_any_names_stay_text_in_sgf(first, second):
    record = SWAPPED._replace(names=(first, second))
    assert read_records(write_sgf(record)) == [record]


def test_controls_in_a_name_are_not_written():
    assert "PB[a b c d]" in write_sgf(SWAPPED._replace(names=("a\x1bb\nc\ud800d", "")))


def test_mangled_input_gives_records_and_refusals_and_never_a_traceback(t3_records, dice_records):
    chance = random.Random(1)
    small = [record for record in t3_records if record.position.size < 6]
    texts = [write(record) for record in small + dice_records[:9] for write in (write_sgf, write_moves)]
    texts += [*map(write_hexworld, small), "Game 1\n5x5\n1. a1, SWAP\n2. b2 resign\n\nMoves: c3 d4\n1-0"]
    texts += [
        "(;GM[11]SZ[5]RE[B+T];AB[a1:b2]AW[c3]PL[W];W[d4];AE[a1];PL[W])",
        '[BLUE "Ann"]\n[RED "Bob"]\n[Size "5"]\n[Result "0-1"]\n\n1. a2 swap {so} (1... b2)\n2. c1 0-1',
        '{"size": 5, "moves": ["a1"], "start": {"soldiers": ["b2"], "to_move": "white"}, "winner": "black"}',
        "5x5\nAnn v Bob\nBlack stones: a1\nWhite to move\n1. (Add Ball2 to B1)\nAnn won on time",
        "Result: 1-0\n5c1,a1:sb2\nhttps://trmph.com/hex/board#5,a1b1 White wins",
    ] * 20
    scraps = [
        *'(){}"[];\\:,#\n\0 -9é²',
        "\n\n",
        "swap",
        "resign",
        "1+1/1+1",
        "1-0",
        "size 0",
        "RE[Void]",
        *texts[:9],
    ]
    kinds = set()
    for _ in range(3000):
        data = bytearray(chance.choice(texts).encode(chance.choice(["utf-8"] * 8 + ["utf-16", "utf-32"])))
        for _ in range(chance.randint(1, 4)):
            place = chance.randint(0, len(data))
            scrap = chance.choice([b"", chance.randbytes(1), chance.choice(scraps).encode()])
            data[place : place + chance.choice([0, 1, 3, 50])] = scrap
        results = read_records(bytes(data), size=chance.choice([None, 0, 5]))
        assert results
        for result in results:
            kinds.add(type(result))
            if isinstance(result, Record):
                assert read_records(write_sgf(result))[0].position == result.position
                assert draw_svg(result).startswith("<svg")
            else:
                assert result.message.isprintable()
    assert kinds == {Record, Refusal}
