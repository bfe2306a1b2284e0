"""Chooses Zen's move, with the search that suits the variant and level."""

from collections.abc import Callable
from random import Random

from t3hex import DICE, T3, Position, Zen
from t3hex.analysis.scope import require_in_scope
from t3hex.rules import Variant
from t3hex_zen import exact
from t3hex_zen.calm import natural_moves
from t3hex_zen.encoding import model_of
from t3hex_zen.master import master_move
from t3hex_zen.openings import is_opening, opening_move
from t3hex_zen.prover import Prover
from t3hex_zen.search import Search
from t3hex_zen.tactics import blocks, living_moves, wins_in_one

_CALM_PLAYOUTS_PER_CELL = 0.55
"""Enough to head for its edges, and too few to see a trap. A beginner who knows bridges wins half of the games."""


def choose_move(
    position: Position, level: Zen, *, seed: int, keep_thinking: Callable[[], bool], swap: bool = True
) -> str:
    """A legal move, like `c3` or `swap`, fixed by the seed and the answers of `keep_thinking`.

    With `swap` off, Zen neither swaps nor opens as if the other side could.
    Refuses a board that Zen can't play, and raises ValueError if nobody is to move.
    """
    require_in_scope(position.variant, position.size)
    random = Random(seed)
    if wins := wins_in_one(position):
        return random.choice(wins)
    return _PLAYERS[position.variant](position, level, random, keep_thinking, swap)


def _t3_move(
    position: Position, level: Zen, random: Random, keep_thinking: Callable[[], bool], swap: bool
) -> str:
    if level is Zen.MASTER and position.size <= exact.LARGEST_SIZE and (swap or not is_opening(position)):
        return exact.exact_move(position, random)
    if swap and is_opening(position) and (move := opening_move(position, level, random)):
        return move
    if level is Zen.MASTER:
        return master_move(position, random, keep_thinking, Prover())
    return playout_move(position, level, random, keep_thinking, dice=False)


def _dice_move(
    position: Position, level: Zen, random: Random, keep_thinking: Callable[[], bool], _: bool
) -> str:
    return playout_move(position, level, random, keep_thinking, dice=True)


_PLAYERS: dict[Variant, Callable[[Position, Zen, Random, Callable[[], bool], bool], str]] = {
    T3: _t3_move,
    DICE: _dice_move,
}


def playout_move(
    position: Position, level: Zen, random: Random, keep_thinking: Callable[[], bool], *, dice: bool
) -> str:
    """Chooses a move by Monte Carlo tree search. The position must have no win in one."""
    cells = blocks(position)
    # On the second move of a dice turn, racing for the next roll can beat blocking. Only a search can tell.
    may_race = dice and len(position.moves) % 2 == 1 and level is Zen.MASTER
    if not cells or (may_race and keep_thinking()):
        cells = living_moves(position)
    if level is Zen.CALM:
        cells = list(natural_moves(position, cells))
    if len(cells) == 1:
        return cells[0]

    model = model_of(position.board, dice=dice, closed_centre=position.variant.has_dice)
    search = Search(position, cells, model, random)
    if level is Zen.MASTER:
        search.think(keep_thinking)
    else:
        search.run(int(_CALM_PLAYOUTS_PER_CELL * len(position.board.cells)))
    return search.best_move()


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no later call has to."""
    for variant in _PLAYERS:
        for offer in variant.offers:
            model_of(variant.start(offer.size).board, dice=variant.has_dice, closed_centre=variant.has_dice)
    lost_on_the_smallest_board, won_by_search = T3.start(4).play("a1", "c2"), T3.start(6).play("a1")
    won_by_the_book = T3.start(8).play("a1")
    for position in (
        lost_on_the_smallest_board,
        won_by_search,
        won_by_the_book,
        T3.start(6).play("a1", "c3"),
    ):
        for level in Zen:
            choose_move(position, level, seed=0, keep_thinking=lambda: False)
