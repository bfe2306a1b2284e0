"""Plays hexgame-server at random on 7 × 7, one socket for each player. It runs in the peer's own environment."""

import asyncio
import json
import random
import sys
import time

import uvloop
from websockets.asyncio.client import connect

SIZE = 7
MOST_MOVES = 250  # A series of random games lasts longer.
CELLS = [{"q": q, "r": r} for q in range(SIZE) for r in range(SIZE)]


class Game:
    """A series of 15 games, which follow one another on the same sockets."""

    async def join(self, port, number):
        self.sockets = {}
        for _ in range(2):
            url = f"ws://127.0.0.1:{port}/ws/matchmake?board_size={SIZE}&series_length=15"
            # It takes only as many sockets from one address as it has slots.
            headers = {"X-Forwarded-For": f"127.0.1.{number}"}
            socket = await connect(url, additional_headers=headers, compression=None, proxy=None)
            self.sockets[(await _next(socket, "joined"))["player"]] = socket
        await self.begin()
        return self

    async def begin(self):
        for socket in self.sockets.values():
            self.turn = (await _next(socket, "game_start"))["first_turn"]
        self.empty = random.sample(CELLS, len(CELLS))

    async def play(self, total, latencies):
        """The games share one total, so that all are in play to the end, however unevenly they are served."""
        for _ in range(MOST_MOVES):
            if len(latencies) >= total:
                return
            mover, opponent, sent = self.sockets[self.turn], self.sockets[-self.turn], time.monotonic()
            await mover.send(json.dumps({"type": "move", "payload": self.empty.pop()}))
            self.turn = (await _next(opponent, "move"))["next_turn"]
            latencies.append(time.monotonic() - sent)
            await _next(mover, "move")
            if self.turn is None:
                await self.begin()


async def _next(socket, kind):
    while (message := json.loads(await socket.recv()))["type"] != kind:
        if message["type"] in ("error", "move_rejected", "series_over"):
            raise RuntimeError(message)
    return message["payload"]


async def main(port, count, moves):
    games, warming, latencies = [await Game().join(port, number) for number in range(count)], [], []
    await asyncio.gather(*(game.play(count * moves // 10, warming) for game in games))
    print(flush=True)
    sys.stdin.readline()
    await asyncio.gather(*(game.play(count * moves, latencies) for game in games))
    print(json.dumps(latencies), flush=True)
    sys.stdin.readline()


if __name__ == "__main__":
    uvloop.run(main(*map(int, sys.argv[1:])))
