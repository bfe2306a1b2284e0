import json
import re
from urllib.parse import urlsplit

import pytest

from t3hex_runtime.auth.callers import fingerprint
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


def test_neon_gets_the_passwords_themselves_in_a_private_file(tmp_path):
    folder = write_secrets(tmp_path, "--postgres=postgresql://ep-one.eu-central-1.aws.neon.tech/hex")
    password = urlsplit(variables(folder, "game")["T3HEX_POSTGRES_URL"]).password
    assert f"PASSWORD '{password}'" in (folder / "roles.sql").read_text()
    assert (folder / "roles.sql").stat().st_mode & 0o077 == 0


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


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.fixture
def older(tmp_path):
    """A folder as a release without the rating service would have written it, with an operator's own setting."""
    folder = write_secrets(tmp_path / "older", "--postgres=postgresql://db.example/hex?sslmode=require")
    (folder / "rating.env").unlink()
    kustomization = json.loads((folder / "kustomization.yaml").read_text())
    kustomization["secretGenerator"].remove({"name": "t3hex-rating", "envs": ["rating.env"]})
    (folder / "kustomization.yaml").write_text(json.dumps(kustomization))
    (folder / "roles.sql").write_text(re.sub(r".*t3hex_rating.*\n", "", (folder / "roles.sql").read_text()))
    trusted = re.sub(r"rating:\w+,", "", (folder / "trusted.env").read_text())
    (folder / "trusted.env").write_text(f"# Ours.\nT3HEX_LOG_LEVEL=debug\n{trusted}")
    return folder


async def test_an_older_folder_gains_a_new_service_and_keeps_every_secret(older, shell):
    before = contents(older)
    result = await shell().succeed("secrets", older)
    after, rating = contents(older), variables(older, "rating")
    assert "roles-rating.sql" in result.out
    assert rating["T3HEX_POSTGRES_URL"].startswith("postgresql://t3hex_rating:")
    assert rating["T3HEX_POSTGRES_URL"].endswith("@db.example/hex?sslmode=require")
    assert rating["T3HEX_REDIS_URL"] == variables(older, "game")["T3HEX_REDIS_URL"]
    changed = {name for name in before if after[name] != before[name]}
    assert changed == {"trusted.env", "roles.sql", "kustomization.yaml"}
    entry = f"rating:{fingerprint(rating['T3HEX_CREDENTIAL'])},"
    assert after["trusted.env"].replace(entry, "") == before["trusted.env"]
    assert after["roles.sql"] == before["roles.sql"] + after["roles-rating.sql"]
    assert "t3hex-rating" in render(older).of_kind("Secret")


async def test_an_interrupted_addition_is_finished_with_the_same_secrets(older, shell):
    kustomization = (older / "kustomization.yaml").read_text()
    await shell().succeed("secrets", older)
    finished = contents(older)
    (older / "kustomization.yaml").write_text(kustomization)
    await shell().succeed("secrets", older)
    assert contents(older) == finished


@pytest.mark.parametrize("lost", ["game.env", "trusted.env", "kustomization.yaml"])
async def test_a_folder_that_has_lost_a_file_is_refused_and_left_alone(older, shell, lost):
    (older / lost).unlink()
    before = contents(older)
    assert (await shell().run("secrets", older)).status == 2
    assert contents(older) == before
