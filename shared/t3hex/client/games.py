"""A game as one player sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

from t3hex.log.codec import SIDES_BY_CODE, decode_outcome
from t3hex.log.events import Outcome
from t3hex.log.views import position_in
from t3hex.rules import BySide, Position, Side
from t3hex.v1 import events_pb2, game_pb2


@dataclass(frozen=True)
class Game:
    """A snapshot of a game. Sides are given by name, such as "soldiers". `message` is what the server sent."""

    message: game_pb2.Game
    viewer_id: str = ""
    events: Sequence[events_pb2.Event] = ()
    """From a watch: the events that led to this snapshot."""
    overtaken: bool = False
    """Whether this client has already acted in the game since this snapshot."""
    rewound: bool = False
    """From a watch: whether a failover has lost events, so that this replaces later snapshots."""

    @property
    def game_id(self) -> str:
        return self.message.game_id

    @property
    def moves(self) -> list[str]:
        return list(self.message.moves)

    @property
    def legal_moves(self) -> list[str]:
        return list(self.message.legal_moves)

    @property
    def seats(self) -> BySide[game_pb2.Seat]:
        return self.message.top_bottom, self.message.left_right

    @property
    def you(self) -> str | None:
        """The name of your side, or None for a spectator."""
        return next((seat.side_name for seat in self.seats if seat.player_id == self.viewer_id), None)

    @property
    def to_move(self) -> str | None:
        return self._name(SIDES_BY_CODE.get(self.message.to_move))

    @property
    def my_turn(self) -> bool:
        """Whether you should move. It is false in a snapshot of a turn that you have already answered."""
        return self.to_move is not None and self.to_move == self.you and not self.overtaken

    @property
    def over(self) -> bool:
        return self.message.status != game_pb2.GAME_STATUS_PLAYING

    @property
    def outcome(self) -> Outcome | None:
        return decode_outcome(self.message.outcome) if self.over else None

    @property
    def winner(self) -> str | None:
        return self._name(SIDES_BY_CODE.get(self.message.outcome.winner))

    @property
    def position(self) -> Position:
        """The position, on which moves can be tried locally."""
        return position_in(self.message)

    def __str__(self) -> str:
        position, outcome = self.position, self.outcome
        last_line = (
            outcome.describe(position.variant) if outcome else f"{str(self.to_move).capitalize()} to move."
        )
        return f"{position}\n{last_line}"

    def __repr__(self) -> str:
        return f"<Game {self.game_id}: {' '.join(self.moves) or 'no moves'}>"

    def _name(self, side: Side | None) -> str | None:
        return None if side is None else self.seats[side].side_name


def game_id_of(game: Game | str) -> str:
    return game if isinstance(game, str) else game.game_id
