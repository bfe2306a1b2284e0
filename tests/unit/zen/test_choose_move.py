"""What the bot service relies on, at both levels and on every board."""

from concurrent.futures import ThreadPoolExecutor
from math import inf
from random import Random

import pytest

from t3hex import DICE, SWAP, T3, Reason, Refusal, Zen
from t3hex_zen import choose_move, prover, search
from tests.unit.zen.beginners import aimless_moves, bridge_player, path_player
from tests.unit.zen.games import Clock, random_game, random_mover, rolled, wins, zen

STARTS = [T3.start(4), T3.start(6), T3.start(8), DICE.start()]
every_board = pytest.mark.parametrize("start", STARTS, ids=lambda start: f"{start.variant.name}{start.size}")
both_levels = pytest.mark.parametrize("level", Zen)


def positions(start, games):
    return [position for seed in range(games) for position in random_game(start, Random(seed))]


def finishing(position, side):
    return {move for move in position.legal_moves if position.wins(side, move)}


@every_board
@both_levels
def test_every_move_is_legal(start, level):
    for seed, position in enumerate(positions(start, 6)):
        assert choose_move(position, level, seed=seed, keep_thinking=Clock(1)) in position.legal_moves


@every_board
@both_levels
def test_with_no_time_zen_takes_a_win_in_one_and_else_blocks_a_loss_in_one(start, level):
    taken = blocked = 0
    for position in positions(start, 25):
        winning, threats = finishing(position, position.to_move), finishing(position, position.to_move.other)
        if winning or threats:
            assert choose_move(position, level, seed=0, keep_thinking=Clock(0)) in (winning or threats)
            taken, blocked = taken + bool(winning), blocked + (not winning)
    assert min(taken, blocked) > 10


@every_board
def test_calm_beats_a_random_mover_at_least_19_times_in_20(start):
    assert wins(zen(Zen.CALM), random_mover, start, 100) >= 95


@pytest.mark.parametrize("size", [6, 8])
def test_calm_is_a_match_for_a_beginner_who_knows_bridges_and_too_good_for_one_who_does_not(size):
    assert 30 <= wins(bridge_player, zen(Zen.CALM), T3.start(size), 100) <= 70
    assert wins(path_player, zen(Zen.CALM), T3.start(size), 50) <= 20


@pytest.mark.parametrize(
    ("moves", "save"), [("a2 d4 h1 f3 e3", "e4"), ("a2 d4 h1 b5 c4", "c5"), ("h1 b5 a5", "a6")]
)
def test_calm_answers_a_move_into_its_bridge(moves, save):
    position = T3.start(8).play(*moves.split())
    assert {zen(Zen.CALM)(position, Random(seed)) for seed in range(20)} == {save}


def test_calm_hardly_ever_makes_a_move_that_no_person_would_think_of():
    calm, random = (aimless_moves(player, T3.start(8), 20) for player in (zen(Zen.CALM), random_mover))
    assert sum(calm) / len(calm) < 0.02 < 0.25 < sum(random) / len(random)


@every_board
def test_calm_loses_clearly_to_master(start):
    assert wins(zen(Zen.MASTER, yeses=4), zen(Zen.CALM), start, 24) >= 18


@every_board
def test_calm_answers_at_once_without_asking_for_time(start):
    clock = Clock(inf)
    for position in positions(start, 2):
        choose_move(position, Zen.CALM, seed=0, keep_thinking=clock)
    assert clock.asked == 0


@pytest.mark.parametrize("position", [T3.start(8).play("a1"), rolled(DICE.start(), Random(0))], ids=repr)
def test_master_thinks_until_the_first_no(position):
    clock = Clock(7)
    choose_move(position, Zen.MASTER, seed=0, keep_thinking=clock)
    assert clock.asked == 8


def test_master_does_not_think_about_a_forced_move():
    position, clock = T3.start(6).play(*["a1", "f1", "a2", "f2", "a3", "f3", "a4", "e4", "a5"]), Clock(inf)
    assert choose_move(position, Zen.MASTER, seed=0, keep_thinking=clock) == "a6"
    assert clock.asked == 0


def test_master_stops_thinking_once_it_has_proved_a_win():
    position, clock = T3.start(6).play(*["c1", "a1", "c2", "a2", "c3", "a3", "c4", "a4"]), Clock(inf)
    choose_move(position, Zen.MASTER, seed=0, keep_thinking=clock)
    assert clock.asked < 50


@pytest.mark.parametrize("position", [T3.start(8).play("a2"), rolled(DICE.start(), Random(0))], ids=repr)
def test_master_stops_by_itself_when_its_memory_is_full_and_its_clock_never_runs_out(position, monkeypatch):
    monkeypatch.setattr(search, "MOST_NODES", 500)
    monkeypatch.setattr(search, "MOST_PLAYOUTS", 50_000)
    monkeypatch.setattr(prover, "MOST_NODES", 1 << 13)
    clock = Clock(2000)
    assert choose_move(position, Zen.MASTER, seed=0, keep_thinking=clock) in position.legal_moves
    assert clock.asked < clock.yeses


def test_master_fills_in_a_chain_of_bridges_without_dawdling():
    position = T3.start(8).play(*["f2", "a1", "e4", "a2", "d6", "a3", "d7", "h8"])
    for _ in range(4):
        position = position.play(choose_move(position, Zen.MASTER, seed=0, keep_thinking=Clock(20)))
        if position.winner is None:
            position = position.play(next(cell for cell in position.legal_moves if cell[0] in "ah"))
    assert position.chain


def test_searches_on_several_threads_give_the_moves_that_they_give_alone():
    def move(position):
        return choose_move(position, Zen.MASTER, seed=3, keep_thinking=Clock(3))

    cases = [position for start in STARTS for position in positions(start, 1)[6:12]]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(move, cases)) == [move(position) for position in cases]


@both_levels
@pytest.mark.parametrize(("size", "winning"), [(6, 24), (8, 32)])
def test_zen_swaps_the_strong_openings_and_not_the_weak_ones(level, size, winning):
    start = T3.start(size)
    swapped = {cell for cell in start.legal_moves if zen(level)(start.play(cell), Random(0)) == SWAP}
    assert len(swapped) == winning
    assert {"d4", "b3", "a5", f"a{size}"} <= swapped
    assert not {"a1", "b1", "a2"} & swapped


@both_levels
@pytest.mark.parametrize("size", [6, 8])
def test_zen_varies_its_openings_and_never_offers_the_middle_to_a_swap(level, size):
    openings = {zen(level)(T3.start(size), Random(seed)) for seed in range(100)}
    assert len(openings) >= 8
    assert not {"d4", "a1"} & openings


@pytest.mark.parametrize(
    "position", [DICE.start(), T3.start(4).play(*["a1", "b1", "a2", "b2", "a3", "b3", "a4"])], ids=repr
)
def test_a_position_with_nobody_to_move_is_an_error(position):
    with pytest.raises(ValueError, match="Nobody is to move"):
        choose_move(position, Zen.MASTER, seed=0, keep_thinking=Clock(0))


def test_a_board_that_is_not_offered_is_refused():
    with pytest.raises(Refusal) as refusal:
        choose_move(T3.start(9), Zen.CALM, seed=0, keep_thinking=Clock(0))
    assert refusal.value.reason == Reason.BOARD_NOT_OFFERED
