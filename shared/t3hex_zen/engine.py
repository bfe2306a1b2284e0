"""Which way of choosing a move serves which variant and level."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from t3hex import DICE, SWAP, T3, Position, Zen
from t3hex.rules import Variant
from t3hex_zen import exact
from t3hex_zen.encoding import model_of
from t3hex_zen.openings import book_move
from t3hex_zen.search import Search
from t3hex_zen.tactics import blocks, wins_in_one

_CALM_PLAYOUTS = 24
"""Enough to head for its edges, and too few to see a trap. Small boards need fewer still."""


class Plan(NamedTuple):
    """How Zen plays one variant."""

    dice: bool
    closed_centre: bool
    book: Callable[[Position, Random], str | None] = lambda position, random: None
    solved_up_to: int = 0


PLANS: dict[Variant, Plan] = {
    T3: Plan(dice=False, closed_centre=False, book=book_move, solved_up_to=exact.LARGEST_SIZE),
    DICE: Plan(dice=True, closed_centre=True),
}


def choose_move(position: Position, level: Zen, *, seed: int, keep_thinking: Callable[[], bool]) -> str:
    """A legal move, like `c3` or `swap`, fixed by the seed and the answers of `keep_thinking`.

    Refuses a board that the variant doesn't offer, and raises ValueError if nobody is to move.
    """
    position.variant.offer(position.size)
    return follow(PLANS[position.variant], position, level, Random(seed), keep_thinking)


def follow(
    plan: Plan, position: Position, level: Zen, random: Random, keep_thinking: Callable[[], bool]
) -> str:
    if wins := wins_in_one(position):
        return random.choice(wins)
    if level is Zen.MASTER and position.size <= plan.solved_up_to:
        return exact.exact_move(position, random)
    if move := plan.book(position, random):
        return move

    cells = blocks(position)
    # Closing a turn of dice, racing for the next roll can beat blocking, but it takes thought to tell.
    may_race = plan.dice and len(position.moves) % 2 == 1 and level is Zen.MASTER
    if not cells or (may_race and keep_thinking()):
        cells = [move for move in position.legal_moves if move != SWAP]
    if len(cells) == 1:
        return cells[0]

    model = model_of(position.board, dice=plan.dice, closed_centre=plan.closed_centre)
    search = Search(position, cells, model, random)
    if level is Zen.MASTER:
        search.think(keep_thinking)
    else:
        search.run(min(_CALM_PLAYOUTS, len(position.board.cells) // 2))
    return search.best_move()


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no later call has to."""
    for variant, plan in PLANS.items():
        for offer in variant.offers:
            model_of(variant.start(offer.size).board, dice=plan.dice, closed_centre=plan.closed_centre)
    lost_on_the_smallest_board = T3.start(4).play("a1", "c2")
    for level in Zen:
        choose_move(lost_on_the_smallest_board, level, seed=0, keep_thinking=lambda: False)
