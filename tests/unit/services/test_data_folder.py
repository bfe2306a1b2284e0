"""The secrets in a data folder, as services are added."""

import json
import os
from pathlib import Path

import pytest

from t3hex_cli.launcher import secrets
from t3hex_cli.launcher.secrets import Secrets
from t3hex_runtime.errors import StartError

RELEASED = (Path(__file__).parents[2] / "release/1.0.0/secrets.json").read_text()


@pytest.fixture
def file(tmp_path):
    (tmp_path / "secrets.json").write_text(RELEASED)
    return tmp_path / "secrets.json"


@pytest.fixture
def new_service(monkeypatch):
    monkeypatch.setattr(secrets, "WITH_CREDENTIAL", [*secrets.WITH_CREDENTIAL, "chat"])
    monkeypatch.setattr(secrets, "KEY_OWNERS", {**secrets.KEY_OWNERS, "message": "chat"})


def edit(file, change):
    stored = json.loads(file.read_text())
    change(stored)
    file.write_text(json.dumps(stored))


def assert_refused_and_untouched(file):
    before = file.read_bytes()
    with pytest.raises(StartError, match="is damaged"):
        Secrets(file.parent)
    assert file.read_bytes() == before


def test_a_complete_file_is_not_written_again(tmp_path):
    first, inode = Secrets(tmp_path), (tmp_path / "secrets.json").stat().st_ino
    assert Secrets(tmp_path).settings_for("game") == first.settings_for("game")
    assert (tmp_path / "secrets.json").stat().st_ino == inode


def test_a_released_folder_gains_a_new_services_secrets_once_and_keeps_its_own(file, new_service):
    chat = Secrets(file.parent).settings_for("chat")
    assert len(chat["T3HEX_CREDENTIAL"]) == len(chat["T3HEX_MESSAGE_KEYS"]) == 64
    assert "chat:" in chat["T3HEX_TRUSTED_CREDENTIALS"]
    assert chat["T3HEX_SEAL_KEYS"] == ""
    assert Secrets(file.parent).settings_for("chat") == chat
    for part, old in json.loads(RELEASED).items():
        assert old.items() < json.loads(file.read_text())[part].items()
    assert file.stat().st_mode & 0o777 == 0o600


def test_the_secrets_of_a_later_release_are_kept_but_not_handed_out(file, new_service):
    edit(file, lambda stored: stored["credentials"].update(later="c" * 64))
    edit(file, lambda stored: stored["keys"].update(later=["d" * 64]))
    assert "later" not in Secrets(file.parent).settings_for("game")["T3HEX_TRUSTED_CREDENTIALS"]
    stored = json.loads(file.read_text())
    assert (stored["credentials"]["later"], stored["keys"]["later"]) == ("c" * 64, ["d" * 64])


def test_a_failed_write_leaves_the_file_as_it_was(file, new_service, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StartError, match="No space"):
        Secrets(file.parent)
    assert file.read_text() == RELEASED


@pytest.mark.parametrize("kind", ["token", "seal", "dice"])
def test_a_lost_key_is_not_replaced(file, new_service, kind):
    edit(file, lambda stored: stored["keys"].pop(kind))
    assert_refused_and_untouched(file)


def test_a_key_that_was_added_later_and_then_lost_is_not_replaced(file, new_service):
    Secrets(file.parent)
    edit(file, lambda stored: stored["keys"].pop("message"))
    assert_refused_and_untouched(file)


@pytest.mark.parametrize("value", [[], [""], [1], "ab", None, {"a": "b"}])
def test_a_malformed_list_of_keys_is_refused(file, value):
    edit(file, lambda stored: stored["keys"].update(seal=value))
    assert_refused_and_untouched(file)


@pytest.mark.parametrize("value", [{}, [], None, "text", {"operator": None}, {"operator": ""}])
def test_malformed_credentials_are_refused(file, value):
    edit(file, lambda stored: stored.update(credentials=value))
    assert_refused_and_untouched(file)


@pytest.mark.parametrize("text", ["", "{}", "[]", "null", RELEASED[:200]])
def test_an_unreadable_file_is_refused(file, text):
    file.write_text(text)
    assert_refused_and_untouched(file)
