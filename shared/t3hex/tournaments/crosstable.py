"""A tournament's players and results, from which its pairings and standings follow."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from t3hex.ids import derive_id
from t3hex.log.events import Outcome
from t3hex.rules import BySide


class Format(StrEnum):
    ROUND_ROBIN = "round_robin"
    KNOCKOUT = "knockout"
    SWISS = "swiss"


class Ending(StrEnum):
    PLAYED = "played"
    FORFEIT = "forfeit"
    """The loser had withdrawn, missed their first move or resigned before it."""
    BYE = "bye"
    NO_RESULT = "no_result"
    """Both players had withdrawn, or an operator aborted the game."""


class Pairing(NamedTuple):
    """One board of a round. A bye's second player is "". `ending` is None until the result is known."""

    round: int
    players: BySide[str]
    ending: Ending | None = None
    winner: str = ""
    game_id: str = ""
    voided: bool = False

    @staticmethod
    def bye(round: int, player_id: str) -> "Pairing":
        return Pairing(round, (player_id, ""), Ending.BYE, player_id)

    @property
    def scorer(self) -> str:
        """The winner, unless the game has been voided."""
        return "" if self.voided else self.winner

    @property
    def contested(self) -> bool:
        """Whether the game was played, and stands."""
        return self.ending is Ending.PLAYED and not self.voided

    def opponent_of(self, player_id: str) -> str:
        return self.players[self.players[0] == player_id]

    def ended_with(self, outcome: Outcome) -> "Pairing":
        """Rule 26: the player who aborts a game forfeits it."""
        if outcome.winner is not None:
            return self._replace(ending=Ending.PLAYED, winner=self.players[outcome.winner])
        if outcome.ended_by is not None:
            return self._replace(ending=Ending.FORFEIT, winner=self.players[outcome.ended_by.other])
        return self._replace(ending=Ending.NO_RESULT, winner="")


class Crosstable(NamedTuple):
    """`seeds` has every player, strongest first. `pairings` are in order of round, and then of board."""

    format: Format
    seeds: Sequence[str]
    pairings: Sequence[Pairing] = ()
    withdrawn: frozenset[str] = frozenset()

    @property
    def round(self) -> int:
        """The last round that has been paired, or 0."""
        return self.pairings[-1].round if self.pairings else 0

    def histories(self) -> dict[str, list[Pairing]]:
        histories: dict[str, list[Pairing]] = {player_id: [] for player_id in self.seeds}
        for pairing in self.pairings:
            for player_id in filter(None, pairing.players):
                histories[player_id].append(pairing)
        return histories


def game_id_for(tournament_id: str, round: int, players: BySide[str]) -> str:
    """A pairing has only one possible game, so starting it twice starts it once, and its log proves its place."""
    return derive_id("tournament game", tournament_id, str(round), *players)
