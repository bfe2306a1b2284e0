"""What holds on Citus alone. `make test-citus` runs these."""

import asyncio
from urllib.parse import urlsplit
from uuid import uuid4

import asyncpg
import pytest

from t3hex.ids import derive_id
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_cli.provisioning import citus
from t3hex_game.storage.shards import ShardMap
from t3hex_runtime.errors import StartError
from tests.support.calls import call, challenged, first_where, last_of, paired, refused
from tests.support.citus import SHARDS, distribute, until_every_replica_has_its_lanes
from tests.support.deadlines import stored_game, until
from tests.support.games import SOLDIERS_WIN
from tests.support.ledgers import until_entered
from tests.support.sql import execute
from tests.support.stacks import eventually, new_database, platform, steady_platform

MOVE_LIMIT = 8_000
FAILS_AT_THE_OUTBOX = " UNION ALL SELECT WHERE 1 / ($1 <> 'game.outbox')::integer = 0"


@pytest.fixture(scope="module")
async def sharded(servers):
    async with platform(servers, move_seconds=600) as running:
        yield running


async def port_of(stack, game_id):
    query = """
    SELECT nodeport FROM pg_dist_shard_placement
    WHERE shardid = get_shard_id_for_distribution_column('game.events', $1::text)
    """
    return (await stack.sql(query, game_id))[0][0]


async def on(stack, worker, start):
    """Starts games until one is on the worker. `start` gives something whose first part is a game's id."""
    while await port_of(stack, (started := await start())[0]) != worker.port:
        pass
    return started


async def match_on(stack, worker, players):
    async def start():
        return (match := await challenged(*players)).game_id, match

    return (await on(stack, worker, start))[1]


def url_on(node, stack):
    return urlsplit(node.url)._replace(path=urlsplit(stack.postgres_url).path).geturl()


async def test_a_replica_places_every_game_where_citus_does(sharded):
    shards = ShardMap([tuple(row) for row in await sharded.sql("SELECT * FROM game.shards()")])
    keys = [
        *(derive_id(str(number)) for number in range(200)),
        *(key for each in shards.keys.values() for key in each),
    ]
    query = """
    SELECT key, groupid FROM unnest($1::text[]) AS key
    JOIN pg_dist_placement ON shardid = get_shard_id_for_distribution_column('game.events', key)
    """
    assert dict(await sharded.sql(query, keys)) == {key: shards.node_of(key) for key in keys}
    assert sorted(map(len, shards.keys.values())) == [4, 4]


async def test_no_filter_on_the_catalogue_slows_a_new_connection(sharded):
    plan = await sharded.sql("EXPLAIN SELECT FROM pg_class")
    assert "shard" not in str(plan)


async def test_games_are_played_with_no_two_phase_commit(servers, sharded, guests):
    async def play():
        await (await paired(*await guests(sharded), size=6)).finish()

    async def prepared_transactions():
        return [
            line for node in servers.citus for line in await log_of(node) if "PREPARE TRANSACTION" in line
        ]

    async def log_of(node):
        connection = await asyncpg.connect(node.url)
        try:
            query = "SELECT query FROM pg_stat_statements WHERE dbid = (SELECT oid FROM pg_database WHERE datname = $1)"
            return [row[0] for row in await connection.fetch(query, urlsplit(sharded.postgres_url).path[1:])]
        finally:
            await connection.close()

    for node in servers.citus:
        await execute(
            node.url, "CREATE EXTENSION IF NOT EXISTS pg_stat_statements", "SELECT pg_stat_statements_reset()"
        )
    for _ in range(2):
        await play()
    matches = [await challenged(*await guests(sharded)) for _ in range(12)]
    await asyncio.gather(*(match.finish() for match in matches))
    await until_entered(sharded)
    await eventually(lambda: sharded.sql("SELECT FROM game.outbox HAVING count(*) = 0"))
    assert await prepared_transactions() == []
    await sharded.sql("DELETE FROM game.outbox WHERE false OR number < 0")  # This one does need it.
    assert await prepared_transactions()


@pytest.mark.parametrize("fault", ["dead", "frozen"])
async def test_while_a_worker_is_down_only_its_games_wait_and_they_get_their_time_back(
    servers, sharded, guests, fault
):
    _, up, down, _ = servers.citus
    players, others, idle = await guests(sharded), await guests(sharded), await guests(sharded)
    going_on = await match_on(sharded, up, others)

    def with_a_deadline(who):
        return lambda: stored_game(sharded, who, SOLDIERS_WIN[:-1], move_limit=MOVE_LIMIT)

    abandoned, _ = await on(sharded, up, with_a_deadline(idle))
    waiting, deadline = await on(sharded, down, with_a_deadline(players))

    async def while_it_is_down():
        token = await players[0].access_token()
        with refused("UNAVAILABLE"):
            await call(sharded.address, token, "Game.MakeMove", game_id=waiting, ply=11, move="a6")
        assert (await going_on.finish()).winner == "soldiers"
        assert "seal" in (await going_on.first.export_log(going_on.game_id)).splitlines()[-1]
        assert (await last_of(idle[0].follow(abandoned))).outcome.reason == "time"
        live = {game.game_id async for game in others[0].live_games()}
        assert waiting not in live
        async with sharded.operator() as operator:
            assert any(each.measures.get("silent_workers") for each in await operator.status())
        await until(sharded, deadline + 1_000)

    if fault == "frozen":
        with down.frozen():
            await while_it_is_down()
    else:
        await down.kill()
        try:
            await while_it_is_down()
        finally:
            await down.start()
    game = await first_where(
        players[0].follow(waiting), lambda game: game.message.deadline.ToMilliseconds() > deadline
    )
    assert (await players[0].move(game, "a6")).winner == "soldiers"


