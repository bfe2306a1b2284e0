"""Page sizes, and page tokens that name the last row of the page before."""

import base64
import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from t3hex.refusals import Reason, Refusal

Row = TypeVar("Row")

MAX_PAGE_SIZE = 200
_DEFAULT_PAGE_SIZE = 20
_TOKEN = re.compile(rb"(-?[0-9]{1,18}) ([a-z2-7]{16})")


def page_size(asked: int) -> int:
    if asked < 0:
        raise Refusal(Reason.BAD_REQUEST, "The page size cannot be negative.")
    return min(asked or _DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


class Page(NamedTuple):
    """A keyset page: the rows after `(number, id)`, in a list that descends by both."""

    size: int
    number: int = 2**62
    id: str = ""

    @staticmethod
    def asked(size: int, token: str) -> "Page":
        if not token:
            return Page(page_size(size))
        try:
            match = _TOKEN.fullmatch(base64.urlsafe_b64decode(token))
        except ValueError:
            match = None
        if match is None:
            raise bad_token()
        return Page(page_size(size), int(match[1]), match[2].decode())

    @property
    def limit(self) -> int:
        """The SQL limit. The one extra row shows whether there is another page."""
        return self.size + 1

    def cut(self, rows: list[Row], key: Callable[[Row], tuple[int, str]]) -> tuple[list[Row], str]:
        """The rows of this page, and the token of the next."""
        if len(rows) <= self.size:
            return rows, ""
        number, id = key(rows[self.size - 1])
        return rows[: self.size], base64.urlsafe_b64encode(f"{number} {id}".encode()).decode()


def last_id_in(token: str) -> str:
    """Reads the page token of a list ordered by id: the last id of the previous page."""
    if "\0" in token:
        raise bad_token()
    return token


def time_in(token: str) -> int:
    """Reads the page token of a newest-first list: the last time of the previous page, in nanoseconds."""
    if not re.fullmatch(r"([1-8]?[0-9]{1,18})?", token):
        raise bad_token()
    return int(token or 2**63 - 1)


def bad_token() -> Refusal:
    return Refusal(Reason.BAD_PAGE_TOKEN, "That page token did not come from this server.")
