"""Bad input and missing rights: each has its own status, reason and sentence, and writes nothing."""

import base64
import time
from uuid import uuid4

import jwt
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from t3hex.client.rpc.transport import open_channel
from t3hex.log.seals import PrivateKey
from t3hex.setups import asked_setup
from t3hex.v1.game_pb2 import PlayRequest, ResignRequest
from t3hex_runtime.auth.callers import issue_token
from tests.support.calls import call, challenged, opened, player_id, refused
from tests.support.stacks import eventually

UNKNOWN = "a" * 16


@pytest.fixture
async def match(stack, guests):
    match = await challenged(*await guests(stack))
    await match.play("a1", "b1")
    yield match
    assert len(await match.first.log(match.game)) == 3
    assert len([game async for game in match.first.games()]) == 1


async def test_each_bad_request_is_refused_with_its_reason(stack, match):
    game = match.game_id
    cases = [
        ("BAD_MOVE", "Game.MakeMove", {"game_id": game, "ply": 3, "move": "\0\x1b[2J" * 999}),
        ("BAD_MOVE", "Game.MakeMove", {"game_id": game, "ply": 3, "move": "g7"}),
        ("CELL_OCCUPIED", "Game.MakeMove", {"game_id": game, "ply": 3, "move": "b1"}),
        ("SWAP_NOT_ALLOWED", "Game.MakeMove", {"game_id": game, "ply": 3, "move": "swap"}),
        ("BAD_REQUEST", "Game.MakeMove", {"game_id": game, "move": "c3"}),
        ("MESSAGE_TOO_LARGE", "Game.MakeMove", {"game_id": game, "ply": 3, "move": "c3" + " " * 70_000}),
        ("MESSAGE_TOO_LARGE", "Game.MakeMove", {"game_id": game, "ply": 3, "move": " " * 20_000_000}),
        ("BOARD_NOT_OFFERED", "Game.StartZenGame", {"level": 1, "setup": asked_setup("t3", 5, None)}),
        ("BOARD_NOT_OFFERED", "Game.StartZenGame", {"level": 1, "setup": asked_setup("chess", None, None)}),
        ("BANK_NOT_OFFERED", "Game.StartZenGame", {"level": 1, "setup": asked_setup("t3", 4, 10)}),
        ("BAD_REQUEST", "Game.StartZenGame", {}),
        ("BAD_REQUEST", "Game.StartZenGame", {"level": 1, "side": 7}),
        ("BAD_REQUEST", "Game.StartZenGame", {"level": 1, "request_id": "x" * 129}),
        ("BOARD_NOT_OFFERED", "Matchmaker.Seek", {"setups": [asked_setup("t3", 4, None)]}),
        ("BANK_NOT_OFFERED", "Matchmaker.Seek", {"setups": [asked_setup("t3", 6, 5)]}),
        ("BOARD_NOT_OFFERED", "Matchmaker.Challenge", {"setup": asked_setup("t3", 20, 5)}),
        ("BANK_NOT_OFFERED", "Matchmaker.Challenge", {"setup": asked_setup("t3", 6, 121)}),
        ("MOVE_LIMIT_NOT_OFFERED", "Matchmaker.Challenge", {"setup": asked_setup("t3", 6, 5, 0)}),
        ("BAD_REQUEST", "Matchmaker.Seek", {}),
        ("CHALLENGE_NOT_FOUND", "Matchmaker.AcceptChallenge", {"code": "\0"}),
        ("BAD_PAGE_TOKEN", "Game.ListGames", {"page_token": "é"}),
        ("BAD_PAGE_TOKEN", "Rating.ListStandings", {"size": 6, "page_token": base64.b64encode(b"9" * 40)}),
        ("BAD_REQUEST", "Game.ListLiveGames", {"page_size": -1}),
        ("BAD_ID", "Game.ListGames", {"player_id": "' OR 1=1"}),
        ("BAD_ID", "Rating.GetRatings", {"player_id": "\0"}),
        ("BAD_ID", "Matchmaker.CancelSeek", {}),
    ]
    for method in (
        "Game.GetGame",
        "Game.Resign",
        "Game.WatchGame",
        "Game.ReadLog",
        "Clock.GetClock",
        "Matchmaker.Rematch",
    ):
        cases += [
            ("GAME_NOT_FOUND", method, {"game_id": UNKNOWN}),
            ("BAD_ID", method, {"game_id": UNKNOWN + "\n"}),
        ]
    token = await match.first.access_token()
    for reason, method, fields in cases:
        with refused(reason, r"^[ -~×…é]{10,200}\.$"):
            await call(stack.address, token, method, **fields)


async def test_bytes_that_are_no_request_are_refused_on_a_call_and_on_a_stream(stack, match):
    token = await match.first.access_token()
    with refused("BAD_REQUEST", "not a valid MakeMoveRequest"):
        await call(stack.address, token, "Game.MakeMove", b"\xff\xff\xff")
    with refused("MESSAGE_TOO_LARGE"):
        await call(stack.address, token, "Game.Play", iter([bytes(100_000)]))


