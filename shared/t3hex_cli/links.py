"""The page's links, which stand for the game id or the code in them."""

import re

_LINK = re.compile(r"https?://[^/]+/(?:game|challenge)/(\w+)/?(?:[?#].*)?")


def unlinked(argument: str) -> str:
    """The link's host is not used: a sign-in goes only to the server that the player has named."""
    link = _LINK.fullmatch(argument)
    return link[1] if link else argument
