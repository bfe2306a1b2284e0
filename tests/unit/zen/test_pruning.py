"""Each rule by which the prover skips work, against brute force on seeded positions."""

from collections import Counter
from random import Random

import numba
import numpy as np

from t3hex import T3
from t3hex_zen.encoding import grid_of, mover_first
from t3hex_zen.framing import empty_board
from t3hex_zen.kernels.prover import frame, inferior
from t3hex_zen.kernels.prover.appraisal import LOST, UNKNOWN, WON, appraise
from t3hex_zen.kernels.prover.graph import node_for
from t3hex_zen.kernels.prover.lemmas import EDGE, KEY, NO_KEY, PIVOT, RECENT, STONES, ZONE, give
from t3hex_zen.kernels.prover.proving import deepen
from t3hex_zen.kernels.solver import NO_LIMIT, new_stack, winning_cells
from t3hex_zen.prover import TUNING, Prover
from tests.unit.zen.brute_force import cells_of, contested_position, endings, wins
from tests.unit.zen.games import random_game

filled = numba.njit(lambda own, other: inferior.filled(own, other))
vulnerable = numba.njit(lambda own, other: inferior.vulnerable(own, other, ~(own | other)))
transposed = numba.njit(lambda cells: frame.transposed(cells))


def bit(cell: int) -> int:
    return int(np.int64(1) << cell)


def positions(number: int, empties: int = 10):
    random = Random(empties)
    return (contested_position(random, random.randint(4, empties)) for _ in range(number))


def small_board_positions(number: int):
    """On 4 × 4 and 5 × 5, where connections have room and few positions are settled at a glance."""
    random = Random(0)
    for _ in range(number):
        own, other = empty_board(random.choice((4, 5)))
        cells = cells_of(~(own | other))
        for cell in random.sample(cells, len(cells) - random.randint(11, 14)):
            own, other = (own | bit(cell), other) if random.random() < 0.5 else (own, other | bit(cell))
        yield own, other


def is_dead(own: int, empty: int, cell: int) -> bool:
    rest = empty & ~bit(cell)
    return np.array_equal(endings(own, rest), endings(own | bit(cell), rest))


def check_proof(own: int, other: int, verdict: int, key: int, carrier: int) -> None:
    """The winner must win with every empty cell outside the carrier given to the loser."""
    empty = ~(own | other)
    assert not carrier & ~empty
    if verdict == LOST:
        assert not wins(own | empty & ~carrier, carrier, to_move=True), (own, other)
    else:
        move = 0 if key == NO_KEY else bit(key)
        assert wins(own | move, carrier & ~move, to_move=False), (own, other)


