"""Tests that are generated from the service descriptors, so that a new method cannot escape them."""

import importlib
import pkgutil
import random

import pytest
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message_factory import GetMessageClass

import t3hex.v1
from t3hex.log.seals import PrivateKey
from t3hex.v1 import access_pb2
from t3hex_runtime.auth.callers import issue_token
from tests.support.calls import challenged, opened, outcome_of, player_id
from tests.support.sites import new_site

MODULES = [
    importlib.import_module(f"t3hex.v1.{m.name}")
    for m in pkgutil.iter_modules(t3hex.v1.__path__)
    if m.name.endswith("_pb2")
    and m.name != "batch_pb2"  # Each command has its own token: see test_batches.py.
]
METHODS = {
    f"{service.name.removesuffix('Service')}.{method.name}": method
    for module in MODULES
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
# Stated here a second time, so that opening a method to more callers takes two changes.
FOR_ANYONE = {
    "Account.SignInAsGuest", "Account.Register", "Account.SignIn", "Account.SignInWithOpenId", "Account.ChangePassword",
    "Account.RefreshTokens", "Account.SignOut", "Clock.GetServerTime", "Game.ListLogKeys", "Game.ListVariants",
    "Ledger.ReadLedgerFile", "Rating.ListStandings", "Account.GetSignInOptions", "Account.RecoverAccount",
}  # fmt: skip
PLAYERS_SERVICES = {
    "Account",
    "Bot",
    "Clock",
    "Game",
    "Ledger",
    "Matchmaker",
    "Rating",
    "Report",
    "Tournament",
}


def roles(name):
    return {
        access_pb2.Role.Name(role)[5:].lower()
        for role in METHODS[name].GetOptions().Extensions[access_pb2.allow]
    }


def owner(stack, name):
    service = name.partition(".")[0].removesuffix("Admin").removesuffix("Internal").lower()
    service = METHODS[name].GetOptions().Extensions[access_pb2.served_by] or service
    return stack.addresses(
        {"operations": "gateway", "ledger": "game", "report": "game"}.get(service, service)
    )[0]


async def first_answer(address, token, name, request):
    method = METHODS[name]
    requests = iter([] if request is None else [request])
    async with opened(address, token, name, requests if method.client_streaming else request) as started:
        return await (started.read() if method.server_streaming else started)


def empty_request(name):
    return GetMessageClass(METHODS[name].input_type)()


def test_every_method_states_who_may_call_it():
    assert len(METHODS) > 45
    for name in METHODS:
        assert roles(name), name
        assert ("anyone" in roles(name)) == (name in FOR_ANYONE), name
        assert name.partition(".")[0] in PLAYERS_SERVICES or roles(name).isdisjoint({"player", "anyone"}), (
            name
        )


async def test_promise_8_every_method_refuses_every_caller_that_it_does_not_name(stack, guests):
    [client] = await guests(stack, 1)
    me, key = await player_id(client), bytes.fromhex(stack.replicas["account"][0].env["T3HEX_TOKEN_KEYS"])
    callers = {
        "player": await client.access_token(),
        "site": (await new_site(stack)).key,
        **stack.secrets.credentials,
    }
    bad_tokens = {
        "TOKEN_MISSING": "",
        "TOKEN_EXPIRED": issue_token(PrivateKey(key), me, "a" * 16, -5),
        "TOKEN_INVALID": issue_token(PrivateKey(bytes(32)), me, "a" * 16, 600),
    }
    for name in METHODS.keys() - FOR_ANYONE:
        expected = [
            *bad_tokens.items(),
            *(("NOT_ALLOWED", callers[role]) for role in callers.keys() - roles(name)),
        ]
        for reason, token in expected:
            # No request is written to a stream: if one meets the refusal, gRPC reports an error of its own.
            found = await outcome_of(first_answer(owner(stack, name), token, name, None))
            # The gateway knows no player's key, so to it their tokens are simply not valid.
            assert found == reason or (name.startswith("Operations") and found == "TOKEN_INVALID"), (
                name,
                reason,
            )


async def test_promise_8_no_method_lets_another_player_change_a_game(stack, guests):
    one, other, stranger = await guests(stack, 3)
    match, token = await challenged(one, other), await stranger.access_token()
    for name in (name for name in METHODS if "player" in roles(name) and name != "Account.DeleteAccount"):
        request = empty_request(name)
        target = request.move if name == "Game.Play" else request
        for field, value in {"game_id": match.game_id, "ply": 1, "move": "a1"}.items():
            if field in target.DESCRIPTOR.fields_by_name:
                setattr(target, field, value)
        await outcome_of(first_answer(stack.address, token, name, request))
    assert len(await one.log(match.game)) == 1


def arbitrary(message, rng, words, depth=0):
    for field in message.DESCRIPTOR.fields:
        for _ in range(rng.choice([0, 1, 1, 1, 3 if field.is_repeated else 1])):
            if field.type == Field.TYPE_MESSAGE:
                child = getattr(message, field.name)
                arbitrary(child.add() if field.is_repeated else child, rng, words, depth + 1)
                continue
            value = rng.choice(
                {
                    Field.TYPE_STRING: [
                        *words.get(field.name, []) * 6,
                        "",
                        "\0",
                        "a" * 16,
                        "é" * 3000,
                        "'; --",
                        "-1",
                        "%s{}",
                        "\n",
                        "\U0010ffff",
                    ],
                    Field.TYPE_INT64: [0, 600, 600, -1, 2**63 - 1, -(2**63)],
                    Field.TYPE_BYTES: [
                        b"",
                        b"c3 d4",
                        b"(;GM[11]SZ[4];B[a1]",
                        b'{"hash": 1}',
                        rng.randbytes(300),
                    ],
                    Field.TYPE_BOOL: [False, True],
                    Field.TYPE_UINT32: [0, 1, 2**32 - 1],
                }.get(field.type, [0, 1, 1, 2, 6, 8, -1, 2**31 - 1, -(2**31)])
            )
            getattr(message, field.name).append(value) if field.is_repeated else setattr(
                message, field.name, value
            )
    return message


@pytest.mark.parametrize("name", [name for name in METHODS if roles(name) & {"player", "anyone", "site"}])
async def test_no_field_values_make_a_public_method_fail_with_internal_or_unknown(stack, guests, name):
    match, rng = await challenged(*await guests(stack)), random.Random(name)
    token = (await new_site(stack)).key if name.startswith("Site.") else await match.first.access_token()
    words = {
        "game_id": [match.game_id],
        "player_id": [await player_id(match.second), "zen-calm"],
        "path": ["checkpoint", "tile/7/x999/x999/x999/x999/999", "logs/000.p/1", "tile/entries/000.p/999"],
        "move": ["a1", "swap", "f6"],
        "variant": ["t3", "dice"],
        "request_id": [rng.randbytes(16).hex(), "\0" * 40],
        "name": [f"Fuzz{rng.randrange(10**6)}"],
        "page_token": ["OTk5OTk5OTk5OTk5OTk5OTk5IGFhYWFhYWFhYWFhYWFhYWE=", "===="],
        "refresh_token": [".".join(["a" * 16, "9" * 9, "0" * 32, "0" * 32])],
    }
    for _ in range(12 if "password" in METHODS[name].input_type.fields_by_name else 40):
        request = arbitrary(empty_request(name), rng, words)
        if name == "Game.WatchGame" and request.from_event_number == 2:
            continue  # It rightly waits for that event.
        if name == "Game.Play" and (
            request.WhichOneof("command") in ("stop_watch", "heartbeat")
            or request.watch.from_event_number == 2
        ):
            continue  # They have no answer.
        answer = await outcome_of(first_answer(stack.address, token, name, request))
        reason = (
            answer
            if isinstance(answer, str)
            else answer.answers[0].refused.reason
            if name == "Game.Play"
            else ""
        )
        assert reason not in ("SERVER_FAULT", "UNAVAILABLE"), request
