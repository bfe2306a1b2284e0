"""The public API by the Connect protocol, and the files of the page."""

import asyncio
import json
import re
import socket
from contextlib import closing
from subprocess import PIPE
from urllib.parse import urlsplit

import pytest

from t3hex import Reason
from t3hex.v1 import clock_pb2
from t3hex_cli.launcher.ports import free_port
from t3hex_gateway.wiring import Settings
from t3hex_runtime.errors import StartError
from t3hex_runtime.settings import read_settings
from tests.integration.access.test_every_method import METHODS, roles
from tests.support.calls import challenged, outcome_of, paired, player_id, refused
from tests.support.games import REPOSITORY
from tests.support.stacks import eventually, platform
from tests.support.web import fetch, method_url, post, stream

JSON = {"content-type": "application/json"}


async def first_answer(stack, token, name):
    if not METHODS[name].server_streaming:
        return await post(stack, token, name)
    async with stream(stack, token, name, {}) as messages:
        return await anext(messages)


async def test_the_walk_through_in_the_docs_plays_a_game_with_curl(stack, tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", (REPOSITORY / "docs/browser.md").read_text(), re.DOTALL))
    shell = await asyncio.create_subprocess_exec(
        "bash", "-euc", script.replace("http://127.0.0.1:8733", stack.web_url), cwd=tmp_path, stdout=PIPE
    )
    out = (await shell.communicate())[0].decode(errors="replace")
    assert (shell.returncode, "END_REASON_CHAIN" in out) == (0, True), out
    assert '"reason": "GAME_OVER"' in out
    assert '"moves":[]\n"moves":["b2"]\n' in out
    assert (tmp_path / "game.sgf").read_text().startswith("(;")


async def test_every_public_method_is_served_with_its_token_check_and_no_other_method_is(stack):
    for name in METHODS:
        if "anyone" in roles(name):
            found = await outcome_of(first_answer(stack, "", name))
            assert found not in ("TOKEN_MISSING", "SERVER_FAULT", "UNAVAILABLE"), name
        elif {"player", "site"} & set(roles(name)):
            assert await outcome_of(first_answer(stack, "", name)) == "TOKEN_MISSING", name
        else:
            operator = {"authorization": f"Bearer {stack.secrets.credentials['operator']}"}
            assert (await fetch(method_url(stack, name), b"{}", JSON | operator)).status == 404, name


async def test_a_watch_sends_each_move_as_it_is_made_and_ends_with_the_game(stack, guests):
    match = await challenged(*await guests(stack))
    token = await match.second.access_token()
    async with stream(stack, token, "Game.WatchGame", {"gameId": match.game_id}) as updates:
        assert (await anext(updates))["update"]["game"]["swapCell"] == ""
        await match.play("c2")
        assert (await anext(updates))["update"]["game"]["swapCell"] == "b3"
        await post(stack, token, "Game.MakeMove", {"gameId": match.game_id, "ply": 2, "move": "swap"})
        await match.first.resign(match.game)
        swapped, ended = [each["update"]["game"] async for each in updates]
    assert (swapped["leftRight"]["cells"], swapped["swapCell"]) == (["b3"], "")
    assert ended["outcome"]["reason"] == "END_REASON_RESIGN"


async def test_play_carries_out_the_commands_in_its_body(stack, guests):
    match = await challenged(*await guests(stack))
    token, move = await match.first.access_token(), {"gameId": match.game_id, "ply": 1, "move": "a1"}
    commands = {"tag": 1, "move": move}, {"tag": 2, "move": move | {"ply": 2}}
    async with stream(stack, token, "Game.Play", *commands) as answers:
        moved, turned_down = [answer async for each in answers for answer in each["answers"]]
    assert (moved["moved"]["game"]["moves"], turned_down["refused"]["reason"]) == (["a1"], "NOT_YOUR_TURN")
    with refused(Reason.BAD_REQUEST, "PlayRequest"):
        async with stream(stack, token, "Game.Play", b"{nonsense") as answers:
            await anext(answers)


async def test_promise_7_a_seek_ends_when_its_browser_hangs_up(stack, guests):
    [client] = await guests(stack, 1)
    token, setup = await client.access_token(), {"variant": "dice", "size": 7, "bank": "3600s"}

    async def waiting(count):
        pools = (await post(stack, token, "Matchmaker.ListPools"))["pools"]
        return [pool["seekCount"] for pool in pools if pool["setup"] == setup] == [count]

    async with stream(stack, token, "Matchmaker.Seek", {"setups": [setup]}) as statuses:
        assert "waiting" in (await anext(statuses))["status"]
        await eventually(lambda: waiting(1))
    await eventually(lambda: waiting(0))


@pytest.mark.parametrize(
    ("body", "reason", "saying"),
    [
        (b"", Reason.BAD_REQUEST, "must be a JSON object"),
        (b"[]", Reason.BAD_REQUEST, "must be a JSON object"),
        (b'{"gameId": ', Reason.BAD_REQUEST, "not a valid MakeMoveRequest"),
        (b'{"gameId": "\xff"}', Reason.BAD_REQUEST, "not a valid MakeMoveRequest"),
        (b'{"\\ud800": 1}', Reason.BAD_REQUEST, "not a valid MakeMoveRequest"),
        (b'{"move":' + b"[" * 30_000, Reason.BAD_REQUEST, "not a valid MakeMoveRequest"),
        ({"cell": "a1"}, Reason.BAD_REQUEST, 'no field named "cell"'),
        ({"ply": "first"}, Reason.BAD_REQUEST, "ply"),
        ({"move": "a" * 70_000}, Reason.MESSAGE_TOO_LARGE, "the limit is 65,536"),
        ({"game_id": "a" * 16, "ply": 1}, Reason.GAME_NOT_FOUND, "There is no game"),
    ],
    ids=range(10),
)
async def test_a_bad_request_is_refused_with_its_reason_and_its_cause(stack, guests, body, reason, saying):
    [client] = await guests(stack, 1)
    with refused(reason, saying) as caught:
        await post(stack, await client.access_token(), "Game.MakeMove", body)
    assert caught.value.status == reason.status


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
async def test_a_header_that_is_not_ascii_spoils_a_token_and_nothing_else(stack, encoding):
    odd = "é".encode(encoding).decode("latin-1")
    with refused(Reason.TOKEN_INVALID):
        await post(stack, odd, "Game.GetGame")
    headers = dict.fromkeys(("cookie", "user-agent", "traceparent", "x-forwarded-for"), odd)
    assert "time" in await post(stack, "", "Clock.GetServerTime", headers=headers)


@pytest.mark.parametrize(
    ("name", "body", "headers", "status", "saying"),
    [
        ("Game.Move", b"{}", JSON, 404, "no public method"),
        ("Game.GetGame", None, {}, 405, "with POST"),
        ("Game.GetGame", b"{}", {}, 415, "application/json"),
        ("Game.WatchGame", b"{}", JSON, 415, "application/connect+json"),
    ],
)
async def test_a_slip_with_curl_is_explained(stack, name, body, headers, status, saying):
    answer = await fetch(method_url(stack, name), body, headers)
    assert (answer.status, saying in json.loads(answer.body)["message"]) == (status, True)


async def test_a_grpc_client_on_the_web_port_and_a_huge_request_are_turned_away(stack):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(stack.web_url).port)
    with closing(writer):
        writer.write(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        assert b" 400 " in await reader.readline()
    answer = await fetch(method_url(stack, "Game.GetGame"), b" " * (2**20 + 1), JSON)
    assert json.loads(answer.body)["code"] == "resource_exhausted"


async def test_a_client_may_send_binary_messages(stack):
    answer = await fetch(method_url(stack, "Clock.GetServerTime"), b"", {"content-type": "application/proto"})
    assert clock_pb2.GetServerTimeResponse.FromString(answer.body).time.seconds > 0


async def test_what_is_on_offer_is_rule_8(stack):
    offered = {}
    for variant in (await post(stack, "", "Game.ListVariants"))["variants"]:
        for offer in variant["offers"]:
            for against in ("Person", "Zen"):
                if offer[f"against{against}"]:
                    key = variant["variant"], offer["setup"]["size"], against, offer["guardedCell"]
                    offered.setdefault(key, []).append(offer["setup"].get("bank"))
    banks = ["600s", "900s", "1800s", "3600s"]
    assert offered == {
        ("t3", 4, "Zen", ""): [None],
        ("t3", 6, "Person", ""): banks,
        ("t3", 6, "Zen", ""): [None, *banks],
        ("t3", 8, "Person", ""): banks,
        ("t3", 8, "Zen", ""): banks,
        ("dice", 7, "Person", "d4"): banks,
        ("dice", 7, "Zen", "d4"): [None, *banks],
    }


async def test_a_rated_game_can_be_exported_and_says_what_it_did_to_both_ratings(stack, guests, shell):
    clients = await guests(stack)
    match = await paired(*clients)
    await match.finish()
    await (await paired(*clients)).finish()
    token, game = await match.first.access_token(), {"gameId": match.game_id}
    await match.first.rating_change(await match.first.game(match.game_id))
    changes = (await post(stack, token, "Rating.GetGameRatings", game))["changes"]
    assert [(each["playerId"], each["change"], each["rating"]) for each in changes] == [
        (await player_id(match.first), 6, 1006),
        (await player_id(match.second), -3, 997),
    ]
    for form in ("log", "sgf"):
        file = await post(stack, token, "Game.ExportGame", game | {"format": f"EXPORT_FORMAT_{form.upper()}"})
        assert file["text"] == (await shell(stack).succeed("export", match.game_id, "--format", form)).out
    with refused(Reason.BAD_REQUEST, "Choose a format"):
        await post(stack, token, "Game.ExportGame", game)


async def test_a_rematch_offer_shows_to_the_opponent_for_as_long_as_it_stands(stack, guests):
    match = await challenged(*await guests(stack))
    await match.first.resign(match.game)
    game, asker = {"gameId": match.game_id}, await player_id(match.first)

    async def sees(client, who):
        return await post(stack, await client.access_token(), "Matchmaker.GetRematchOffer", game) == {
            "playerId": who
        }

    async with stream(stack, await match.first.access_token(), "Matchmaker.Rematch", game) as statuses:
        await anext(statuses)
        await eventually(lambda: sees(match.second, asker))
        assert await sees(match.first, "")
    await eventually(lambda: sees(match.second, ""))


async def test_the_page_is_served_for_each_screen_under_a_policy_that_allows_only_itself(stack):
    home, game = await fetch(f"{stack.web_url}/"), await fetch(f"{stack.web_url}/game/{'a' * 16}.")
    assert (home.status, game.status, home.body) == (200, 200, game.body)
    policy = [directive.split() for directive in home.headers["content-security-policy"].split(";")]
    assert ["default-src", "'none'"] in policy
    assert {source for _, *sources in policy for source in sources} == {"'none'", "'self'", "'script'"}
    for path in ("/missing.js", "/../wiring.py", "/%2e%2e/wiring.py", "/a%00.js"):
        assert (await fetch(stack.web_url + path)).status == 404, path


async def test_origins_and_limits_follow_the_settings_and_a_stop_ends_streams(servers, guests):
    settings = {"web_origins": "https://Hex.example/", "web_proxy_hops": 1, "guests_per_minute": 3}
    async with platform(servers, replicas=1, **settings) as stack:
        for origin, allowed in (("https://hex.example",) * 2, ("https://other.example", None)):
            asking = {
                "origin": origin,
                "access-control-request-method": "POST",
                "access-control-request-headers": "authorization,content-type",
            }
            answer = await fetch(method_url(stack, "Game.GetGame"), None, asking, method="OPTIONS")
            assert answer.headers["access-control-allow-origin"] == allowed

        def new_guest(forwarded_for):
            return post(stack, "", "Account.SignInAsGuest", headers={"x-forwarded-for": forwarded_for})

        with refused(Reason.RATE_LIMITED) as caught:
            for claim in range(8):  # Enough even if the minute turns.
                await new_guest(f"192.0.2.{claim}, 198.51.100.1")
        assert caught.value.retry_seconds
        token = (await new_guest("198.51.100.2"))["tokens"]["accessToken"]

        [gateway] = stack.replicas["gateway"]
        async with stream(stack, token, "Matchmaker.Challenge", {}) as statuses:
            await anext(statuses)
            await gateway.stop()
            with refused(Reason.UNAVAILABLE, "stopping"):
                await anext(statuses)
        assert '"stopped"' in gateway.log.read_text()


def test_an_origin_with_a_path_stops_the_start():
    with pytest.raises(StartError, match=r"T3HEX_WEB_ORIGINS is wrong: each must be like https://"):
        read_settings(Settings, web_origins="https://hex.example/play")


async def test_a_web_port_in_use_stops_the_start(shell, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = "--port", free_port(), "--web-port", taken.getsockname()[1]
        result = await shell().run("up", "--data", tmp_path, *ports)
    assert (result.status, "already in use. Choose another with --web-port" in result.err) == (2, True)