async def test_a_worker_refuses_to_change_an_event_in_a_shard_of_its_own(servers, sharded, guests):
    worker = servers.citus[1]
    match = await match_on(sharded, worker, await guests(sharded))
    [(shard,)] = await sharded.sql(
        "SELECT get_shard_id_for_distribution_column('game.events', $1::text)", match.game_id
    )
    for change in ("DELETE FROM {}", "UPDATE {} SET event = ''", "TRUNCATE {}"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
            await execute(
                url_on(worker, sharded),
                "SET citus.enable_manual_changes_to_shards = on",
                change.format(f"game.events_{shard}"),
            )


async def test_the_command_distributes_a_database_and_adds_a_worker_while_games_go_on(servers, guests, shell):
    """`game` has a role of its own, as `t3hex secrets` gives it."""
    admin, role = urlsplit(await new_database(servers)), f"game_{uuid4().hex}"
    await execute(
        admin.geturl(),
        f"CREATE ROLE {role} LOGIN PASSWORD 'it''s'; GRANT CREATE ON DATABASE {admin.path[1:]} TO {role}",
    )
    url = admin._replace(netloc=f"{role}:it%27s@{HOST}:{admin.port}").geturl()
    operator, done = shell(T3HEX_POSTGRES_URL=url, PGPASSWORD=admin.password), asyncio.Event()
    addresses = [f"{HOST}:{node.port}" for node in servers.citus[1:]]
    assert "Start `game` on it first" in (await operator.run("shard", *addresses)).err
    async with steady_platform(servers, postgres_url=url, pack_seconds=1) as stack:

        async def play(players):
            games = 0
            while not done.is_set():
                assert (await (await challenged(*players)).finish()).winner == "soldiers"
                games += 1
            return games

        await (await paired(*await guests(stack), size=6)).finish()
        playing = asyncio.gather(*[play(await guests(stack)) for _ in range(3)])
        for count, shards in ((2, ["3", "3"]), (3, ["2", "2", "2"])):
            printed = await operator.succeed("shard", "--shards", "6", *addresses[:count])
            assert [line.split()[1] for line in printed.out.splitlines()[-count:]] == shards
            await until_every_replica_has_its_lanes(stack)
        done.set()
        games = 1 + sum(await playing)
        await eventually(lambda: stack.sql("SELECT FROM game.events HAVING count(*) = 2 * $1", games))
        audit = await shell(stack, T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"]).succeed(
            "audit", "--all", "--json"
        )
        assert audit.objects[-1]["sealed"] == games > 4


async def test_the_command_names_what_is_wrong_and_changes_nothing(servers, shell):
    operator = shell(T3HEX_POSTGRES_URL=(url := await new_database(servers)))
    coordinator, worker = (f"{HOST}:{node.port}" for node in servers.citus[:2])
    for arguments, cause in (
        ([f"{HOST}:{free_port()}"], "failed"),
        ([coordinator], "cannot be a worker too"),
        (["--password", "wrong", worker], "password authentication failed"),
        (["a b:c"], "HOST:PORT"),
    ):
        result = await operator.run("shard", *arguments)
        assert (result.status, cause in result.err) == (2, True), result.err
    with pytest.raises(asyncpg.UndefinedTableError):
        await execute(url, "TABLE pg_dist_node")


async def test_the_command_refuses_a_server_that_has_logs_of_its_own_or_is_named_twice(
    servers, sharded, shell
):
    operator, spare = shell(T3HEX_POSTGRES_URL=sharded.postgres_url), servers.citus[3]
    name = urlsplit(sharded.postgres_url).path[1:]
    await execute(spare.url, f"CREATE DATABASE {name}")
    await execute(
        url_on(spare, sharded), "CREATE SCHEMA game; CREATE TABLE game.events AS SELECT 'kept' AS log"
    )
    for arguments, cause in (
        ([f"{HOST}:{spare.port}"], "already has game logs"),
        ([f"localhost:{servers.citus[1].port}"], "name it as you did before"),
        ([f"localhost:{servers.citus[0].port}"], "are the same server"),
    ):
        result = await operator.run("shard", *arguments)
        assert (result.status, cause in result.err) == (2, True), result.err
    await execute(url_on(spare, sharded), "SELECT log FROM game.events")


async def test_games_go_on_if_the_command_is_cut_off_once_the_logs_are_copied(servers, guests, monkeypatch):
    async with steady_platform(
        servers, replicas=1, postgres_url=(url := await new_database(servers))
    ) as stack:
        match = await (await challenged(*(players := await guests(stack)))).finish()
        with monkeypatch.context() as patch, pytest.raises(StartError, match="division by zero"):
            patch.setattr(citus, "_IS_DISTRIBUTED", citus._IS_DISTRIBUTED + FAILS_AT_THE_OUTBOX)
            await distribute(url, servers.citus[1:3])
        assert await stack.sql("SELECT FROM pg_dist_shard WHERE logicalrelid = 'game.events'::regclass")
        async with stack.without("game"):
            pass
        assert (await players[0].game(match.game_id)).winner == "soldiers"
        assert (await (await challenged(*players)).finish()).winner == "soldiers"
        assert sum((await distribute(url, servers.citus[1:3])).values()) == SHARDS
