"""Signing in with a site's own accounts, against an issuer that the test starts."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.calls import call, player_id, refused
from tests.support.stacks import platform


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Pages)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = rsa.generate_private_key(65537, 2048)
        public = jwt.algorithms.RSAAlgorithm.to_jwk(self.key.public_key(), as_dict=True)
        self.pages = {
            "/.well-known/openid-configuration": {"issuer": self.url, "jwks_uri": f"{self.url}/keys"},
            "/keys": {"keys": [{**public, "kid": "one", "alg": "RS256", "use": "sig"}]},
        }

    def token(self, subject, *, key=None, algorithm="RS256", **claims):
        claims = {"iss": self.url, "aud": "hex", "sub": subject, "exp": time.time() + 300, **claims}
        return jwt.encode(claims, key or self.key, algorithm, {"kid": "one"})


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.pages[self.path]).encode())


@pytest.fixture(scope="module")
def issuer():
    with Issuer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
async def site(servers, issuer):
    async with platform(servers, replicas=1, oidc_issuer=issuer.url, oidc_audience="hex") as stack:
        yield stack


async def test_a_guest_who_signs_in_with_an_id_token_keeps_their_games_and_is_the_same_player_elsewhere(
    site, issuer, guests, shell
):
    [guest] = await guests(site, 1)
    before, token = await player_id(guest), issuer.token("17", preferred_username="Hedy")
    player = await guest.sign_in_with_open_id(token)
    assert (player.player_id, player.display_name, player.guest) == (before, "Hedy", False)
    assert (await guest.play_zen("calm")).you
    elsewhere = shell(site)
    await elsewhere.succeed("sign-in", "--open-id", typed=token)
    assert (await elsewhere.succeed("whoami", "--json")).objects[0]["player_id"] == before
    with refused("WRONG_NAME_OR_PASSWORD"):
        await guest.sign_in("Hedy", "")


async def test_a_name_that_is_taken_or_not_allowed_is_not_given(site, issuer, guests):
    clients = await guests(site, 3)
    wanted = zip(clients, ("Emmy", "emmy", "Zen Master"), strict=True)
    players = [
        await client.sign_in_with_open_id(issuer.token(name, preferred_username=name))
        for client, name in wanted
    ]
    assert [player.display_name.split()[0] for player in players] == ["Emmy", "Player", "Player"]


async def test_an_id_token_that_is_not_the_issuers_for_this_site_is_refused(site, issuer, stack):
    for token in (
        "nonsense",
        issuer.token("1", aud="another site"),
        issuer.token("1", iss="https://elsewhere.example"),
        issuer.token("1", exp=time.time() - 600),
        issuer.token("1", key=rsa.generate_private_key(65537, 2048)),
        issuer.token("1", key="k" * 32, algorithm="HS256"),
    ):
        with refused("TOKEN_INVALID"):
            await call(site.address, "", "Account.SignInWithOpenId", id_token=token)
    with refused("OPEN_ID_DISABLED"):
        await call(stack.address, "", "Account.SignInWithOpenId", id_token=issuer.token("1"))
