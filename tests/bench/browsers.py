"""Players who use the web port as the page does: JSON over HTTP/1.1, a call for each move and a stream to watch."""

import asyncio
import json
import random
import struct
import time
from contextlib import aclosing, closing
from urllib.parse import urlsplit

from t3hex_cli.load.pairs import Pair


class _Connection:
    async def open(self, url, token):
        self._host, self._token = urlsplit(url).netloc, token
        self._reader, self._writer = await asyncio.open_connection(*self._host.split(":"))
        return self

    def close(self):
        self._writer.close()

    async def call(self, method, request):
        async for _ in self._post(method, "application/json", json.dumps(request).encode()):
            pass

    async def stream(self, method, request):
        body, unread = json.dumps(request).encode(), b""
        async for part in self._post(
            method, "application/connect+json", struct.pack(">BI", 0, len(body)) + body
        ):
            unread += part
            while len(unread) >= (end := 5 + int.from_bytes(unread[1:5])):
                message, unread = json.loads(unread[5:end]), unread[end:]
                assert "error" not in message, message
                if message:
                    yield message

    async def _post(self, method, content_type, body):
        head = (
            f"POST /t3hex.v1.GameService/{method} HTTP/1.1\r\nhost: {self._host}\r\ncontent-type: {content_type}\r\n"
            f"authorization: Bearer {self._token}\r\ncontent-length: {len(body)}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)
        status, *lines = (await self._reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
        assert " 200 " in status, status
        if length := dict(line.split(": ", 1) for line in lines).get("content-length"):
            yield await self._reader.readexactly(int(length))
            return
        while length := int(await self._reader.readline(), 16):
            yield (await self._reader.readexactly(length + 2))[:-2]
        await self._reader.readline()


def browser_pairs(url):
    class BrowserPair(Pair):
        async def _take_turns(self, player, game_id):
            token, own_id = await player.access_token(), player._identity.player_id
            with (
                closing(await _Connection().open(url, token)) as watch,
                closing(await _Connection().open(url, token)) as calls,
            ):
                async with aclosing(
                    watch.stream("WatchGame", {"gameId": game_id, "fromEventNumber": 1})
                ) as updates:
                    async for update in updates:
                        game = update["update"]["game"]
                        self._tally.seen((game_id, game["nextPly"] - 1, player))
                        side = (
                            "SIDE_TOP_BOTTOM"
                            if game["topBottom"]["playerId"] == own_id
                            else "SIDE_LEFT_RIGHT"
                        )
                        if game.get("toMove") == side:
                            self._tally.sent(
                                (game_id, game["nextPly"], self.opponent_of(player)), time.monotonic()
                            )
                            move = {
                                "gameId": game_id,
                                "ply": game["nextPly"],
                                "move": random.choice(game["legalMoves"]),
                            }
                            await calls.call("MakeMove", move)

    return BrowserPair
