"""How long a batch waits to fill.

A message between processes, or a commit, costs as much as several moves. Waiting pays only while many games are
moving, so a quiet server never waits, however fast its few games are played.
"""

import time

_PERIOD_SECONDS = 0.1
_FEW_GAMES = 8
_MOST_COUNTED = 256
_SECONDS_PER_GAME = 0.00025
_LONGEST_SECONDS = 0.01


class BatchWindow:
    def __init__(self) -> None:
        self._games: set[str] = set()
        self._since = 0.0
        self._seconds = 0.0
        self._turn = 0.0

    def next_turn(self, seconds: float) -> float:
        """When the batch after one that starts now is due. Loops that share a window keep in step."""
        if self._turn <= (now := time.monotonic()) + seconds / 2:
            self._turn = now + seconds
        return self._turn

    def count(self, game_id: str) -> None:
        if len(self._games) < _MOST_COUNTED:
            self._games.add(game_id)

    def seconds(self) -> float:
        now = time.monotonic()
        if (elapsed := now - self._since) >= _PERIOD_SECONDS:
            moving = len(self._games) * _PERIOD_SECONDS / elapsed
            self._since, self._seconds = (
                now,
                min(max(moving - _FEW_GAMES, 0) * _SECONDS_PER_GAME, _LONGEST_SECONDS),
            )
            self._games.clear()
        return self._seconds
