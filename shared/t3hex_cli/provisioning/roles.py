"""The SQL that gives each service a database role and a schema of its own."""

import base64
import hashlib
import hmac
from secrets import token_bytes
from urllib.parse import SplitResult, urlsplit

from t3hex_cli.provisioning.variables import POSTGRES_URL, Variables
from t3hex_runtime.postgres.database import SESSION_SETTINGS
from t3hex_runtime.settings import servers_in

_SCRAM_ROUNDS = 4096


def roles_script(files: dict[str, Variables]) -> str:
    lines = [
        "-- Run once in t3hex's database, by its owner, who must be allowed to create roles.",
        "BEGIN;",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC;",
    ]
    for service, variables in files.items():
        url = urlsplit(variables.get(POSTGRES_URL, ""))
        if url.password:
            password = url.password if _needs_plain_password(url) else _scram_verifier(url.password)
            lines += [
                f"CREATE ROLE t3hex_{service} LOGIN PASSWORD '{password}';",
                f"GRANT t3hex_{service} TO CURRENT_USER;",
                f"CREATE SCHEMA {service} AUTHORIZATION t3hex_{service};",
                # A pooler may lose what a service sets for its own session.
                *(f"ALTER ROLE t3hex_{service} SET {setting};" for setting in SESSION_SETTINGS),
            ]
    return "\n".join([*lines, "COMMIT;\n"])


def _needs_plain_password(url: SplitResult) -> bool:
    """Neon refuses a password that is already hashed."""
    return any((server.hostname or "").endswith(".neon.tech") for server in servers_in(url))


def _scram_verifier(password: str) -> str:
    """Hashes a password as PostgreSQL does, so that the password itself can't reach its log."""
    salt = token_bytes(16)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, _SCRAM_ROUNDS)
    stored_key = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
    server_key = hmac.digest(salted, b"Server Key", "sha256")
    parts = (base64.b64encode(part).decode() for part in (salt, stored_key, server_key))
    return "SCRAM-SHA-256${}:{}${}:{}".format(_SCRAM_ROUNDS, *parts)
