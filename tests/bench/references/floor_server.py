"""The least that a durable move can cost with our tools: no rules, no tokens, and nothing to parse.

A move is one message in, one row in a group commit, one pipelined XADD, an answer, and a push to the opponent.
Unlike `game`, it does not wait for a commit to fill: that made it no cheaper.
"""

import asyncio
import sys
from collections import defaultdict

import asyncpg
import grpc
import uvloop
from redis.asyncio import Redis

TABLE = "CREATE TABLE IF NOT EXISTS floor (id bigserial PRIMARY KEY, move bytea)"


async def main(address, postgres_url, redis_url):
    database, redis = await asyncpg.connect(postgres_url), Redis.from_url(redis_url)
    await database.execute(TABLE)
    seats, waiting, arrived = defaultdict(list), [], asyncio.Event()

    async def play(requests, context):
        game, outbox = seats[await context.read()], asyncio.Queue()
        game.append(outbox)

        async def read():
            while (move := await context.read()) is not grpc.aio.EOF:
                waiting.append((game, move))
                arrived.set()

        reader = asyncio.create_task(read())
        try:
            await context.write(b"")
            while True:
                await context.write(await outbox.get())
        finally:
            reader.cancel()

    async def echo(request, context):
        return request

    methods = {
        "Play": grpc.stream_stream_rpc_method_handler(play),
        "Echo": grpc.unary_unary_rpc_method_handler(echo),
    }
    server = grpc.aio.server(
        options=[
            ("grpc.http2.bdp_probe", 0),
            ("grpc.keepalive_permit_without_calls", 1),
            ("grpc.http2.min_ping_interval_without_data_ms", 2_000),
        ]
    )
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Floor", methods)])
    server.add_insecure_port(address)
    await server.start()
    while await arrived.wait():
        arrived.clear()
        batch, waiting[:] = waiting[:], []
        await database.execute(
            "INSERT INTO floor (move) SELECT unnest($1::bytea[])", [move for _, move in batch]
        )
        pipeline = redis.pipeline(transaction=False)
        for game, move in batch:
            pipeline.xadd("floor", {"move": move}, maxlen=10_000)
            for outbox in game:
                outbox.put_nowait(move)
        await pipeline.execute()


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