@pytest.mark.parametrize("service", ["gateway", "game"])
async def test_promise_8_a_missing_expired_or_forged_token_is_refused_by_the_service_itself(
    stack, match, service
):
    me, real = await player_id(match.first), await match.first.access_token()
    key = PrivateKey(bytes.fromhex(stack.replicas["account"][0].env["T3HEX_TOKEN_KEYS"]))
    claims, header = jwt.decode(real, options={"verify_signature": False}), {"kid": key.public.key_id}
    tokens = [
        ("TOKEN_MISSING", ""),
        ("TOKEN_EXPIRED", issue_token(key, me, claims["sid"], -5)),
        ("TOKEN_INVALID", "nonsense"),
        ("TOKEN_INVALID", jwt.encode(claims, PrivateKey(bytes(32)).ed25519, "EdDSA", header)),
        ("TOKEN_INVALID", jwt.encode(claims, None, "none", header)),
        ("TOKEN_INVALID", jwt.encode(claims, key.public.raw, "HS256", header)),
        ("NOT_ALLOWED", stack.secrets.credentials["operator"]),
    ]
    for reason, token in tokens:
        with refused(reason):
            await call(
                stack.addresses(service)[0], token, "Game.MakeMove", game_id=match.game_id, ply=3, move="c3"
            )


async def test_promise_8_an_internal_call_needs_its_own_services_credential_and_is_not_routed(stack, match):
    credentials = stack.secrets.credentials
    for token in (await match.first.access_token(), credentials["operator"], credentials["rating"]):
        with refused("NOT_ALLOWED"):
            await call(stack.addresses("game")[0], token, "GameInternal.StartMatch")
    for name in ("GameInternal.StartMatch", "Batch.Exchange"):
        async with opened(stack.address, credentials["matchmaker"], name) as internal:
            assert (await internal.code()).name == "UNIMPLEMENTED"


async def test_promise_8_logs_hold_no_password_token_or_key(stack, guests):
    [client] = await guests(stack, 1)
    await client.register("Quiet_one", "a password to find")
    with refused("WRONG_NAME_OR_PASSWORD"):
        await client.sign_in("Quiet_one", "another password to find")
    game, account = (stack.replicas[name][0].env for name in ("game", "account"))
    secrets = [
        game["T3HEX_SEAL_KEYS"],
        game["T3HEX_DICE_KEYS"],
        account["T3HEX_TOKEN_KEYS"],
        *stack.secrets.credentials.values(),
    ]
    text = stack.log_text()
    assert "serving" in text
    assert [
        item for item in (*secrets, "password to find", await client.access_token(), "eyJ") if item in text
    ] == []


async def test_the_gateway_offers_health_and_reflection_for_all_but_the_internal_service(stack):
    async with open_channel(stack.address) as channel:

        async def reflect(**question):
            request = reflection_pb2.ServerReflectionRequest(**question)
            return (
                await reflection_pb2_grpc.ServerReflectionStub(channel)
                .ServerReflectionInfo(iter([request]))
                .read()
            )

        listed = (await reflect(list_services="")).list_services_response.service
        ours = {service.name for service in listed if service.name.startswith("t3hex")}
        assert {
            f"t3hex.v1.{name}Service" for name in ("Account", "Clock", "Game", "Matchmaker", "Rating")
        } <= ours
        assert not any("Internal" in name for name in ours)
        for symbol in (*ours, "t3hex.v1.GameService.MakeMove", "google.rpc.ErrorInfo"):
            assert (await reflect(file_containing_symbol=symbol)).HasField("file_descriptor_response")
        for name in ours:
            health = await health_pb2_grpc.HealthStub(channel).Check(
                health_pb2.HealthCheckRequest(service=name)
            )
            assert health.status == health.SERVING


async def test_promise_8_not_even_a_debug_log_holds_a_password_or_a_token(stack):
    replica, password = stack.replicas["account"][0], "a password to find"
    name = f"Ada_{uuid4().hex[:8]}"
    try:
        async with stack.without("account", only=0):
            replica.env["T3HEX_LOG_LEVEL"] = "debug"
        first = (await call(replica.address, "", "Account.Register", name=name, password=password)).tokens
        second = (
            await call(replica.address, "", "Account.RefreshTokens", refresh_token=first.refresh_token)
        ).tokens
        await call(replica.address, second.access_token, "Account.GetPlayer")
        with refused("NOT_ALLOWED"):
            await call(replica.address, second.access_token, "AccountInternal.GetAccessRules")
    finally:
        async with stack.without("account", only=0):
            del replica.env["T3HEX_LOG_LEVEL"]
    text = stack.log_text()
    assert '"method": "RefreshTokens"' in text
    secrets = password, first.refresh_token, second.refresh_token, first.access_token, second.access_token
    assert [item for item in (*secrets, stack.postgres_url) if item in text] == []


async def test_promise_8_an_open_stream_takes_no_command_once_its_token_has_expired(stack, match):
    key = PrivateKey(bytes.fromhex(stack.replicas["account"][0].env["T3HEX_TOKEN_KEYS"]))
    token = issue_token(key, await player_id(match.first), "a" * 16, 2)
    with refused("TOKEN_EXPIRED"):
        async with opened(stack.addresses("game")[0], token, "Game.Play") as stream:
            await stream.write(PlayRequest())
            await stream.read()
            await eventually(
                lambda: time.time() > jwt.decode(token, options={"verify_signature": False})["exp"]
            )
            await stream.write(PlayRequest(resign=ResignRequest(game_id=match.game_id)))
            await stream.read()
