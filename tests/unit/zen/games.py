"""Players, seeded games between them, and positions drawn as diagrams."""

from collections.abc import Callable
from random import Random

from t3hex import DICE, T3, Position, Side, Zen
from t3hex.rules import Roll, Variant
from t3hex_zen import choose_move
from t3hex_zen.engine import playout_move
from t3hex_zen.tactics import wins_in_one

Player = Callable[[Position, Random], str]

LEADS: dict[Side, Roll] = {Side.TOP_BOTTOM: (((6, 6), (1, 1)),), Side.LEFT_RIGHT: (((1, 1), (6, 6)),)}

OPEN = T3.start(8).play("c1", "a3", "h3")
"""A close position, which is far from the book and takes long to prove."""


class Clock:
    """A `keep_thinking` that says yes a fixed number of times, and counts how often it was asked."""

    def __init__(self, yeses: float) -> None:
        self.yeses, self.asked = yeses, 0

    def __call__(self) -> bool:
        self.asked += 1
        return self.asked <= self.yeses


def zen(level: Zen, yeses: int = 0) -> Player:
    def player(position: Position, random: Random) -> str:
        return choose_move(position, level, seed=random.getrandbits(32), keep_thinking=Clock(yeses))

    return player


def ignoring_dice(yeses: int) -> Player:
    """Master's search with playouts, as it would be if it took the sides to alternate."""

    def player(position: Position, random: Random) -> str:
        finishing = wins_in_one(position)
        return (
            finishing[0]
            if finishing
            else playout_move(position, Zen.MASTER, random, Clock(yeses), dice=False)
        )

    return player


def random_mover(position: Position, random: Random) -> str:
    return random.choice(position.legal_moves)


def rolled(position: Position, random: Random) -> Position:
    return position.roll(LEADS[random.choice(list(Side))]) if position.roll_due else position


def finish(position: Position, players: dict[Side, Player], random: Random) -> Position:
    while position.winner is None:
        position = rolled(position, random)
        position = position.play(players[position.to_move](position, random))
    return position


def wins(player: Player, opponent: Player, start: Position, games: int) -> int:
    """The player's wins, taking each side in turn. A game's number is its seed."""
    won = 0
    for game in range(games):
        side = Side(game % 2)
        won += finish(start, {side: player, side.other: opponent}, Random(game)).winner is side
    return won


def random_game(start: Position, random: Random) -> list[Position]:
    """Every position of one random game in which somebody is to move."""
    positions, position = [], start
    while position.winner is None:
        positions.append(rolled(position, random))
        position = positions[-1].play(random_mover(positions[-1], random))
    return positions


def drawn(variant: Variant, diagram: str, side: Side) -> Position:
    """X joins top and bottom, O left and right. With dice, the side leads a turn if the count is even."""
    marks = diagram.split()
    start = variant.start(round(len(marks) ** 0.5))
    pieces = tuple(sum(1 << cell for cell, mark in enumerate(marks) if mark == own) for own in "XO")
    moves = tuple(start.board.named(pieces[0] | pieces[1]))
    rolls = (LEADS[side],) * (len(moves) // 2 + 1) if variant is DICE else ()
    position = start._replace(pieces=pieces, moves=moves, movers=(side.other,) * len(moves), rolls=rolls)
    assert position.to_move is side
    return position
