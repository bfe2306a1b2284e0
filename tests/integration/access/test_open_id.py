"""Signing in with a site's own accounts, against an issuer that the test starts."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from t3hex_account import open_id
from tests.support.calls import call, player_id, refused
from tests.support.stacks import platform


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Pages)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {
            "/.well-known/openid-configuration": {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
        }
        self.rotate("one")

    def rotate(self, key_id):
        self.key, self.key_id = rsa.generate_private_key(65537, 2048), key_id
        public = jwt.algorithms.RSAAlgorithm.to_jwk(self.key.public_key(), as_dict=True)
        self.pages["/keys"] = {"keys": [{**public, "kid": key_id, "alg": "RS256", "use": "sig"}]}

    def token(self, subject, *, key=None, algorithm="RS256", **claims):
        claims = {"iss": self.url, "aud": "hex", "sub": subject, "exp": time.time() + 300, **claims}
        return jwt.encode(claims, key or self.key, algorithm, {"kid": self.key_id})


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
    async with platform(servers, replicas=1, oidc_issuer=issuer.url, oidc_audience="hex,phone") as stack:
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
    ids = [player.player_id for player in players]
    assert [player.display_name for player in players] == [
        "Emmy",
        f"emmy #{ids[1][:4]}",
        f"Player {ids[2][:6]}",
    ]


async def signed_in(site, token):
    return (await call(site.address, "", "Account.SignInWithOpenId", id_token=token)).tokens.player


async def test_names_come_from_googles_and_entras_claims_and_never_from_an_address(site, issuer):
    google = issuer.token("g", name="José García", given_name="José", email="jose@example.org")
    entra = issuer.token("e", name="李伟", preferred_username="wei@example.org")
    assert [(await signed_in(site, token)).display_name for token in (google, entra)] == ["José", "李伟"]


async def test_each_listed_app_is_accepted_and_so_is_a_key_that_has_just_rotated(site, issuer):
    player = await signed_in(site, issuer.token("2"))
    issuer.rotate("two")
    for claims in ({"aud": "phone"}, {"azp": "phone"}, {"aud": ["hex", "an api"], "azp": "hex"}):
        assert await signed_in(site, issuer.token("2", **claims)) == player


async def test_an_issuer_may_leave_its_scheme_out_of_a_token_but_must_know_its_own_name(issuer):
    checker = open_id.Issuer("https://accounts.example", ["hex"], "")
    checker._keys = jwt.PyJWKClient(f"{issuer.url}/keys")
    spellings = ("https://accounts.example", "accounts.example")
    assert len({await checker.identify(issuer.token("3", iss=each)) for each in spellings}) == 1
    with refused("UNAVAILABLE") as caught:
        await open_id.Issuer(f"{issuer.url}/", ["hex"], "").identify(issuer.token("3"))
    assert "calls itself" in str(caught.value.cause)


async def test_the_request_id_that_made_a_guest_does_not_open_the_account_that_they_became(site, issuer):
    guest = (await call(site.address, "", "Account.SignInAsGuest", request_id="r" * 32)).tokens
    await call(site.address, guest.access_token, "Account.SignInWithOpenId", id_token=issuer.token("5"))
    await site.sql("DELETE FROM account.sign_ins WHERE expire_time <= now()")  # As happens a day later.
    with refused("WRONG_NAME_OR_PASSWORD"):
        await call(site.address, "", "Account.SignInAsGuest", request_id="r" * 32)


async def test_erasing_a_banned_player_keeps_the_ban_on_their_identity(site, issuer):
    banned = (await signed_in(site, issuer.token("4"))).player_id
    async with site.operator() as operator:
        await operator.set_ban(banned, banned=True)
        await operator.erase(banned)
    with refused("BANNED"):
        await signed_in(site, issuer.token("4"))


async def test_an_id_token_that_is_not_the_issuers_for_this_site_is_refused(site, issuer, stack):
    for token in (
        "nonsense",
        issuer.token("1", aud="another site"),
        issuer.token("1", aud=["hex", "another site"]),
        issuer.token("1", aud=["hex", "another site"], azp="another site"),
        issuer.token("1", iss="https://elsewhere.example"),
        issuer.token("1", exp=time.time() - 600),
        issuer.token("1", key=rsa.generate_private_key(65537, 2048)),
        issuer.token("1", key="k" * 32, algorithm="HS256"),
    ):
        with refused("TOKEN_INVALID"):
            await call(site.address, "", "Account.SignInWithOpenId", id_token=token)
    with refused("OPEN_ID_DISABLED"):
        await call(stack.address, "", "Account.SignInWithOpenId", id_token=issuer.token("1"))
