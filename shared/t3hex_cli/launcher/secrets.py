"""The keys and credentials of a stack, made once and kept in its data folder."""

import json
import secrets
from pathlib import Path

from t3hex.private_files import write_private
from t3hex_cli.launcher.folders import explaining_errors
from t3hex_runtime.auth.callers import fingerprint
from t3hex_runtime.errors import StartError

_ROLES = ("operator", "bot", "clock", "game", "matchmaker", "rating")
_KEY_KINDS = {"token": "account", "seal": "game", "dice": "game"}


class Secrets:
    """Each kind of key is a list: the first is in use, and the rest are still honoured."""

    def __init__(self, folder: Path) -> None:
        file = folder / "secrets.json"
        with explaining_errors(folder):
            if not file.exists():
                fresh = {
                    "keys": {kind: [secrets.token_hex(32)] for kind in _KEY_KINDS},
                    "credentials": {role: secrets.token_hex(32) for role in _ROLES},
                }
                write_private(file, json.dumps(fresh, indent=1))
            try:
                stored = json.loads(file.read_bytes())
                self._keys: dict[str, list[str]] = {kind: stored["keys"][kind] for kind in _KEY_KINDS}
                self.credentials: dict[str, str] = {role: str(stored["credentials"][role]) for role in _ROLES}
                if not all(self._keys.values()):
                    raise ValueError
            except (ValueError, LookupError, TypeError):
                raise StartError(f"{file} is damaged. Restore it from a backup.") from None

    def settings_for(self, service: str) -> dict[str, str]:
        """No service is given a secret that it does not need."""
        trusted = (f"{role}:{fingerprint(credential)}" for role, credential in self.credentials.items())
        return {
            "T3HEX_TRUSTED_CREDENTIALS": ",".join(trusted),
            "T3HEX_CREDENTIAL": self.credentials.get(service, ""),
            **{
                f"T3HEX_{kind.upper()}_KEYS": ",".join(self._keys[kind]) if owner == service else ""
                for kind, owner in _KEY_KINDS.items()
            },
        }
