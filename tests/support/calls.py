"""Calling the API: through the client as a player would, and bare, with no retry to hide anything."""

import asyncio
import random
from contextlib import aclosing, asynccontextmanager, contextmanager

import grpc
import pytest
from google.protobuf import descriptor_pool
from google.protobuf.message_factory import GetMessageClass

from t3hex import Reason, Refusal
from t3hex.client.rpc.transport import bearer, open_channel, refusal_from
from t3hex.v1 import account_internal_pb2, batch_pb2, game_internal_pb2, site_pb2  # noqa: F401 - fills the pool
from t3hex.v1.game_pb2 import Game
from tests.support.games import SOLDIERS_WIN


def method_named(name):
    service, method = name.split(".")
    return descriptor_pool.Default().FindServiceByName(f"t3hex.v1.{service}Service").methods_by_name[method]


@asynccontextmanager
async def opened(address, token, name, request=None, /, *, metadata=(), **fields):
    """Starts a raw gRPC call, such as `Game.WatchGame`."""
    method = method_named(name)
    request_type, response_type = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
    async with open_channel(address) as channel:
        kind = "_".join(
            "stream" if many else "unary" for many in (method.client_streaming, method.server_streaming)
        )
        rpc = getattr(channel, kind)(
            f"/{method.containing_service.full_name}/{method.name}",
            request_serializer=lambda value: value if isinstance(value, bytes) else value.SerializeToString(),
            response_deserializer=response_type.FromString,
        )
        if request is None and not method.client_streaming:
            request = request_type(**fields)
        call = rpc(
            request, metadata=(*(bearer(token) if token else ()), *metadata), wait_for_ready=True, timeout=60
        )
        try:
            yield call
        except grpc.aio.AioRpcError as error:
            refusal = refusal_from(error)
            assert error.code().name == Reason(refusal.reason).status, error
            raise refusal from None
        finally:
            call.cancel()


async def call(address, token, name, request=None, /, **fields):
    """The response, or all of them if it is a stream."""
    async with opened(address, token, name, request, **fields) as started:
        return [item async for item in started] if method_named(name).server_streaming else await started


async def command(address, token, **fields):
    """The answer to one command on a batch stream."""
    one = batch_pb2.Command(id=1, authorization=f"Bearer {token}", **fields)
    async with opened(address, "", "Batch.Exchange") as stream:
        await stream.write(batch_pb2.ExchangeRequest(commands=[one]))
        while not (batch := await stream.read()).answers:
            pass
    if (answer := batch.answers[0]).HasField("refused"):
        raise Refusal(answer.refused.reason, answer.refused.message)
    return answer


async def claim(stack, game_id, replica=0):
    """Claims a timeout, as the clock does."""
    address, credential = stack.addresses("game")[replica], stack.secrets.credentials["clock"]
    return Game.FromString((await command(address, credential, claim_timeout=game_id)).game)


async def outcome_of(awaitable):
    """The answer, or the reason for the refusal."""
    try:
        return await awaitable
    except Refusal as refusal:
        return refusal.reason


@contextmanager
def refused(reason, saying=None):
    with pytest.raises(Refusal, match=saying) as caught:
        yield caught
    assert caught.value.reason == reason, caught.value.message


class Match:
    """Two clients in one game. `first` joins top and bottom."""

    def __init__(self, clients, games):
        assert games[0].game_id == games[1].game_id
        self.game, self.game_id = games[0], games[0].game_id
        self.first, self.second = clients if games[0].you == games[0].seats[0].side_name else clients[::-1]

    @property
    def mover(self):
        return self.first if self.game.to_move == self.game.seats[0].side_name else self.second

    async def play(self, *moves):
        for move in moves:
            self.game = await self.mover.move(self.game, move)
        return self.game

    async def finish(self):
        """The Soldiers win a 6 × 6 game."""
        return await self.play(*SOLDIERS_WIN[len(self.game.moves) :])


async def paired(one, other, **setup):
    """A rated game, unless the setup is one that has no rating."""
    return Match((one, other), await asyncio.gather(one.seek(**setup), other.seek(**setup)))


async def beat(winner, loser, **setup):
    """Returns the game once it is over and, if it is rated, counted."""
    match = await paired(winner, loser, **setup)
    await match.play("a1", "b1")
    ended = await loser.resign(match.game)
    if ended.message.rated:
        await loser.rating_change(ended)
    return ended


async def once_leased(attempt):
    """The answer to a call that names a challenge whose host is still waiting.

    The lease of a challenge lapses while its matchmaker is paused, and the challenge is hidden until the next renewal.
    """
    async with asyncio.timeout(60):
        while True:
            try:
                return await attempt()
            except Refusal as refusal:
                if refusal.reason != Reason.CHALLENGE_NOT_FOUND:
                    raise
            await asyncio.sleep(0.1)


async def challenged(host, guest, **setup):
    code = asyncio.get_running_loop().create_future()
    hosting = asyncio.create_task(host.challenge(lambda waiting: code.set_result(waiting.code), **setup))
    await code
    accepted = await once_leased(lambda: guest.accept(code.result()))
    return Match((host, guest), (await hosting, accepted))


async def last_of(snapshots):
    return [game async for game in snapshots][-1]


async def first_where(snapshots, condition):
    async with aclosing(snapshots):
        async for game in snapshots:
            if condition(game):
                return game
    raise AssertionError("the game ended first")


async def play_out(client, game, seed=0):
    """Plays at random to the end."""
    rng, snapshots = random.Random(seed), client.follow(game)
    async for game in snapshots:
        if game.my_turn:
            await client.move(game, rng.choice(game.legal_moves))
    return game


async def player_id(client):
    return (await client.me()).player_id
