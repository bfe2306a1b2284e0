"""Reads the id or the challenge code out of a link to the page."""

import re

_LINK = re.compile(r"https?://[^/]+/(?:game|challenge|tournament)/(\w+)/?(?:[?#].*)?")


def unlinked(argument: str) -> str:
    """Returns a link's id, or else the argument. The host is ignored, so tokens go only to the chosen server."""
    link = _LINK.fullmatch(argument)
    return link[1] if link else argument
