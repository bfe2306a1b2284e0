"""One client's `Play` stream, whatever carries it. It passes commands to the router and queues the answers."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.batch_pb2 import Answer, Command
from t3hex_runtime.play.answers import Encoding, Tag, refusal_in, refusal_message
from t3hex_runtime.play.router import OnAnswer, Router
from t3hex_runtime.play.watch import Watch
from t3hex_runtime.rpc.statuses import as_refusal
from t3hex_runtime.telemetry import tracing

Feed = AsyncGenerator[pb.PlayAnswer]
OpenFeed = Callable[[pb.PlayRequest, "Session"], Feed]
"""Serves the commands that other services answer, such as a seek."""

# Each bounds what one stream can make others wait for, or can leave unread.
_COMMANDS_AT_ONCE = 32
_WATCHES_AT_ONCE = 1_000
_FEEDS_AT_ONCE = 16
_ENDS_THE_STREAM = {Reason.TOKEN_EXPIRED, Reason.TOKEN_INVALID, Reason.SIGNED_OUT}


class Session(ABC):
    """While `busy` is true, the transport should stop reading. While it sets `congested`, watches fall behind."""

    method = "Play"

    def __init__(self, router: Router, forwarded_for: str, open_feed: OpenFeed | None = None) -> None:
        self.forwarded_for = forwarded_for
        self.authorization = ""
        self.congested = False
        self.closed = False
        self._router = router
        self._open_feed = open_feed
        self._stream_id = 0
        self._player_id: str | None = None
        self._unanswered = 0
        self._backlog: deque[Callable[[], None]] | None = None
        self._watches: dict[int, Watch] = {}
        self._feeds: dict[int, asyncio.Task[None]] = {}

    @abstractmethod
    def send(self, encoding: Encoding, answer: bytes) -> None:
        """Queues an encoded `PlayAnswer`."""

    @abstractmethod
    def on_progress(self) -> None:
        """`busy` or `finished` may have changed."""

    @abstractmethod
    def on_close(self, why: Refusal | None) -> None: ...

    @property
    def busy(self) -> bool:
        return self._backlog is not None

    @property
    def finished(self) -> bool:
        """Whether all that the client has asked for has been answered."""
        asked = self._backlog or self._unanswered or self._watches or self._feeds
        return self._player_id is not None and not asked

    def sign_in(self, authorization: str) -> None:
        """Opens the stream, or renews its token. Commands wait until the first token has been accepted."""
        self._router.close_stream(self._stream_id)
        self.authorization = authorization
        command = Command(open=self.method, authorization=authorization, forwarded_for=self.forwarded_for)
        try:
            self._stream_id = self._router.open_stream(command, self._on_open)
        except Refusal as refusal:
            self.close(refusal)

    def receive(self, request: pb.PlayRequest, encoding: Encoding) -> None:
        if self._backlog is None and self._has_room():
            self._begin(request, encoding)
        else:
            self._defer(partial(self._begin, request, encoding))

    def resume(self, watch: Watch) -> None:
        """Has a watch that fell behind catch up."""
        self._defer(partial(self._catch_up, watch, "resume"))
        self.go_on()

    def go_on(self) -> None:
        """Begins as much of the backlog as there is room for."""
        while (backlog := self._backlog) and self._has_room():
            work = backlog.popleft()
            self._backlog = backlog or None
            work()
        self.on_progress()

    def answer(self, tag: Tag, answer: pb.PlayAnswer) -> None:
        answer.tag, encoding = tag
        self.send(encoding, encoding.answer(answer))

    def end_watch(self, tag: Tag) -> None:
        self._stop(tag[0])
        self.answer(tag, pb.PlayAnswer(watch_ended=pb.WatchEnded()))

    def close(self, why: Refusal | None = None) -> None:
        if not self.closed:
            self.closed, self._backlog = True, None
            self._router.close_stream(self._stream_id)
            for number in (*self._watches, *self._feeds):
                self._stop(number)
            self.on_close(why)

    def _has_room(self) -> bool:
        return self._unanswered < _COMMANDS_AT_ONCE and not self.congested and self._player_id is not None

    def _defer(self, work: Callable[[], None]) -> None:
        if not self.closed:
            self._backlog = self._backlog or deque()
            self._backlog.append(work)

    def _on_open(self, answer: Answer) -> None:
        if answer.HasField("refused"):
            self.close(refusal_in(answer.refused))
        elif self._player_id not in (None, answer.player_id):
            self.close(
                Refusal(Reason.NOT_ALLOWED, "That token is another player's. Open a new stream for it.")
            )
        else:
            self._player_id = answer.player_id
            self.go_on()

    def _begin(self, request: pb.PlayRequest, encoding: Encoding) -> None:
        if self.closed:
            return
        tag = (number := request.tag, encoding)
        match request.WhichOneof("command"):
            case "move":
                on_answer, command = partial(self._on_result, tag, "moved"), Command()
                command.move.CopyFrom(move := request.move)
                command.wants_json = encoding.is_json
                self._ask(move.game_id, command, on_answer, "MakeMove", request)
            case "resign":
                on_answer = partial(self._on_result, tag, "resigned")
                self._ask(
                    request.resign.game_id, Command(resign=request.resign), on_answer, "Resign", request
                )
            case "stop_watch" if number in self._watches or number in self._feeds:
                self.end_watch(tag)
            case "stop_watch" | "heartbeat":
                self._count(tag)
            case None:
                self._count(tag, Reason.BAD_REQUEST, "The request holds no command that this server knows.")
            case _ if number in self._watches or number in self._feeds:
                self._count(tag, Reason.BAD_REQUEST, f"A watch on this stream already has the tag {number}.")
            case "watch" if len(self._watches) >= _WATCHES_AT_ONCE:
                self._count(
                    tag, Reason.TOO_MANY_WATCHES, f"One stream carries {_WATCHES_AT_ONCE:,} watches at most."
                )
            case "watch":
                watch = self._watches[number] = Watch(self, tag, request.watch)
                self._router.add_watcher(watch.game_id, watch)
                self._catch_up(watch, "watch")
            case _:
                self._start_feed(tag, request)

    def _ask(
        self,
        game_id: str,
        command: Command,
        on_answer: OnAnswer,
        span_name: str = "",
        traced: pb.PlayRequest | None = None,
    ) -> None:
        command.authorization, command.forwarded_for = self.authorization, self.forwarded_for
        if traced is not None and tracing.is_on():
            command.traceparent, on_answer = tracing.span_until(span_name, traced.traceparent, on_answer)
        try:
            self._router.send(game_id, command, on_answer)
            self._unanswered += 1
        except Refusal as refusal:
            self.close(refusal)

    def _answered(self, tag: Tag, refusal: pb.Refusal | None) -> None:
        self._unanswered -= 1
        if refusal is not None and refusal.reason in _ENDS_THE_STREAM:
            self.close(refusal_in(refusal))
        elif refusal is not None:
            self.answer(tag, pb.PlayAnswer(refused=refusal))
        self.go_on()

    def _on_result(self, tag: Tag, kind: str, answer: Answer) -> None:
        if answer.HasField("refused"):
            self._answered(tag, answer.refused)
        else:
            number, encoding = tag
            self.send(encoding, encoding.result(number, kind, answer))
            self._answered(tag, None)

    def _count(self, tag: Tag, reason: str = "", message: str = "") -> None:
        """Counts a request that does nothing against the caller's rate limit, and then refuses it if given a reason."""
        own = refusal_message(Refusal(reason, message)) if reason else None

        def on_answer(answer: Answer) -> None:
            self._answered(tag, answer.refused if answer.HasField("refused") else own)

        self._ask(self.authorization, Command(count=True), on_answer)

    def _catch_up(self, watch: Watch, kind: str) -> None:
        if self._watches.get(watch.tag[0]) is watch:
            self._ask(watch.game_id, watch.command(kind), partial(self._on_caught_up, watch, kind))

    def _on_caught_up(self, watch: Watch, kind: str, answer: Answer) -> None:
        refusal = None
        if self._watches.get(watch.tag[0]) is not watch:
            pass
        elif not answer.HasField("refused"):
            watch.caught_up(answer)
        elif kind == "resume" and (seconds := refusal_in(answer.refused).retry_seconds):
            asyncio.get_running_loop().call_later(seconds, self.resume, watch)
        else:
            self._stop(watch.tag[0])
            refusal = answer.refused
        self._answered(watch.tag, refusal)

    def _stop(self, number: int) -> None:
        if watch := self._watches.pop(number, None):
            self._router.remove_watcher(watch.game_id, watch)
        elif task := self._feeds.pop(number, None):
            task.cancel()

    def _start_feed(self, tag: Tag, request: pb.PlayRequest) -> None:
        if self._open_feed is None:
            return self._count(tag, Reason.BAD_REQUEST, "Only the gateway serves that command.")
        if len(self._feeds) >= _FEEDS_AT_ONCE:
            message = f"One stream carries {_FEEDS_AT_ONCE} seeks and subscriptions at most."
            return self._count(tag, Reason.TOO_MANY_WATCHES, message)
        task = self._feeds[tag[0]] = asyncio.create_task(self._follow(tag, self._open_feed(request, self)))

        def on_counted(answer: Answer) -> None:
            if refused := answer.HasField("refused") and self._feeds.get(tag[0]) is task:
                self._stop(tag[0])
            self._answered(tag, answer.refused if refused else None)

        return self._ask(self.authorization, Command(count=True), on_counted)

    async def _follow(self, tag: Tag, feed: Feed) -> None:
        last = pb.PlayAnswer(watch_ended=pb.WatchEnded())
        try:
            async with aclosing(feed):
                async for answer in feed:
                    self.answer(tag, answer)
        except Exception as error:
            last.refused.CopyFrom(refusal_message(as_refusal(error)))
        del self._feeds[tag[0]]
        self.answer(tag, last)
        self.on_progress()
