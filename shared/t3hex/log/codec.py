"""Converts events to and from protobuf."""

from typing import assert_never, cast

from t3hex.log.events import Credited, Ended, EndReason, Event, Moved, Outcome, Rolled, Started, Terms
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Roll, Side, variant_named
from t3hex.times import duration, instant, millis, set_time, timestamp
from t3hex.v1 import events_pb2 as pb

FORMAT_VERSION = 1
_YEAR_10000 = 253_402_300_800_000

SIDE_CODES: dict[Side | None, "pb.Side.ValueType"] = {
    None: pb.SIDE_UNSPECIFIED,
    Side.TOP_BOTTOM: pb.SIDE_TOP_BOTTOM,
    Side.LEFT_RIGHT: pb.SIDE_LEFT_RIGHT,
}
SIDES_BY_CODE = {code: side for side, code in SIDE_CODES.items() if side is not None}

_REASON_CODES = {reason: pb.EndReason.Value(f"END_REASON_{reason.name}") for reason in EndReason}
_REASONS_BY_CODE = {code: reason for reason, code in _REASON_CODES.items()}


def encode(game_id: str, number: int, event: Event) -> pb.Event:
    message = pb.Event(game_id=game_id, number=number)
    set_time(message.time, event.time)
    match event:
        case Moved():
            moved = message.moved
            moved.side, moved.move = SIDE_CODES[event.side], event.move
        case Rolled():
            message.rolled.CopyFrom(encode_roll(event.roll))
        case Credited():
            message.credited.start_time.CopyFrom(timestamp(event.start))
            message.credited.end_time.CopyFrom(timestamp(event.end))
        case Started():
            message.started.CopyFrom(_encode_terms(event.terms))
        case Ended():
            message.ended.outcome.CopyFrom(encode_outcome(event.outcome))
            message.ended.dice_secret = event.dice_secret
        case _:
            assert_never(event)
    return message


def decode(message: pb.Event) -> Event:
    time = instant(message.time)
    if not 0 <= time < _YEAR_10000:
        raise Refusal(Reason.BAD_RECORD, "Its time is not between the years 1970 and 9999.")
    try:
        match message.WhichOneof("kind"):
            case "moved":
                moved = message.moved
                return Moved(time, SIDES_BY_CODE[moved.side], moved.move)
            case "rolled":
                return Rolled(time, decode_roll(message.rolled))
            case "credited":
                return Credited(
                    time, instant(message.credited.start_time), instant(message.credited.end_time)
                )
            case "started":
                return Started(time, _decode_terms(message.started))
            case "ended":
                return Ended(time, decode_outcome(message.ended.outcome), message.ended.dice_secret)
            case None:
                raise Refusal(Reason.BAD_RECORD, "It is a kind of event that this t3hex does not know.")
            case unhandled:
                assert_never(unhandled)
    except KeyError:
        raise Refusal(
            Reason.BAD_RECORD, "It names a side or an ending that this t3hex does not know."
        ) from None


def encode_roll(roll: Roll) -> pb.Roll:
    return pb.Roll(throws=[pb.Throw(top_bottom=first, left_right=second) for first, second in roll])


def decode_roll(roll: pb.Roll) -> Roll:
    return cast(Roll, tuple((tuple(throw.top_bottom), tuple(throw.left_right)) for throw in roll.throws))


def encode_outcome(outcome: Outcome) -> pb.Outcome:
    return pb.Outcome(
        winner=SIDE_CODES[outcome.winner],
        reason=_REASON_CODES[outcome.reason] if outcome.reason else pb.END_REASON_UNSPECIFIED,
        ended_by=SIDE_CODES[outcome.ended_by],
        chain=outcome.chain,
    )


def decode_outcome(outcome: pb.Outcome) -> Outcome:
    winner, ended_by = (SIDES_BY_CODE[side] if side else None for side in (outcome.winner, outcome.ended_by))
    return Outcome(winner, _REASONS_BY_CODE[outcome.reason], ended_by, tuple(outcome.chain))


def _encode_terms(terms: Terms) -> pb.GameStarted:
    return pb.GameStarted(
        format_version=FORMAT_VERSION,
        variant=terms.variant.name,
        size=terms.size,
        top_bottom_player_id=terms.players[Side.TOP_BOTTOM],
        left_right_player_id=terms.players[Side.LEFT_RIGHT],
        bank=duration(terms.bank),
        move_limit=duration(terms.move_limit),
        rated=terms.rated,
        dice_commitment=terms.dice_commitment,
    )


def _decode_terms(started: pb.GameStarted) -> Terms:
    if started.format_version != FORMAT_VERSION:
        message = f"It is in log format {started.format_version}, and this t3hex reads {FORMAT_VERSION}."
        raise Refusal(Reason.BAD_RECORD, message)
    if not started.variant:
        raise Refusal(Reason.BAD_RECORD, "It names no variant.")
    return Terms(
        variant_named(started.variant),
        started.size,
        (started.top_bottom_player_id, started.left_right_player_id),
        millis(started.bank) if started.HasField("bank") else None,
        millis(started.move_limit),
        started.rated,
        started.dice_commitment,
    )
