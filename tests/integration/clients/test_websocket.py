"""`Play` over a WebSocket."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from websockets.exceptions import InvalidStatus

from t3hex.log.seals import PrivateKey
from t3hex.v1 import game_pb2 as pb
from t3hex_runtime.auth.callers import issue_token
from tests.support.calls import challenged, once_leased, player_id
from tests.support.games import SOLDIERS_WIN
from tests.support.sockets import socket_to
from tests.support.stacks import eventually, steady_platform
from tests.support.web import post

POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013


@pytest.fixture
async def match(stack, guests):
    return await challenged(*await guests(stack))


@pytest.fixture
async def tab(stack):
    async with AsyncExitStack() as held:

        async def open_tab(client):
            return await held.enter_async_context(socket_to(stack.web_url, await client.access_token()))

        yield open_tab


def move(match, ply, cell=None):
    return {"gameId": match.game_id, "ply": ply, "move": cell or SOLDIERS_WIN[ply - 1]}


async def token_of(stack, client, seconds):
    key = PrivateKey(bytes.fromhex(stack.replicas["account"][0].env["T3HEX_TOKEN_KEYS"]))
    return issue_token(key, await player_id(client), "a" * 16, seconds)


async def test_a_whole_game_in_json_says_what_the_connect_api_says(stack, match, tab):
    sockets = [await tab(match.second), await tab(match.first)]
    await sockets[0].ask(1, watch={"gameId": match.game_id})
    for ply in range(1, 12):
        moved = (await sockets[ply % 2].ask(2, move=move(match, ply)))["moved"]
        assert (await sockets[0].answer(1))["update"]["game"] == moved["game"]
    assert await sockets[0].answer(1) == {"tag": 1, "watchEnded": {}}
    assert moved == await post(stack, await match.first.access_token(), "Game.MakeMove", move(match, 11))


async def test_each_frame_is_answered_in_kind(match, tab):
    socket = await tab(match.first)
    request = pb.PlayRequest(tag=1, move=pb.MakeMoveRequest(game_id=match.game_id, ply=1, move="a1"))
    await socket.connection.send(request.SerializeToString())
    [answer] = pb.PlayResponse.FromString(await socket.connection.recv()).answers
    assert (answer.tag, answer.moved.game.moves) == (1, ["a1"])
    assert (await socket.ask(2, move=move(match, 1)))["moved"]["game"]["moves"] == ["a1"]


async def test_a_message_may_come_in_fragments(match, tab):
    socket, text = await tab(match.first), json.dumps({"tag": 1, "move": move(match, 1)})
    await socket.connection.send([text[:10], text[10:20], text[20:]])
    assert "moved" in await socket.answer(1)


async def test_a_refusal_has_the_reason_and_code_of_grpc_and_the_socket_goes_on(match, tab):
    socket = await tab(match.second)
    refused = (await socket.ask(1, move=move(match, 1)))["refused"]
    assert (refused["reason"], refused["code"]) == ("NOT_YOUR_TURN", 9)
    assert (await socket.ask(2, watch={"gameId": "nonsense"}))["refused"]["reason"] == "BAD_ID"
    assert (await socket.ask(3))["refused"]["reason"] == "BAD_REQUEST"
    assert "resigned" in await socket.ask(4, resign={"gameId": match.game_id})


async def test_promise_3_a_watch_resumes_on_a_new_socket_with_no_gap_or_repeat(stack, match):
    numbers, token = [], await match.first.access_token()
    await match.finish()
    while len(numbers) < 13:
        async with socket_to(stack.web_url, token) as socket:
            answer = await socket.ask(1, watch={"gameId": match.game_id, "fromEventNumber": len(numbers) + 1})
        numbers += [event["number"] for event in answer["update"]["events"]]
    assert numbers == list(range(1, 14))


@pytest.mark.parametrize(
    ("frames", "reason"),
    [
        ([], "TOKEN_MISSING"),
        (['{"tag": 1, "heartbeat": {}}'], "TOKEN_MISSING"),
        ([b"\x08\x01"], "TOKEN_MISSING"),
        (['{"accessToken": "nonsense"}'], "TOKEN_INVALID"),
        (['{"accessToken": "\\n\\u00e9"}'], "TOKEN_INVALID"),
        (['{"accessToken": 7}'], "TOKEN_INVALID"),
        ([None, "not JSON"], "BAD_REQUEST"),
        ([None, '{"mvoe": {}}'], "BAD_REQUEST"),
        ([None, '{"tag": -1}'], "BAD_REQUEST"),
        ([None, '{"move": {"move": "\\ud800"}}'], "BAD_REQUEST"),
        ([None, "[" * 60_000], "BAD_REQUEST"),
        ([None, " " * 70_000], "MESSAGE_TOO_LARGE"),
        ([None, [" " * 40_000] * 2], "MESSAGE_TOO_LARGE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_frame_ends_the_socket_with_its_reason(stack, guests, frames, reason):
    [client] = await guests(stack, 1)
    async with socket_to(stack.web_url) as socket:
        for frame in frames:
            await (socket.connection.send(frame) if frame else socket.sign_in(await client.access_token()))
        assert await socket.end() == (reason, POLICY_VIOLATION)


async def test_a_token_that_is_renewed_keeps_the_socket_and_one_that_is_not_ends_it(stack, match):
    brief = await token_of(stack, match.first, 5)
    async with socket_to(stack.web_url, brief) as renewed, socket_to(stack.web_url, brief) as lapsing:
        await renewed.sign_in(await match.first.access_token())

        async def has_expired():
            await lapsing.send(1, watch={"gameId": "a" * 16})
            await asyncio.sleep(0.2)
            return (await lapsing.answer())["refused"]["reason"] == "TOKEN_EXPIRED"

        await eventually(has_expired)
        assert "moved" in await renewed.ask(1, move=move(match, 1))


async def test_a_socket_cannot_change_its_player(match, tab):
    socket = await tab(match.first)
    await socket.ask(1, watch={"gameId": match.game_id})
    await socket.sign_in(await match.second.access_token())
    assert await socket.end() == ("NOT_ALLOWED", POLICY_VIOLATION)


async def test_signing_out_ends_the_socket(match, tab):
    socket = await tab(match.first)
    await socket.ask(1, watch={"gameId": match.game_id})
    await match.first.sign_out(force=True)
    assert await socket.end() == ("SIGNED_OUT", POLICY_VIOLATION)


async def test_two_seeks_meet_and_a_rematch_is_offered_and_played_on_the_same_sockets(stack, guests, tab):
    clients = await guests(stack)
    one, other = sockets = [await tab(client) for client in clients]

    async def matched(tag):
        async def game_of(socket):
            while "matched" not in (answer := await socket.answer(tag)):
                assert "waiting" in answer
            assert "watchEnded" in await socket.answer(tag)
            return answer["matched"]["gameId"]

        [game_id] = set(await asyncio.gather(*map(game_of, sockets)))
        return game_id

    for socket in sockets:
        await socket.send(1, seek={"setups": [{"size": 8, "bank": "1800s"}]})
    game_id = await matched(1)
    await one.ask(2, resign={"gameId": game_id})
    assert (await one.ask(3, watchRematchOffer={"gameId": game_id}))["rematchOffer"] == {"playerId": ""}
    await other.send(4, rematch={"gameId": game_id})
    rematching = asyncio.create_task(matched_after_offer(one, game_id, await player_id(clients[1])))
    while "matched" not in (answer := await other.answer(4)):
        pass
    assert await rematching == answer["matched"]["gameId"] != game_id


async def matched_after_offer(socket, game_id, asker_id):
    assert (await socket.answer(3))["rematchOffer"] == {"playerId": asker_id}
    await socket.send(4, rematch={"gameId": game_id})
    while "matched" not in (answer := await socket.answer(4)):
        pass
    return answer["matched"]["gameId"]


async def test_a_challenge_is_accepted_and_a_subscriber_sees_it_come_and_go(stack, guests, tab):
    host, guest, onlooker = await guests(stack, 3)
    hosting, looking = await tab(host), await tab(onlooker)
    code = (await hosting.ask(1, challenge={}))["waiting"]["code"]
    matched = asyncio.create_task(hosting.answer(1))
    await looking.send(1, subscribe={"challengeCode": code})
    while (current := (await looking.answer(1))["current"])["playerId"] != await player_id(host):
        pass
    assert current["@type"].endswith("GetChallengeResponse")
    game = await once_leased(lambda: guest.accept(code))
    assert (await matched)["matched"]["gameId"] == game.game_id
    assert (await looking.answer(1))["current"]["playerId"] == ""


@pytest.mark.parametrize("leaving", ["stops it", "closes", "falls silent"])
async def test_promise_7_a_challenge_ends_with_its_caller(stack, guests, tab, leaving):
    [host] = await guests(stack, 1)
    socket = await tab(host)
    seek_id = (await socket.ask(1, challenge={}))["waiting"]["seekId"]
    if leaving == "stops it":
        assert "watchEnded" in await socket.ask(1, stopWatch={})
    elif leaving == "closes":
        await socket.connection.close()
    else:  # Its library still answers pings, as a proxy would.
        assert await socket.end() == ("UNAVAILABLE", TRY_AGAIN_LATER)
    lapsed = "SELECT 1 FROM matchmaker.seeks WHERE seek_id = $1 AND seen_time IS NULL"
    await eventually(lambda: stack.sql(lapsed, seek_id))


async def test_a_client_that_sends_no_heartbeats_is_kept_while_it_answers_pings(match, tab):
    quiet, beating = await tab(match.first), await tab(match.first)
    await beating.send(0, heartbeat={})
    for _ in range(3):
        assert json.loads(await beating.connection.recv()) == {"answers": [{"tag": 0, "heartbeat": {}}]}
        await beating.send(0, heartbeat={})
    assert "moved" in await quiet.ask(1, move=move(match, 1))


@pytest.fixture(scope="module")
async def strict(servers):
    settings = {"web_origins": "https://hex.example", "streams_per_player": 2, "calls_per_second": 20}
    async with steady_platform(servers, replicas=1, **settings) as stack:
        yield stack


@pytest.mark.parametrize("origin", [None, "https://hex.example", "own", "https://other.example", "null"])
async def test_only_the_pages_own_origin_and_the_listed_ones_may_connect(strict, origin):
    try:
        async with socket_to(strict.web_url, origin=strict.web_url if origin == "own" else origin):
            status = 101
    except InvalidStatus as error:
        status = error.response.status_code
    assert status == (403 if origin in ("https://other.example", "null") else 101)


async def test_sockets_count_among_a_players_streams_and_their_commands_among_its_calls(strict, guests):
    [client] = await guests(strict, 1)
    token, missing = await client.access_token(), {"gameId": "a" * 16}
    async with socket_to(strict.web_url, token) as one, socket_to(strict.web_url, token) as two:
        for socket in (one, two):
            await socket.ask(1, resign=missing)
        async with socket_to(strict.web_url, token) as three:
            assert await three.end() == ("TOO_MANY_STREAMS", POLICY_VIOLATION)
        for tag in range(100):
            await one.send(tag + 1, resign=missing)
        reasons = {(await one.answer())["refused"]["reason"] for _ in range(100)}
    assert reasons == {"GAME_NOT_FOUND", "RATE_LIMITED"}


async def test_a_gateway_that_stops_tells_its_sockets_to_connect_again(strict, guests):
    [client], [gateway] = await guests(strict, 1), strict.replicas["gateway"]
    async with socket_to(strict.web_url, await client.access_token()) as socket:
        await socket.ask(1, resign={"gameId": "a" * 16})
        await gateway.stop()
        assert await socket.end() == ("UNAVAILABLE", TRY_AGAIN_LATER)
    await gateway.start_serving()
