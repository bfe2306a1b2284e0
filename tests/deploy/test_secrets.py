from urllib.parse import urlsplit

import pytest

from tests.deploy.manifests import render
from tests.deploy.secret_folders import variables, write_secrets


def test_only_the_owner_can_read_the_secrets(own_secrets):
    files = [own_secrets, *own_secrets.glob("*.env")]
    assert {file.stat().st_mode & 0o777 for file in files} == {0o700, 0o600}


def test_two_deployments_share_no_secret(own_secrets, tmp_path):
    def lines(folder):
        return {line for file in folder.glob("*.env") for line in file.read_text().splitlines()}

    assert lines(own_secrets).isdisjoint(lines(write_secrets(tmp_path)))


def test_the_operators_credential_stays_out_of_the_cluster(own_secrets):
    assert "T3HEX_OPERATOR_CREDENTIAL" in variables(own_secrets, "operator")
    assert "t3hex-operator" not in render(own_secrets).of_kind("Secret")


def test_the_roles_script_holds_no_password(own_secrets):
    password = urlsplit(variables(own_secrets, "game")["T3HEX_POSTGRES_URL"]).password
    assert password not in (own_secrets / "roles.sql").read_text()


def test_given_urls_keep_their_options_but_not_the_administrators_password(tmp_path):
    postgres = "--postgres=postgresql://admin:hidden@db.example:6432/hex?sslmode=verify-full"
    game = variables(write_secrets(tmp_path, postgres, "--redis=rediss://:a$b@cache.example:6380"), "game")
    assert game["T3HEX_POSTGRES_URL"].startswith("postgresql://t3hex_game:")
    assert game["T3HEX_POSTGRES_URL"].endswith("@db.example:6432/hex?sslmode=verify-full")
    assert game["T3HEX_REDIS_URL"] == "rediss://:a%24b@cache.example:6380"
    assert not [file for file in tmp_path.iterdir() if "hidden" in file.read_text()]


def test_a_database_url_may_name_every_host_of_a_failover(tmp_path):
    game = variables(write_secrets(tmp_path, "--postgres=postgresql://one:5432,other:5432/hex"), "game")
    assert game["T3HEX_POSTGRES_URL"].endswith("@one:5432,other:5432/hex")


async def test_keys_are_never_written_over(own_secrets, shell):
    before = variables(own_secrets, "game")
    result = await shell().run("secrets", own_secrets)
    assert result.status == 2
    assert "not empty" in result.err
    assert variables(own_secrets, "game") == before


@pytest.mark.parametrize(
    "url", ["mysql://u:hidden@db/x", "postgresql:///hidden", "postgresql://u:hidden@db:x"]
)
async def test_a_bad_url_is_refused_without_being_repeated(shell, tmp_path, url):
    result = await shell().run("secrets", tmp_path / "new", "--postgres", url)
    assert result.status == 2
    assert "It must be like postgresql://" in result.err
    assert "hidden" not in result.err
    assert not (tmp_path / "new").exists()
