"""Packed logs, the lists that follow the logs, and the work that replicas share instead of repeating."""

import asyncio
from contextlib import closing
from random import Random
from uuid import uuid4

import asyncpg
import pytest

from t3hex.client.rpc.transport import open_channel
from t3hex.ids import derive_id
from t3hex.log.entries import NO_HASH
from t3hex.log.game_log import Step
from t3hex_game.storage.shards import Shards, hashtext
from t3hex_game.storage.store import Append, Store
from t3hex_matchmaker.seeks import Seek
from t3hex_matchmaker.store import Store as Seeks
from t3hex_runtime.messaging.catching_up import games_in_play, once
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.postgres.migrations import migrate
from t3hex_runtime.rpc.peers import Peer
from tests.support.calls import challenged, last_of, paired, player_id
from tests.support.games import GAME_ID, LocalGame, random_game
from tests.support.ledgers import seal_key_of, until_entered
from tests.support.stacks import eventually, new_database

FALSE_PACK = f"INSERT INTO game.events VALUES ('{GAME_ID}', 0, '', sha256(''), '', '')"


@pytest.fixture
async def database(servers):
    with closing(await Database.open(await new_database(servers), 3, "test")) as database:
        await migrate(database, "game")
        yield database


def whole(game):
    return Append(Step(game.log.game_id, 1, tuple(game.log.entries), game.state), NO_HASH)


async def numbers_in(database):
    return await database.value("SELECT array(SELECT number FROM game.events ORDER BY number)")


async def test_a_packed_log_reads_as_it_did_from_any_event_on(database):
    store = Store(database, Shards())
    games = {
        game.log.game_id: game for game in (random_game(n, game_id=derive_id(str(n))) for n in range(12))
    }
    await store.append(list(map(whole, games.values())))
    for _ in range(2):
        await store.pack(games)
    assert len(await numbers_in(database)) == 2 * len(games)
    for known in range(70):
        tails = await store.tails(dict.fromkeys(games, known))
        assert tails == {game_id: game.log.entries[known:] for game_id, game in games.items()}
    assert await store.ends(games) == {
        game_id: (game.log.entries[0], game.log.entries[-1]) for game_id, game in games.items()
    }


async def test_no_step_of_a_packed_log_can_be_stored_again_and_no_row_of_it_changed(database):
    store, game = Store(database, Shards()), LocalGame().play_out(Random(1))
    await store.append([whole(game)])
    await store.pack([GAME_ID])
    for step, previous in zip(game.log.steps, [None, *game.log.steps], strict=False):
        assert not await store.append([Append(step, previous.entries[-1].hash if previous else NO_HASH)])
    for change in ("DELETE FROM game.events", "UPDATE game.events SET event = ''"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
            await database.rows(f"{change} WHERE number = 0")
    assert await numbers_in(database) == [0, game.log.last_number]


@pytest.mark.parametrize("packed", [False, True])
async def test_no_trigger_and_no_false_pack_can_delete_an_event(database, packed):
    store = Store(database, Shards())
    await store.append([whole(LocalGame().play_out(Random(1)))])
    await store.pack([GAME_ID] * packed)
    before = await numbers_in(database)
    for statement in (
        "CREATE TABLE bait ()",
        "CREATE FUNCTION wipe() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM game.events; RETURN NULL; END'",
        "CREATE TRIGGER wipe AFTER INSERT ON bait EXECUTE FUNCTION wipe()",
    ):
        await database.rows(statement)
    for attempt in ["INSERT INTO bait DEFAULT VALUES", FALSE_PACK][: 2 - packed]:
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
            await database.rows(attempt)
    assert await numbers_in(database) == before


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM game.events WHERE key_id <> ''",
        "DELETE FROM game.events WHERE number = 3",
        "UPDATE game.events SET event = 'junk' WHERE number = 3",
        "UPDATE game.events SET hash = sha256(hash) WHERE number = 3",
        "UPDATE game.events SET signature = 'x' WHERE number = 3",
        "UPDATE game.events SET number = 0 WHERE number = 1",
    ],
)
async def test_a_log_in_play_or_a_damaged_one_is_not_packed(database, damage):
    store = Store(database, Shards())
    await store.append([whole(LocalGame().play_out(Random(1)))])
    await database.rows("ALTER TABLE game.events DISABLE TRIGGER append_only")
    await database.rows(damage)
    before = await database.rows("SELECT * FROM game.events ORDER BY number")
    await store.pack([GAME_ID])
    assert await database.rows("SELECT * FROM game.events ORDER BY number") == before


async def test_a_game_is_packed_once_it_is_old_and_is_then_served_as_before(cramped, guests):
    match = await paired(*await guests(cramped))
    await match.finish()
    await until_entered(cramped)
    exported = (await match.first.export_log(match.game_id)).splitlines()[:-1]
    rows = "SELECT FROM game.events WHERE game_id = $1 HAVING count(*) = 2"
    await eventually(lambda: cramped.sql(rows, match.game_id))
    assert (await match.first.export_log(match.game_id)).splitlines()[:-1] == exported
    for _ in range(2):  # These push it out of the cache.
        await (await challenged(match.first, match.second)).finish()
    assert (await last_of(match.second.follow(match.game_id, from_event=5))).moves == match.game.moves


