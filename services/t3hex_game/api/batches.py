"""BatchService: admits each command of a batch, hands it on, and gathers the answers and updates into batches."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from t3hex.log.commands import ClaimTimeout
from t3hex.log.game_log import Step
from t3hex.log.views import receipt
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import access_pb2, batch_pb2, game_pb2
from t3hex.v1.batch_pb2 import Command, EncodedUpdate, ExchangeRequest, ExchangeResponse
from t3hex_game.commands.lanes import Lanes
from t3hex_game.commands.paths import Path, Paths
from t3hex_game.commands.referee import Asked, Reply
from t3hex_game.delivery.json_view import json_view
from t3hex_game.delivery.publisher import Origin
from t3hex_game.delivery.subscriptions import Subscriptions
from t3hex_game.storage.cache import CachedGame, GameCache, not_found
from t3hex_runtime.auth.callers import SIGNED_OUT, Caller, Guard
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.play.answers import ReplicaRefusal, refusal_message
from t3hex_runtime.play.handlers import play_handlers
from t3hex_runtime.play.router import Replica, Router
from t3hex_runtime.rpc.methods import RpcHandler, counted, decoder, roles_of, service_of
from t3hex_runtime.rpc.statuses import Context, refuse
from t3hex_runtime.rpc.streams import OpenStreams
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import log, subject
from t3hex_runtime.telemetry.metrics import CALLS

[EXCHANGE] = service_of(batch_pb2).methods

_HEARTBEAT_SECONDS = 1
_EVENTS_PER_CALL = 3  # Sending this many past events costs as much as a call, on a board of this many cells.
_USUAL_CELLS = 64
_ROLES = {method.name: roles_of(method) for method in service_of(game_pb2).methods}
_ROLES["ClaimTimeout"] = frozenset([access_pb2.ROLE_CLOCK])
_ROLES["Heartbeat"] = frozenset([access_pb2.ROLE_GATEWAY])
# Each kind of command is admitted and counted as a call of this method.
_METHODS = {
    "move": "MakeMove",
    "resign": "Resign",
    "watch": "WatchGame",
    "resume": "WatchGame",
    "claim_timeout": "ClaimTimeout",
    "heartbeat": "Heartbeat",
}


@dataclass(frozen=True)
class Batches:
    """What all batch streams share."""

    lanes: Lanes
    cache: GameCache
    subscriptions: Subscriptions
    paths: Paths
    guard: Guard
    admission: Admission

    def exchange_handlers(self, streams: OpenStreams) -> dict[str, RpcHandler]:
        """Serves the streams from other processes."""

        async def exchange(requests: AsyncIterator[bytes], context: Context) -> None:
            await streams.send(context, self._responses(requests, context.peer()))

        return {"Exchange": _refusing("Exchange", exchange)}

    def direct_handlers(self, streams: OpenStreams) -> dict[str, RpcHandler]:
        """Serves the clients that call this replica themselves, through a router that leads only here."""
        router, call_soon = Router(), asyncio.get_running_loop().call_soon
        stream = _BatchStream(
            self, "", lambda: call_soon(lambda: router.receive(replica, stream.take_batch()))
        )
        replica = Replica("", stream.receive)
        router.add(replica)
        return {name: _refusing(name, handler) for name, handler in play_handlers(router, streams).items()}

    async def _responses(self, requests: AsyncIterator[bytes], peer: str) -> AsyncGenerator[ExchangeResponse]:
        ready, decode = asyncio.Event(), decoder(EXCHANGE, any_size=True)
        stream = _BatchStream(self, peer, ready.set)

        async def read() -> None:
            async for request in requests:
                for command in cast(ExchangeRequest, decode(request)).commands:
                    stream.receive(command)

        reader = asyncio.create_task(read())
        reader.add_done_callback(lambda _: ready.set())
        try:
            while not reader.done():
                yield (batch := stream.take_batch())
                await wait_and_clear(ready, _HEARTBEAT_SECONDS if batch.ready else _HEARTBEAT_SECONDS / 10)
            reader.result()
        finally:
            reader.cancel()
            stream.close()


def _refusing(method: str, serve: RpcHandler) -> RpcHandler:
    """Turns whatever a call raises into a refusal. Its commands are counted and traced one by one."""

    async def rpc_handler(request: Any, context: Context) -> Any:
        try:
            return await serve(request, context)
        except Exception as error:
            if not context.done():
                await refuse(context, error if isinstance(error, ReplicaRefusal) else counted(method, error))

    return rpc_handler


class _BatchStream:
    """`on_ready` is called when the next batch gets its first answer or update."""

    def __init__(self, shared: Batches, peer: str, on_ready: Callable[[], object]) -> None:
        self._shared = shared
        self._peer = peer
        self._on_ready = on_ready
        self._batch: ExchangeResponse | None = None
        self._successes: Counter[str] = Counter()
        self._subscribed: set[str] = set()
        self._ended: list[str] = []
        self._client_streams: dict[int, Caller | None] = {}
        self._closed = False
        self._gateway_path: Path | None = None
        self._outage_end_sent = 0
        shared.guard.on_sign_out.append(self._on_sign_out)
        shared.lanes.replica.on_commit.append(self._on_heartbeat)

    def receive(self, command: Command) -> None:
        kind, admission = command.WhichOneof("kind") or "", self._shared.admission
        if kind == "close":
            return self._close_client_stream(command.close)
        if kind == "unsubscribe":
            return self._unsubscribe(command.unsubscribe)
        method = _METHODS.get(kind) or ("WatchGame" if command.open == "WatchGame" else "Play")
        if kind == "open":
            self._client_streams[command.id] = None
        try:
            caller = self._shared.guard.admit(command.authorization, _ROLES[method])
            who = caller.player_id and (
                f"resumed {caller.player_id}" if kind == "resume" else caller.player_id
            )
            work: Caller | Refusal = caller
        except Refusal as refusal:
            who, work = admission.address(self._peer, command.forwarded_for), refusal
        if delay := admission.calls.delay(who):
            asyncio.get_running_loop().call_later(delay, self._carry_out, command, kind, method, who, work)
            return None
        return self._carry_out(command, kind, method, who, work)

    def take_batch(self) -> ExchangeResponse:
        batch, self._batch = self._batch or ExchangeResponse(), None
        lanes = self._shared.lanes
        batch.overloaded, batch.ready = self._shared.admission.overloaded(), lanes.is_working()
        batch.time_ms = lanes.replica.now()
        batch.outage_end_ms = self._outage_end_sent = lanes.outage_end
        for method, count in self._successes.items():
            CALLS.labels(method, "OK").inc(count)
        self._successes.clear()
        while self._ended:
            self._unsubscribe(self._ended.pop())
        return batch

    def close(self) -> None:
        self._closed = True
        self._shared.guard.on_sign_out.remove(self._on_sign_out)
        self._shared.lanes.replica.on_commit.remove(self._on_heartbeat)
        if self._gateway_path is not None:
            self._gateway_path.close()
        for game_id in list(self._subscribed):
            self._unsubscribe(game_id)
        for number in list(self._client_streams):
            self._close_client_stream(number)

    def _carry_out(
        self, command: Command, kind: str, method: str, who: str, caller: Caller | Refusal
    ) -> None:
        try:
            if who:
                self._shared.admission.calls.take(who)
            if isinstance(caller, Refusal):
                raise caller
            match kind:
                case "move":
                    if (move := command.move).ply < 1:
                        message = "A move must name its ply: the game's next_ply, which counts from 1."
                        raise Refusal(Reason.BAD_REQUEST, message)
                    self._submit(command, method, move.game_id, move, caller)
                case "resign":
                    self._submit(command, method, command.resign.game_id, command.resign, caller)
                case "claim_timeout":
                    self._submit(command, method, command.claim_timeout, ClaimTimeout(), caller)
                case "watch" | "resume":
                    self._watch(command, who)
                case "open":
                    self._open_client_stream(command.id, method, caller)
                case "heartbeat":
                    self._gateway_path = self._gateway_path or Path()
                    self._shared.paths.on_heartbeat(self._gateway_path, command.heartbeat)
                    if command.after_failure:
                        self._shared.lanes.note_failure()
                case "count":
                    self._next_batch().answers.add(id=command.id)
                case _:
                    raise Refusal(
                        Reason.BAD_REQUEST, "The batch holds a command that this replica does not know."
                    )
        except Exception as error:
            self._refuse(command.id, method, error)

    def _submit(self, command: Command, method: str, game_id: str, asked: Asked, caller: Caller) -> None:
        reply: Reply = partial(self._reply, command.id, method, caller, command.wants_json)
        traceparent = ""
        if tracing.is_on():
            traceparent, reply = tracing.span_until(method, command.traceparent, reply)
        address = (
            self._shared.admission.address(self._peer, command.forwarded_for) if caller.player_id else ""
        )
        stalled_ms = self._shared.paths.stalled_ms(self._gateway_path)
        self._shared.lanes.referee_of(game_id).submit(
            game_id, asked, caller, reply, Origin(address, traceparent), stalled_ms
        )

    def _reply(
        self,
        number: int,
        method: str,
        caller: Caller,
        wants_json: bool,
        game: CachedGame,
        end: Step | Exception,
    ) -> None:
        if isinstance(end, Exception):
            earlier = subject.set((caller.player_id, game))
            self._refuse(number, method, end)
            subject.reset(earlier)
        else:
            answer = self._next_batch().answers.add()
            answer.id, answer.game, answer.receipt = number, game.view(end), receipt(end).SerializeToString()
            if wants_json:
                answer.game_json = json_view(end)
            self._successes[method] += 1
            log.debug("answered", method=method, game_id=game.game_id, player_id=caller.player_id)

    def _refuse(self, number: int, method: str, error: Exception) -> None:
        self._next_batch().answers.add(id=number, refused=refusal_message(counted(method, error)))

    def _watch(self, command: Command, who: str) -> None:
        request = command.watch if command.HasField("watch") else command.resume
        game, first = self._shared.cache.get(request.game_id), request.from_event_number
        catch_up = partial(self._catch_up, command.id, who, game, first, command.last_event)
        if not game.in_doubt and (game.log.over or 0 < first <= game.log.last_number):
            catch_up(None)  # The subscription brings whatever the cache lacks.
        else:
            self._shared.cache.reread(game, catch_up)

    def _catch_up(
        self, number: int, who: str, game: CachedGame, first: int, last_event: bytes, error: Exception | None
    ) -> None:
        last, over = game.log.last_number, game.log.over
        if error or not last:
            return self._refuse(number, "WatchGame", error or not_found(game.game_id))
        if last_event and not (2 <= first <= last + 1 and game.log.entries[first - 2].event == last_event):
            message = (
                "The database has lost this game's last events. Watch it afresh, and play on from there."
            )
            return self._refuse(number, "WatchGame", Refusal(Reason.LOG_REWOUND, message))
        if not 0 <= first <= last + 1:
            message = f"A watch cannot start at event {first}: the game has {last} so far."
            return self._refuse(number, "WatchGame", Refusal(Reason.EVENT_NOT_FOUND, message))
        weight = max(1, len(game.log.last_step.state.position.board.cells) // _USUAL_CELLS)
        if who and first and (replayed := weight * (last - first) // _EVENTS_PER_CALL) > 0:
            with suppress(Refusal):  # This one is answered, and the caller's next calls pay for it.
                self._shared.admission.calls.take(who, replayed)
        updates = game.updates_from(first or game.log.last_step.first_number)
        self._next_batch().answers.add(id=number, updates=updates, over=over)
        self._successes["WatchGame"] += 1
        if not (over or self._closed):
            self._subscribed.add(game.game_id)
            self._shared.subscriptions.add(game, self._on_update)
        return None

    def _on_update(self, update: EncodedUpdate) -> None:
        self._next_batch().updates.append(update)
        if update.over:
            self._ended.append(update.game_id)

    def _unsubscribe(self, game_id: str) -> None:
        self._subscribed.discard(game_id)
        self._shared.subscriptions.remove(game_id, self._on_update)

    def _open_client_stream(self, number: int, method: str, caller: Caller) -> None:
        if number in self._client_streams:  # Unless it was closed while it was being paced.
            self._shared.guard.require_signed_in(caller)
            if caller.player_id:
                self._shared.admission.streams.acquire(caller.player_id)
            self._client_streams[number] = caller
            self._next_batch().answers.add(id=number, player_id=caller.player_id)
            self._successes[method] += method == "Play"

    def _close_client_stream(self, number: int) -> None:
        if (caller := self._client_streams.pop(number, None)) and caller.player_id:
            self._shared.admission.streams.release(caller.player_id)

    def _on_heartbeat(self) -> None:
        if self._shared.lanes.outage_end != self._outage_end_sent:
            self._next_batch()

    def _on_sign_out(self, sign_in_ids: set[str]) -> None:
        for number, caller in self._client_streams.items():
            if caller and caller.sign_in_id in sign_in_ids:
                self._refuse(number, "Play", Refusal(*SIGNED_OUT))

    def _next_batch(self) -> ExchangeResponse:
        if self._batch is None:
            self._batch = ExchangeResponse()
            self._on_ready()
        return self._batch
