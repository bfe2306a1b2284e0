"""A verdict on every cell, the connections behind the verdicts, and positions that were set up."""

from random import Random

import pytest

from t3hex import DICE, SWAP, T3, Side, Zen
from t3hex.analysis.codec import decode_position, encode_position
from t3hex.analysis.outlooks import LOST, WON
from t3hex.rules.sides import replaced
from t3hex_zen import choose_move
from t3hex_zen.framing import framed
from t3hex_zen.studies.analysis import Analyst
from tests.unit.zen import brute_force
from tests.unit.zen.games import OPEN, Clock, random_game
from tests.unit.zen.plain_solver import score_of


def holds(position, connection):
    """By brute force, with every cell outside the connection given to the other side."""
    side, stones, cells, key = connection
    assert all(position.owner(cell) is side for cell in stones)
    assert all(position.owner(cell) is None for cell in cells)
    board, stones = position.board, [*stones, *filter(None, [key])]
    rest = [cell for cell in board.cells if cell not in (*stones, *cells)]
    alone = T3.set_up(board.size, replaced((rest, rest), side, stones), side)
    if alone.winner is not None:
        return alone.winner is side
    own, other = framed(alone)
    return brute_force.wins(own, ~(own | other), to_move=position.to_move is side and not key)


def test_every_cell_on_4x4_gets_the_plain_solvers_verdict():
    for position in (each for seed in range(15) for each in random_game(T3.start(4), Random(seed))[5:]):
        moves = Analyst(0).survey(position, Clock(1000)).analysis.moves
        assert moves == {move: WON if score_of(position, move) > 0 else LOST for move in position.legal_moves}


@pytest.mark.parametrize("size", [4, 6, 8])
def test_the_winner_needs_no_cell_outside_a_connection(size):
    checked = 0
    for position in (each for seed in range(6) for each in random_game(T3.start(size), Random(seed))[1::3]):
        analysis, whole, connections = Analyst(0).survey(position, Clock(3))
        for move, connection in connections.items():
            assert analysis.moves[move] == (WON if connection.side is position.to_move else LOST)
        shown = [(position, whole), *((position.play(move), each) for move, each in connections.items())]
        for after, connection in shown[::2]:
            if connection and len(connection.cells) <= 11:
                assert holds(after, connection), (str(after), connection)
                checked += 1
    assert checked > 50


def test_the_connection_of_two_bridges_is_just_their_cells():
    position = T3.set_up(5, (["d1", "b5"], ["b3", "e2"]), Side.TOP_BOTTOM)
    connection = Analyst(0).survey(position, Clock(1000)).connections["c3"]
    assert connection == (Side.TOP_BOTTOM, ("d1", "c3", "b5"), ("c2", "d2", "b4", "c4"), None)


def test_in_a_lost_position_the_moves_that_attack_the_connection_come_first():
    position = T3.set_up(5, (["d1", "c3", "b5"], ["b3", "e2"]), Side.LEFT_RIGHT)
    assert next(iter(Analyst(0).survey(position, Clock(1000)).analysis.moves)) in ("c2", "d2", "b4", "c4")


@pytest.mark.parametrize("position", [OPEN, DICE.start().roll((((6, 6), (1, 1)),))], ids=repr)
def test_an_open_position_has_an_estimate_for_every_move_and_no_connection(position):
    analysis, connection, _ = Analyst(0).survey(position, Clock(2))
    assert (set(analysis.moves), analysis.outlook.proven, connection) == (
        set(position.legal_moves),
        False,
        None,
    )


@pytest.mark.parametrize("size", [4, 5])
@pytest.mark.parametrize("side", Side)
def test_an_empty_board_that_was_set_up_has_no_swap_so_its_mover_wins(size, side):
    start = T3.set_up(size, ((), ()), side)
    assert decode_position(encode_position(start.play("b3"))) == start.play("b3")
    assert Analyst(0).analyse(start, Clock(1000)).outlook == WON
    after = start.play(choose_move(start, Zen.MASTER, seed=0, keep_thinking=lambda: True))
    outlook, moves = Analyst(0).analyse(after, Clock(1000))
    assert (outlook, SWAP in moves) == (LOST, False)
    for level in Zen:
        assert choose_move(after, level, seed=0, keep_thinking=lambda: False) in after.legal_moves
