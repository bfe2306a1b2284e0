"""Loads past games from a file, a link or a game id, to show or export."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from itertools import chain
from os.path import exists
from typing import NamedTuple

from t3hex.audit import Verdict, audit_log
from t3hex.audit.files import FileAudit
from t3hex.client import Client
from t3hex.exports.logs import looks_like_log
from t3hex.log.entries import Entry
from t3hex.log.game_log import GameLog
from t3hex.records import Record, read_records
from t3hex.records.decoding import decode_text
from t3hex.records.links import LINK
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position
from t3hex_cli.options import open_client
from t3hex_cli.output import EXIT_UNUSABLE, EXIT_WRONG, report_refusal
from t3hex_cli.sources import chunks_of, is_game_id, whole


class PastGame(NamedTuple):
    record: Record
    log: GameLog | None = None


class _BrokenLog(Refusal):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(Reason.BAD_RECORD, f"The log is {verdict}")


async def show_each(
    arguments: Sequence[str],
    size: int | None,
    show: Callable[[str, PastGame, bool], Awaitable[None]],
    *,
    as_json: bool,
) -> int:
    """Calls `show` with each argument, each game in it, and whether that game is the first to be shown.

    A refusal is reported, and the rest go on. Returns the exit status.
    """
    status, first = 0, True
    for argument in arguments:
        async for game in games_in(argument, size):
            try:
                if isinstance(game, Refusal):
                    raise game
                await show(argument, game, first)
                first = False
            except Refusal as refusal:
                report_refusal(refusal, as_json=as_json, about=argument)
                status = max(status, EXIT_WRONG if isinstance(refusal, _BrokenLog) else EXIT_UNUSABLE)
    return status


def position_at(record: Record, ply: int | None) -> Position:
    """Returns the position after `ply` moves, or the final one if `ply` is None."""
    if ply is not None and ply > (moves := len(record.position.moves)):
        raise Refusal(Reason.BAD_REQUEST, f"There is no ply {ply}: the game has {moves} moves.")
    return record.position if ply is None else record.positions()[ply]


async def games_in(argument: str, size: int | None) -> AsyncIterator[PastGame | Refusal]:
    try:
        if is_game_id(argument):
            async with open_client() as client:
                yield await fetch_game(client, argument)
        elif argument.startswith(("http://", "https://", "#")) or _is_bare_link(argument):
            for game in _from_records(argument, size):
                yield game
        else:
            for game in _from_file(argument, size):
                yield game
    except Refusal as refusal:
        yield refusal


async def fetch_game(client: Client, game_id: str) -> PastGame:
    entries = await client.log(game_id)
    game = _from_log(entries, audit_log(game_id, entries, None))
    if isinstance(game, Refusal):
        raise game
    first, second = game.record.names
    names = await client.names((first, second))
    return game._replace(record=game.record._replace(names=(names[first], names[second])))


def _is_bare_link(argument: str) -> bool:
    """Whether the argument is a link with no scheme, or only its fragment. A file of that name takes precedence."""
    return bool(LINK.search(argument)) and not exists(argument)  # noqa: PTH110 - Path raises for a long name.


def _from_file(argument: str, size: int | None) -> Iterator[PastGame | Refusal]:
    chunks = chunks_of(argument)
    head = next(chunks, b"")
    # A game in JSON may have a `game_id`, as a log does, but no log has a list of moves.
    if looks_like_log(head) and '"moves"' not in decode_text(head[:8192]):
        return (_from_log(log.entries, verdict) for log, verdict in FileAudit(chain([head], chunks), None))
    return _from_records(head + whole(chunks), size)


def _from_records(data: bytes | str, size: int | None) -> Iterator[PastGame | Refusal]:
    return (item if isinstance(item, Refusal) else PastGame(item) for item in read_records(data, size=size))


def _from_log(entries: Sequence[Entry], verdict: Verdict) -> PastGame | Refusal:
    """Builds a game from a log that has passed every check but that of its seal, which `t3hex audit` makes."""
    if (state := verdict.state) is None:
        return _BrokenLog(verdict)
    record = Record(state.position, state.terms.players, state.outcome, verdict.game_id)
    return PastGame(record, GameLog(verdict.game_id, entries))