async def test_a_start_that_is_listed_late_does_not_reopen_a_game(database):
    lists, game = Store(database, Shards()).lists, LocalGame().play_out(Random(1))
    for step in (game.log.last_step, game.log.steps[0]):
        await lists.add([step])
    assert await lists.are_over([GAME_ID]) == {GAME_ID: True}


async def test_a_game_whose_writer_died_before_listing_it_is_listed_from_the_outbox(stack, guests):
    players = await guests(stack)
    ids = tuple([await player_id(client) for client in players])
    game = LocalGame(game_id=derive_id(uuid4().hex), players=ids, now=await stack.now()).play("a1", after=0)
    with closing(await Database.open(stack.postgres_url, 1, "a writer that dies")) as database:
        store = Store(database, Shards())
        store.lists.add = lambda _: asyncio.sleep(0)
        await store.append([whole(game)])  # As a restore does, so its last step is no start.

    async def listed():
        return [each.game_id async for each in players[0].games()] == [game.log.game_id]

    await eventually(listed)
    await eventually(lambda: stack.sql("SELECT FROM game.ledger WHERE subject = $1", game.log.game_id))
    await players[0].resign(game.log.game_id)


async def test_a_finished_game_that_is_not_yet_queued_for_the_ledger_is_exported_with_its_proof(
    stack, guests
):
    game = LocalGame(game_id=derive_id(uuid4().hex), key=seal_key_of(stack)).play_out(Random(1))
    with closing(await Database.open(stack.postgres_url, 1, "a slow writer")) as database:
        store = Store(database, Shards())
        store.lists.add = lambda _: asyncio.sleep(0)
        await store.append([whole(game)])
    [client] = await guests(stack, 1)
    assert '"checkpoint"' in (await client.export_log(game.log.game_id)).splitlines()[-1]


async def test_a_game_is_placed_by_the_hash_that_postgresql_gives_it(database):
    texts = [derive_id(str(length)) * 2 for length in range(40)]
    texts = [text[:length] for length, text in enumerate(texts)] + ["é" * 7]
    query = "SELECT array(SELECT hashtext(text) FROM unnest($1::text[]) AS text)"
    assert await database.value(query, texts) == list(map(hashtext, texts))


async def test_a_heartbeat_does_not_wait_for_another_replicas_unless_it_has_an_outage_to_record(database):
    heartbeat = "SELECT all_proven_ms FROM game.heartbeat(0, $1, $2, $3, 0, 100000, 500000)"
    now = await database.value("SELECT (date_part('epoch', now()) * 1000)::bigint")
    await database.rows(heartbeat, "one", now, False)
    async with database.transaction() as slow:
        assert await slow.fetchval(heartbeat, "one", now + 2, False) == now + 2
        assert await database.value(heartbeat, "other", now + 1, False) == now
        async with database.transaction() as failed:
            await failed.execute("SET LOCAL lock_timeout = '10ms'")
            with pytest.raises(asyncpg.LockNotAvailableError):
                await failed.execute(heartbeat, "other", now + 1, True)


async def test_each_pool_is_paired_by_one_replica_until_it_lets_go_or_falls_silent(database):
    await migrate(database, "matchmaker")
    seeks = Seeks(database)
    assert await seeks.hold_pools("one", ["six", "eight"]) == ["eight", "six"]
    assert await seeks.hold_pools("other", ["six", "dice"]) == ["dice"]
    assert await seeks.hold_pools("one", ["eight"]) == ["eight"]
    await database.rows("UPDATE matchmaker.pairers SET seen_time = seen_time - interval '2 seconds'")
    assert await seeks.hold_pools("other", ["six", "eight"]) == ["eight", "six"]

    await seeks.open(Seek("a", "a", ["dice", "six"], [1000, 1006]))
    await seeks.open(Seek("b", "b", ["dice"], [1000]))
    await database.rows("UPDATE matchmaker.seeks SET seen_time = now() + interval '1 hour'")
    assert [seek[:4] for seek in await seeks.pairable(["six"])] == [("a", "a", ["six"], [1006])]


async def test_a_catch_up_lists_only_its_own_partitions_games(cramped, guests):
    [client] = await guests(cramped, 1)
    game_ids = {(await client.play_zen("calm", side="soldiers")).game_id for _ in range(12)}
    async with open_channel(cramped.addresses("game")[0]) as channel:
        game = Peer("game", channel, cramped.secrets.credentials["clock"])
        for partition in cramped.bus.partitions:
            pages = games_in_play(game, partition, await player_id(client))
            listed = {each.game_id async for page in pages for each in page}
            assert listed == {each for each in game_ids if cramped.bus.partition_of(each) == partition}


async def test_replicas_that_ask_during_a_catch_up_share_the_next_one(stack):
    name, partition, runs, finish = uuid4().hex, stack.bus.partitions[0], [], asyncio.Event()

    async def job():
        runs.append(name)
        while not finish.is_set():
            yield await asyncio.sleep(0.02)

    async def all_asked():
        return await stack.bus.redis.hget(partition.key(name), "asked") == b"7"

    first = asyncio.create_task(once(stack.bus, partition, name, job()))
    await eventually(lambda: runs)
    others = asyncio.gather(*(once(stack.bus, partition, name, job()) for _ in range(5)))
    await eventually(all_asked)
    finish.set()
    await asyncio.gather(first, others)
    assert len(runs) == 2
