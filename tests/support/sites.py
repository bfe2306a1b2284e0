"""A site's backend: its calls, as JSON, and a receiver for its webhook."""

import asyncio
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from tests.support.web import post


class Site:
    def __init__(self, stack, name, key):
        self.stack, self.name, self.key = stack, name, key

    async def call(self, method, **fields):
        return await post(self.stack, self.key, f"Site.{method}", fields)

    async def sign_in(self, external_id, display_name="", **fields):
        return (await self.call("SignInPlayer", externalId=external_id, displayName=display_name, **fields))[
            "tokens"
        ]

    async def create(self, first, second, **fields):
        ids = {"topBottomPlayerId": id_of(first), "leftRightPlayerId": id_of(second)}
        return (await self.call("CreateGame", **ids, **fields))["game"]

    async def pair(self):
        return await asyncio.gather(self.sign_in("1"), self.sign_in("2"))

    async def won_game(self, **fields):
        """The first of the pair wins."""
        game_id = (await self.create(*(both := await self.pair()), **fields))["gameId"]
        for ply, (tokens, move) in enumerate(zip(both, ("a1", "b1"), strict=True), 1):
            await as_player(self.stack, tokens, "Game.MakeMove", gameId=game_id, ply=ply, move=move)
        await as_player(self.stack, both[1], "Game.Resign", gameId=game_id)
        return game_id


def id_of(tokens):
    return tokens["player"]["playerId"]


async def as_player(stack, tokens, method, **fields):
    return await post(stack, tokens["accessToken"], method, fields)


async def new_site(stack):
    async with stack.operator() as operator:
        return Site(stack, name := f"site-{uuid4().hex[:8]}", await operator.create_site_key(name))


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses` in turn, and then with 204."""

    def __init__(self, statuses):
        super().__init__(("127.0.0.1", 0), _Hook)
        self.url, self.statuses, self.received = (
            f"http://127.0.0.1:{self.server_port}/hook",
            list(statuses),
            [],
        )

    @property
    def accepted(self):
        return [json.loads(body) for status, _, body in self.received if status == 204]


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        status = self.server.statuses.pop(0) if self.server.statuses else 204
        self.server.received.append(
            (status, dict(self.headers), self.rfile.read(int(self.headers["content-length"])))
        )
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.send_header("content-length", "0")
        self.end_headers()


@contextmanager
def receiver(*statuses):
    with Receiver(statuses) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
