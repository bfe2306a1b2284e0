"""The keys and credentials of a stack, kept in its data folder. Those of a new service are added at start."""

import json
from pathlib import Path
from secrets import token_hex
from typing import Any

from t3hex.private_files import write_private
from t3hex_cli.launcher.folders import explaining_errors
from t3hex_runtime.auth.callers import fingerprint
from t3hex_runtime.errors import StartError
from t3hex_runtime.services import KEY_OWNERS, WITH_CREDENTIAL

SECRETS_FILE = "secrets.json"

# The file lists the kinds of key that it has been given, which tells a lost key from one that is yet to be made.
_KINDS_IF_UNLISTED = ("token", "seal", "dice")


class Secrets:
    """Each kind of key is a list: the first is in use, and the rest are still accepted."""

    def __init__(self, folder: Path) -> None:
        file, roles = folder / SECRETS_FILE, ("operator", *WITH_CREDENTIAL)
        with explaining_errors(folder):
            stored = _read(file) if file.exists() else {"keys": {}, "credentials": {}}
            keys = {kind: [token_hex(32)] for kind in KEY_OWNERS} | stored["keys"]
            credentials = {role: token_hex(32) for role in roles} | stored["credentials"]
            if (keys, credentials) != (stored["keys"], stored["credentials"]):
                stored |= {"keys": keys, "credentials": credentials, "key_kinds": list(keys)}
                write_private(file, json.dumps(stored, indent=1))
        self._keys: dict[str, list[str]] = keys
        self.credentials: dict[str, str] = {role: credentials[role] for role in roles}

    def settings_for(self, service: str) -> dict[str, str]:
        """Returns a service's environment variables, with no secret that it does not need."""
        trusted = (f"{role}:{fingerprint(credential)}" for role, credential in self.credentials.items())
        return {
            "T3HEX_TRUSTED_CREDENTIALS": ",".join(trusted),
            "T3HEX_CREDENTIAL": self.credentials.get(service, ""),
            **{
                f"T3HEX_{kind.upper()}_KEYS": ",".join(self._keys[kind]) if owner == service else ""
                for kind, owner in KEY_OWNERS.items()
            },
        }


def _read(file: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads(file.read_bytes())
        keys, credentials = stored["keys"], stored["credentials"]
        lists = [keys[kind] for kind in (*stored.get("key_kinds", _KINDS_IF_UNLISTED), *keys)]
        values = [credentials["operator"], *credentials.values(), *(key for each in lists for key in each)]
        if all(isinstance(each, list) and each for each in lists) and all(map(str.strip, values)):
            return stored
        raise ValueError
    except (ValueError, LookupError, TypeError):
        raise StartError(f"{file} is damaged. Restore it from a backup.") from None
