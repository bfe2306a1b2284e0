"""A person as an OpenID issuer or a site knows them. Only a hash of their id there is kept."""

import hashlib
import json
from typing import NamedTuple


class Identity(NamedTuple):
    open_id: str
    wanted_name: str = ""
    site: str = ""
    bot: bool = False

    @staticmethod
    def at_issuer(issuer: str, subject: str, name: str) -> "Identity":
        return Identity(_digest(issuer, subject), name)

    @staticmethod
    def at_site(site: str, external_id: str, name: str = "", *, bot: bool = False) -> "Identity":
        return Identity(_digest("site", site, external_id), name[:200].replace("\0", ""), site, bot)


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
