"""The keys and credentials of a stack, made once and kept in its data folder."""

import json
import secrets
from pathlib import Path

from t3hex.log.seals import PrivateKey
from t3hex_cli.launcher.folders import explaining_errors, write_private
from t3hex_runtime.callers import fingerprint
from t3hex_runtime.errors import StartError

_ROLES = ("operator", "bot", "clock", "matchmaker", "rating")
_KEY_KINDS = ("token", "seal", "dice")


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
                self._public = {kind: [_public(key) for key in keys] for kind, keys in self._keys.items()}
                self.credentials: dict[str, str] = {role: str(stored["credentials"][role]) for role in _ROLES}
                if not all(self._keys.values()):
                    raise ValueError
            except (ValueError, LookupError, TypeError):
                raise StartError(f"{file} is damaged. Restore it from a backup.") from None

    def settings_for(self, service: str, more_seal_public_keys: str = "") -> dict[str, str]:
        """No service is given a secret that it does not need."""
        trusted = (f"{role}:{fingerprint(credential)}" for role, credential in self.credentials.items())
        settings = {
            "T3HEX_TOKEN_PUBLIC_KEYS": ",".join(self._public["token"]),
            "T3HEX_TRUSTED_CREDENTIALS": ",".join(trusted),
            "T3HEX_CREDENTIAL": self.credentials.get(service, ""),
        }
        if service == "account":
            settings["T3HEX_TOKEN_KEY"] = self._keys["token"][0]
        if service == "game":
            settings["T3HEX_SEAL_KEY"] = self._keys["seal"][0]
            settings["T3HEX_SEAL_PUBLIC_KEYS"] = ",".join([*self._public["seal"], more_seal_public_keys])
            settings["T3HEX_DICE_KEYS"] = ",".join(self._keys["dice"])
        return settings


def _public(key: str) -> str:
    return PrivateKey(bytes.fromhex(key)).public.raw.hex()
