"""A watch is a place in a game's log. It holds no queue: one that misses an update asks `game` for the rest."""

from typing import TYPE_CHECKING

from t3hex.v1.batch_pb2 import Answer, Command
from t3hex.v1.game_pb2 import WatchGameRequest
from t3hex_runtime.play.answers import Tag, Update

if TYPE_CHECKING:
    from t3hex_runtime.play.session import Session


class Watch:
    __slots__ = ("_last_event", "_live", "_next_number", "_outdated", "_session", "game_id", "tag")

    def __init__(self, session: "Session", tag: Tag, request: WatchGameRequest) -> None:
        self.tag = tag
        self.game_id = request.game_id
        self._session = session
        self._next_number = request.from_event_number
        self._last_event = b""
        self._live = False
        self._outdated = False

    def command(self, kind: str) -> Command:
        """The "watch" or "resume" that catches it up. Until `caught_up` has the answer, it ignores updates."""
        self._outdated = False
        place = WatchGameRequest(game_id=self.game_id, from_event_number=self._next_number)
        return Command(watch=place) if kind == "watch" else Command(resume=place, last_event=self._last_event)

    def caught_up(self, answer: Answer) -> None:
        for update in map(Update, answer.updates):
            self._send(update)
        if answer.over:
            self._session.end_watch(self.tag)
        elif self._outdated:
            self._session.resume(self)
        else:
            self._live = True

    def on_update(self, update: Update) -> None:
        if not self._live or 0 < (first := update.first_number) < self._next_number:
            return
        if first != self._next_number or self._session.congested:
            self.on_missed_updates()
            return
        self._send(update)
        if update.over:
            self._session.end_watch(self.tag)

    def on_missed_updates(self) -> None:
        self._outdated, was_live, self._live = True, self._live, False
        if was_live:
            self._session.resume(self)

    def _send(self, update: Update) -> None:
        events = update.events
        self._next_number, self._last_event = update.first_number + len(events), events[-1]
        number, encoding = self.tag
        self._session.send(encoding, encoding.update(number, update))
