"""The usual `Game` as JSON, joined from cached pieces. Converting it from protobuf would take four times as long."""

import json
import time
from functools import lru_cache

from t3hex.log.events import Terms
from t3hex.log.game_log import Step
from t3hex.log.views import joined_cells
from t3hex.rules import SWAP, Board

_SIDES = b"SIDE_TOP_BOTTOM", b"SIDE_LEFT_RIGHT"
_FRACTIONS = [b".%03d" % ms if ms else b"" for ms in range(1000)]


def json_view(step: Step) -> bytes:
    """Returns nothing for the rarer views: with dice, with no bank, before the swap is settled, or at the end."""
    state = step.state
    _, board, (top_bottom, left_right), moves, _, rolls, _, _ = position = state.position
    if (
        (mover := state.to_move) is None
        or rolls
        or state.banks is None
        or len(moves) < 2
        or moves[-1] == SWAP
    ):
        return b""
    return _template(step.game_id, state.terms, state.start_time) % (
        joined_cells(_item, board, top_bottom)[:-1],
        _duration(state.banks[0]),
        joined_cells(_item, board, left_right)[:-1],
        _duration(state.banks[1]),
        step.last_number,
        '","'.join(moves).encode(),
        moves[-1].encode(),
        _SIDES[mover],
        len(moves) + 1,
        joined_cells(_item, board, position.open_cells(mover))[:-1],
        _timestamp(state.clock_start),
        _timestamp(state.deadline(mover)),
        b"true" if len(moves) % 2 else b"false",
    )


@lru_cache(10_000)
def _template(game_id: str, terms: Terms, start_time: int) -> bytes:
    unchanging = {
        "gameId": game_id,
        "variant": terms.variant.name,
        "size": terms.size,
        "rated": terms.rated,
        "bank": _duration(terms.bank or 0).decode(),
        "moveLimit": _duration(terms.move_limit).decode(),
        "startTime": _timestamp(start_time).decode(),
        "guardedCell": terms.variant.guarded_cell(Board.of(terms.size)) or "",
    }
    top_bottom, left_right = (
        _members({"playerId": player_id, "sideName": name})
        for player_id, name in zip(terms.players, terms.variant.side_names, strict=True)
    )
    return (
        f'{{{_members(unchanging)},"topBottom":{{{top_bottom},"cells":[%b],"bankLeft":"%b"}},'
        f'"leftRight":{{{left_right},"cells":[%b],"bankLeft":"%b"}},"status":"GAME_STATUS_PLAYING","eventNumber":%d,'
        '"moves":["%b"],"lastCell":"%b","toMove":"%b","nextPly":%d,"legalMoves":[%b],"moveStartTime":"%b",'
        '"deadline":"%b","rolls":[],"otherHasMoved":%b,"swapCell":""}'
    ).encode()


def _members(fields: dict[str, object]) -> str:
    return json.dumps(fields, separators=(",", ":"))[1:-1].replace("%", "%%")


def _item(cell: bytes) -> bytes:
    return b'"%b",' % cell


def _duration(ms: int) -> bytes:
    return b"%d%bs" % (ms // 1000, _FRACTIONS[ms % 1000])


def _timestamp(ms: int) -> bytes:
    return _second(ms // 1000) + _FRACTIONS[ms % 1000] + b"Z"


@lru_cache(1024)
def _second(seconds: int) -> bytes:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)).encode()
