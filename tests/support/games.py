"""Games and logs for tests, made without a server."""

import random
from pathlib import Path

import pytest

from t3hex import DICE, T3, Side
from t3hex.ids import derive_id
from t3hex.log.commands import Move, Resign, Start
from t3hex.log.decider import decide
from t3hex.log.entries import NO_HASH
from t3hex.log.events import Terms
from t3hex.log.game_log import GameLog, Step
from t3hex.log.seals import PrivateKey
from t3hex.rules import Board, dice
from t3hex_game.storage.store import Append

REPOSITORY = Path(__file__).parents[2]
VECTORS = REPOSITORY.parent / "shared" / "vectors"
needs_vectors = pytest.mark.skipif(
    not VECTORS.exists(), reason="../shared/vectors is not beside the repository"
)

FIRST, SECOND = Side
KEY = PrivateKey(bytes(range(32)))
SECRET = bytes(range(32, 64))
START = 1_800_000_000_000
GAME_ID = "a" * 16
PLAYERS = ("b" * 16, "c" * 16)
MINUTE = 60_000

# On 6 × 6, the Soldiers win with the last of these moves, and the T3rminators with the last of the next.
SOLDIERS_WIN = ["a1", "f1", "a2", "f2", "a3", "f3", "a4", "f4", "a5", "f5", "a6"]
T3RMINATORS_WIN = ["c1", "swap", "a6", "b3", "b6", "c3", "c6", "d3", "d6", "e3", "e6", "f3"]


class LocalGame:
    """A game refereed in memory, on a clock that moves only when it is told to."""

    def __init__(self, variant=T3, *, game_id=GAME_ID, secret=SECRET, key=KEY, now=START, **terms):
        self.secret = secret if variant.has_dice else b""
        defaults = Terms(variant, variant.default_size, PLAYERS, 10 * MINUTE, MINUTE)
        commitment = dice.commitment(secret) if variant.has_dice else b""
        self.terms = defaults._replace(dice_commitment=commitment, **terms)
        self.log, self.key, self.now = GameLog(game_id), key, now
        self.do(Start(self.terms))

    @property
    def state(self):
        return self.log.state

    def do(self, command, *, after=0):
        self.now += after
        events = decide(self.state, command, self.now, self.secret)
        self.record(*events)
        return events

    def record(self, *events):
        """Stores events, lawful or not, properly hashed and sealed."""
        if events:
            self.log.add(self.log.draft(events, self.key))
        return self

    def move(self, move, *, after=0):
        return self.do(Move(self.state.to_move, self.state.next_ply, move), after=after)

    def play(self, *moves, after=1000):
        for move in moves:
            self.move(move, after=after)
        return self

    def play_out(self, rng):
        while self.state.outcome is None:
            self.move(rng.choice(self.state.position.legal_moves), after=rng.randrange(5000))
        return self


def longest_game(size):
    """Moves that fill an odd board. Each side holds off until the Soldiers win with its last cell, the centre."""
    board, middle = Board.of(size), size // 2
    centre, own = board.cells[len(board.cells) // 2], ([], [])
    for index, cell in enumerate(board.cells):
        row, column = divmod(index, size)
        if cell != centre:
            own[column != middle and (row == middle or (row < middle) == (column < middle))].append(cell)
    return [*(cell for pair in zip(*own, strict=True) for cell in pair), centre]


def random_game(seed, **options):
    rng = random.Random(seed)
    variant, size = rng.choice([(T3, 4), (T3, 6), (T3, 8), (DICE, 7)])
    return LocalGame(variant, size=size, secret=rng.randbytes(32), **options).play_out(rng)


def stored_rated_game(number, key):
    """Exactly 30 moves on 8 × 8, between two of a number of players that grows with the games."""
    rng = random.Random(number)
    players = tuple(derive_id(str(player)) for player in rng.sample(range(2 + number // 10), 2))
    while True:
        game = LocalGame(
            game_id=derive_id("game", str(number)),
            key=key,
            now=1_700_000_000_000,
            size=8,
            players=players,
            rated=True,
        )
        for cell in rng.sample(game.state.position.board.cells, 30):
            if game.state.outcome is None:
                game.move(cell, after=rng.randrange(5000))
        if game.state.outcome is None:
            game.do(Resign(FIRST))
            return Append(Step(game.log.game_id, 1, tuple(game.log.entries), game.state), NO_HASH)
