"""Whatever names past games, be it a file, a link or a game id, as records to show or export."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from t3hex.audit import Verdict, audit_log
from t3hex.audit.files import FileAudit
from t3hex.client import Client
from t3hex.exports.logs import looks_like_log
from t3hex.log.entries import Entry
from t3hex.log.game_log import GameLog
from t3hex.records import Record, read_records
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position
from t3hex_cli.options import open_client
from t3hex_cli.output import EXIT_UNUSABLE, EXIT_WRONG, report_refusal
from t3hex_cli.sources import chunks_of, is_game_id, whole


class Story(NamedTuple):
    record: Record
    log: GameLog | None = None


class _BrokenLog(Refusal):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(Reason.BAD_RECORD, f"The log is {verdict}")


async def tell_each(
    arguments: Sequence[str],
    size: int | None,
    tell: Callable[[str, Story, bool], Awaitable[None]],
    *,
    as_json: bool,
) -> int:
    """`tell` gets the argument, a game in it, and whether that is the first to be told.

    A refusal is reported, and the rest go on. Returns the exit status.
    """
    status, first = 0, True
    for argument in arguments:
        async for story in stories_in(argument, size):
            try:
                if isinstance(story, Refusal):
                    raise story
                await tell(argument, story, first)
                first = False
            except Refusal as refusal:
                report_refusal(refusal, as_json=as_json, about=argument)
                status = max(status, EXIT_WRONG if isinstance(refusal, _BrokenLog) else EXIT_UNUSABLE)
    return status


def position_at(record: Record, ply: int | None) -> Position:
    """With no ply, the last one."""
    if ply is not None and ply > (moves := len(record.position.moves)):
        raise Refusal(Reason.BAD_REQUEST, f"There is no ply {ply}: the game has {moves} moves.")
    return record.position if ply is None else record.positions()[ply]


async def stories_in(argument: str, size: int | None) -> AsyncIterator[Story | Refusal]:
    try:
        if is_game_id(argument):
            async with open_client() as client:
                yield await fetch_story(client, argument)
        elif argument.startswith(("http://", "https://", "#")):
            for story in _from_records(argument, size):
                yield story
        else:
            for story in _from_file(argument, size):
                yield story
    except Refusal as refusal:
        yield refusal


async def fetch_story(client: Client, game_id: str) -> Story:
    entries = await client.log(game_id)
    story = _from_log(entries, audit_log(game_id, entries, None))
    if isinstance(story, Refusal):
        raise story
    first, second = story.record.names
    names = await client.names((first, second))
    return story._replace(record=story.record._replace(names=(names[first], names[second])))


def _from_file(argument: str, size: int | None) -> Iterator[Story | Refusal]:
    chunks = chunks_of(argument)
    head = next(chunks, b"")
    if looks_like_log(head):
        return (_from_log(log.entries, verdict) for log, verdict in FileAudit(chain([head], chunks), None))
    return _from_records(head + whole(chunks), size)


def _from_records(data: bytes | str, size: int | None) -> Iterator[Story | Refusal]:
    return (item if isinstance(item, Refusal) else Story(item) for item in read_records(data, size=size))


def _from_log(entries: Sequence[Entry], verdict: Verdict) -> Story | Refusal:
    """A log is checked in all but its signature, which is for `audit`."""
    if (state := verdict.state) is None:
        return _BrokenLog(verdict)
    record = Record(state.position, state.terms.players, state.outcome, verdict.game_id)
    return Story(record, GameLog(verdict.game_id, entries))