def test_transposing_exchanges_columns_and_rows():
    for cell in range(64):
        assert transposed(bit(cell)) == bit(cell % 8 * 8 + cell // 8)


def test_the_colour_of_a_dead_cell_never_matters():
    found = 0
    for own, other in positions(400):
        for cell in cells_of(inferior.dead_cells(own, other)):
            assert is_dead(own & ~bit(cell), ~(own | other), cell), (own, other, cell)
            found += 1
    assert found > 5000


def test_filling_dead_and_captured_cells_changes_no_outcome_whoever_moves():
    captured = Counter()
    for own, other in positions(1500):
        more_own, more_other, dead = filled(own, other)
        captured.update(own=bool(more_own & ~own & ~dead), other=more_other != other)
        for to_move in (True, False):
            before = wins(own, ~(own | other), to_move=to_move)
            assert wins(more_own, ~(more_own | more_other), to_move=to_move) == before, (own, other)
    assert min(captured.values()) > 150


def test_a_vulnerable_cell_is_dead_once_a_killer_beside_it_is_played():
    found = 0
    for own, other in positions(1000):
        weak, killers = vulnerable(own, other)
        empty = ~(own | other)
        assert not killers & ~empty
        for cell in cells_of(weak):
            rivals = cells_of(killers & ~bit(cell))
            assert any(is_dead(own, empty & ~bit(killer), cell) for killer in rivals), (own, other, cell)
            found += 1
    assert found > 1000


def test_connections_prove_only_what_is_true_and_the_moves_that_are_left_keep_every_win():
    graph, seen = Prover().graph, Counter()
    for own, other in (*positions(3000, 12), *small_board_positions(1500)):
        verdict, key, carrier, must_play, moves = appraise(
            graph.workspace, graph.lemmas, own, other, graph.planes
        )
        seen[verdict] += 1
        if verdict != UNKNOWN:
            check_proof(own, other, verdict, key, carrier)
            continue
        empty = ~(own | other)
        winning = [
            cell for cell in cells_of(empty) if wins(own | bit(cell), empty & ~bit(cell), to_move=False)
        ]
        assert set(winning) <= set(cells_of(must_play)), (own, other)
        assert not winning or set(winning) & set(cells_of(moves)), (own, other)
    assert min(seen[verdict] for verdict in (WON, UNKNOWN, LOST)) > 10, seen


def test_every_proof_that_a_search_makes_holds_within_its_carrier():
    """From open positions of 5 × 5 and 6 × 6: all that were proven by search with a carrier that can be checked."""
    checked = Counter()
    for size, opening in [(5, cell) for cell in range(0, 25, 2)] + [(6, cell) for cell in range(0, 18, 2)]:
        graph, (own, other) = Prover().graph, empty_board(size)
        deepen(graph, TUNING, node_for(graph, own, other | bit(opening // size * 8 + opening % size)), 2000)
        for node in graph.nodes[1 : graph.used[0]]:
            if node["verdict"] != UNKNOWN and node["visits"] > 1 and len(cells_of(node["carrier"])) <= 12:
                check_proof(*(int(node[name]) for name in ("own", "other", "verdict", "key", "carrier")))
                checked[int(node["verdict"])] += 1
    assert min(checked[WON], checked[LOST]) > 5, checked


def test_every_lemma_that_a_search_learns_is_true():
    """Lemmas are checked as they stand, with every other cell given to the other player."""
    checked = Counter()
    for size, opening in (
        [(5, cell) for cell in range(13)] + [(6, cell) for cell in range(18)] + [(7, 10), (8, 27)]
    ):
        graph, (own, other) = Prover().graph, empty_board(size)
        deepen(graph, TUNING, node_for(graph, own, other | bit(opening // size * 8 + opening % size)), 1500)
        for lemma in graph.lemmas.T[: min(graph.lemmas[0, -1], RECENT)].tolist():
            stones, zone, key, pivot, edge = (lemma[row] for row in (STONES, ZONE, KEY, PIVOT, EDGE))
            if len(cells_of(zone ^ stones)) <= 11:
                move = 0 if key == NO_KEY else bit(key)
                ends = (pivot or frame.BOTTOM, (frame.TOP, frame.BOTTOM)[edge])
                assert wins(stones | move, zone ^ stones ^ move, to_move=False, ends=ends), lemma
                checked[bool(pivot), bool(move)] += 1
    assert len(checked) == 4 and checked.total() > 200, checked


def test_a_win_by_one_of_several_lemmas_has_the_key_and_the_carrier_of_the_same_one():
    """With row 7 empty, the player wins down column a or down column h."""
    graph, own, other = Prover().graph, frame.LEFT ^ bit(48) | frame.RIGHT ^ bit(55), 0
    zones = [frame.LEFT | bit(55), frame.RIGHT]
    give(graph.lemmas, np.array([[own & zone for zone in zones], zones, [48, 55]]))
    verdict, key, carrier, _, _ = appraise(graph.workspace, graph.lemmas, own, other, graph.planes)
    assert verdict == WON
    assert carrier >> key & 1
    check_proof(own, other, verdict, key, carrier)


def test_the_prover_agrees_with_the_plain_solver_on_every_move_of_5x5_positions():
    searched = 0
    for seed in range(60):
        for position in random_game(T3.start(5), Random(seed))[8:13]:
            grid, (own, other, side) = grid_of(position.board), mover_first(position)
            cells = winning_cells(
                grid, own, other, side, grid.everywhere ^ own ^ other, NO_LIMIT, new_stack()
            )
            line = Prover().line(position)
            sequels = {move: line.after(move) for move in line.cells if not position.wins(side, move)}
            for each in (line, *sequels.values()):
                each.think(lambda: True)
                searched += each.effort > 1
            assert line.is_won == bool(cells), position
            for move, sequel in sequels.items():
                assert sequel.is_lost == bool(cells & position.board.bits[move]), (position, move)
    assert searched > 100
