"""Chooses Zen Master's move in T-3 Hex: the search's best, a short proven win, or the hardest defence."""

from collections.abc import Callable
from itertools import cycle
from random import Random

from t3hex import Position
from t3hex_zen.book import shipped_book
from t3hex_zen.defence import Defender
from t3hex_zen.encoding import grid_of, mover, mover_first, word
from t3hex_zen.kernels.bitboard import distance
from t3hex_zen.kernels.solver import new_stack, winning_cells
from t3hex_zen.prover import Line, Prover
from t3hex_zen.tactics import blocks, wins_in_one

ALWAYS_SOLVED = 6
"""Up to this size the search runs until it has a proof, whatever the clock says."""

_POOR_CHANCE = 0.2
_DESCENTS_FOR_AN_ESTIMATE = 150
_DEFENCE_BATCHES = 6
"""The batches of work on defences for each batch of the search, while Master is behind."""

_SHORT_WINS = (2, 3)
_BATCHES_FOR_A_SHORT_CUT = 20


def master_move(position: Position, random: Random, keep_thinking: Callable[[], bool], prover: Prover) -> str:
    """Chooses a move with the prover. The position must have no win in one."""
    if threats := blocks(position):
        return random.choice(threats)
    # The other side's proofs would end the search before it had ranked the defences.
    line = prover.line_by_book(position, shipped_book(), [mover(position)])
    keep_thinking = _until_the_first_no(keep_thinking)
    if position.size <= ALWAYS_SOLVED:
        line.think(lambda: True)
    else:
        line.think(lambda: line.has_choice and not _is_behind(line) and keep_thinking())
    if _is_behind(line):
        defender = Defender(line, random)
        _think_of_both(line, defender, keep_thinking)
        if _is_behind(line):
            return defender.best_move()
    if line.is_won:
        return _short_win(position, random) or _straightest_win(line, keep_thinking)
    return line.open_moves[0]


def _is_behind(line: Line) -> bool:
    return line.is_lost or (line.effort >= _DESCENTS_FOR_AN_ESTIMATE and line.chance < _POOR_CHANCE)


def _think_of_both(line: Line, defender: Defender, keep_thinking: Callable[[], bool]) -> None:
    """Weighs defences while Master is behind. The search goes on beside that, since it may yet find a win."""
    steps = defender.steps()
    turns = cycle([False] + [True] * _DEFENCE_BATCHES)
    while not line.is_won and keep_thinking():
        can_search = not (line.is_lost or line.is_stuck)
        if _is_behind(line) and (next(turns) or not can_search) and next(steps, False):
            continue
        if not can_search:
            return
        line.advance()


def _until_the_first_no(keep_thinking: Callable[[], bool]) -> Callable[[], bool]:
    answers = iter(keep_thinking, False)
    return lambda: next(answers, False)


def _short_win(position: Position, random: Random) -> str | None:
    """A quickest win, if it takes so few moves that plain search finds it at once."""
    grid, (own, other, side) = grid_of(position.board), mover_first(position)
    for limit in _SHORT_WINS:
        if cells := winning_cells(grid, own, other, side, grid.everywhere ^ own ^ other, limit, new_stack()):
            return random.choice(list(position.board.named(cells)))
    return None


def _straightest_win(line: Line, keep_thinking: Callable[[], bool]) -> str:
    """Returns the quickly provable win whose proof contains the shortest path between the edges."""
    sequels = {move: line.after(move) for move in line.cells}
    needed = _distance(line.position, [], line.cells)
    for move in sorted(sequels, key=lambda move: sequels[move].chance):
        if sequels[move].chance < 0.5 and _distance(line.position, [move], line.cells) < needed:
            sequels[move].try_to_prove(_BATCHES_FOR_A_SHORT_CUT, keep_thinking)

    def length(move: str) -> tuple[int, int]:
        cells = sequels[move].winners_cells
        return _distance(line.position, [move], cells), len(cells)

    if wins := [move for move, sequel in sequels.items() if sequel.is_lost]:
        return min(wins, key=length)
    return plain_win(line)


def plain_win(won: Line) -> str:
    """A winning move that takes no more search: one that finishes, or the proven one that gets closest to that."""
    if wins := wins_in_one(won.position):
        return wins[0]
    cells = won.cells
    return min(won.proven_wins, key=lambda move: _distance(won.position, [move], cells))


def _distance(position: Position, moves: list[str], cells: list[str]) -> int:
    """How many of these cells the mover would still need after these moves."""
    side, bits = mover(position), position.board.bits
    pieces = position.pieces[side] | sum(bits[move] for move in moves)
    free = sum(bits[cell] for cell in cells) & ~pieces
    return distance(grid_of(position.board), word(pieces), word(free), int(side))
