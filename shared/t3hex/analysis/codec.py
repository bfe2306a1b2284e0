"""Converts positions, analyses and reviews to and from protobuf."""

from collections.abc import Iterable

from t3hex.analysis.outlooks import LOST, WON, Analysis, Outlook
from t3hex.analysis.puzzles import Puzzle
from t3hex.analysis.reviews import Judgement, Loss, LossCause, Review, ReviewedMove
from t3hex.analysis.scope import require_in_scope
from t3hex.analysis.surveys import Connection, Survey
from t3hex.log.codec import SIDE_CODES, SIDES_BY_CODE, decode_outcome, decode_roll, encode_roll
from t3hex.log.events import EndReason, Outcome
from t3hex.records import Record
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position, Side, Variant, variant_named
from t3hex.v1 import bot_pb2 as pb
from t3hex.v1 import events_pb2

_VERDICTS = {WON: pb.VERDICT_PROVEN_WIN, LOST: pb.VERDICT_PROVEN_LOSS}
_JUDGEMENT_CODES = {each: pb.Judgement.Value(f"JUDGEMENT_{each.name}") for each in Judgement}
_JUDGEMENTS_BY_CODE = {code: each for each, code in _JUDGEMENT_CODES.items()}
_CAUSE_CODES = {each: pb.LossCause.Value(f"LOSS_CAUSE_{each.name}") for each in LossCause}
_CAUSES_BY_CODE = {code: each for each, code in _CAUSE_CODES.items()}


def encode_position(position: Position) -> pb.GameRecord:
    return pb.GameRecord(
        variant=position.variant.name,
        size=position.size,
        moves=position.moves,
        rolls=map(encode_roll, position.rolls),
        start=_encode_start(position.initial) if position.start else None,
    )


def _encode_start(initial: Position) -> pb.StartingPosition:
    assert initial.start
    top_bottom, left_right = initial.stones
    to_move = SIDE_CODES[initial.start.to_move]
    return pb.StartingPosition(top_bottom=top_bottom, left_right=left_right, to_move=to_move)


def _decode_start(variant: Variant, size: int, start: pb.StartingPosition) -> Position:
    if (to_move := SIDES_BY_CODE.get(start.to_move)) is None:
        raise Refusal(Reason.BAD_REQUEST, "A position that is set up needs a side to move.")
    return variant.set_up(size, (start.top_bottom, start.left_right), to_move)


def decode_position(record: pb.GameRecord, *, any_size: bool = False) -> Position:
    """Decodes a position, checking every move and roll, and, unless `any_size`, that Zen supports the board."""
    variant = variant_named(record.variant)
    size = record.size or variant.default_size
    if variant.has_dice or not any_size:
        require_in_scope(variant, size)
    rolls = map(decode_roll, record.rolls)
    start = _decode_start(variant, size, record.start) if record.HasField("start") else variant.start(size)
    position = start.replay((), rolls)
    for ply, move in enumerate(record.moves, 1):
        try:
            position = position.replay((move,), rolls)
        except Refusal as refusal:
            raise Refusal(refusal.reason, f"Move {ply}: {refusal.message}") from None
    if len(position.rolls) != len(record.rolls):
        message = f"There are {len(record.rolls)} rolls, and these moves have room for {len(position.rolls)}."
        raise Refusal(Reason.BAD_REQUEST, message)
    return position


def decode_record(record: pb.GameRecord, stated: events_pb2.Outcome | None) -> Record:
    """Decodes a game. A chain on the board overrides the stated outcome."""
    position = decode_position(record)
    if (winner := position.winner) is not None:
        return Record(position, outcome=Outcome(winner, EndReason.CHAIN, winner, position.chain))
    if stated is not None and not stated.reason and stated.winner in SIDES_BY_CODE:
        return Record(position, outcome=Outcome(SIDES_BY_CODE[stated.winner], None, None))
    try:
        outcome = None if stated is None else decode_outcome(stated)
    except KeyError:
        raise Refusal(Reason.BAD_REQUEST, "The outcome needs a reason, and sides that exist.") from None
    if outcome and outcome.reason is EndReason.CHAIN:
        raise Refusal(Reason.BAD_REQUEST, "The outcome says that a chain ended the game, and there is none.")
    return Record(position, outcome=outcome)


def encode_analysis(analysis: Analysis, to_move: Side) -> pb.AnalysePositionResponse:
    return pb.AnalysePositionResponse(
        to_move=SIDE_CODES[to_move],
        outlook=_encode_outlook(analysis.outlook),
        candidates=_encode_moves(analysis.moves),
    )


def encode_survey(survey: Survey, to_move: Side) -> pb.AnalysePositionResponse:
    message = encode_analysis(survey.analysis, to_move)
    if survey.connection:
        message.connection.CopyFrom(_encode_connection(survey.connection))
    for candidate in message.candidates:
        if connection := survey.connections.get(candidate.move):
            candidate.connection.CopyFrom(_encode_connection(connection))
    return message


def _encode_connection(connection: Connection) -> pb.Connection:
    side, stones, cells, key = connection
    return pb.Connection(side=SIDE_CODES[side], stones=stones, cells=cells, key=key or "")


def encode_puzzle(puzzle: Puzzle, puzzle_count: int) -> pb.GetPuzzleResponse:
    return pb.GetPuzzleResponse(
        position=encode_position(puzzle.position),
        answers=puzzle.answers,
        refutations=puzzle.refutations,
        puzzle_count=puzzle_count,
    )


def decode_analysis(answer: pb.AnalysePositionResponse) -> Analysis:
    return Analysis(_decode_outlook(answer.outlook), _decode_moves(answer.candidates))


def encode_review(review: Review) -> pb.Review:
    message = pb.Review(
        winner=SIDE_CODES[review.winner], summary=review.summary, retry_ply=review.retry_ply or 0
    )
    for move in review.moves:
        message.moves.add(
            ply=move.ply,
            side=SIDE_CODES[move.side],
            move=move.move,
            judgement=_JUDGEMENT_CODES[move.judgement],
            before=_encode_outlook(move.before),
            after=_encode_outlook(move.after),
            top_bottom_chance=move.top_bottom_chance,
            better_moves=_encode_moves(move.better_moves),
            luck=move.luck,
            comment=move.comment,
        )
    if loss := review.loss:
        message.loss_cause = _CAUSE_CODES[loss.cause]
        message.losing_ply, message.loss_proven = loss.ply or 0, loss.proven
    return message


def decode_review(message: pb.Review) -> Review:
    moves = tuple(
        ReviewedMove(
            move.ply,
            SIDES_BY_CODE[move.side],
            move.move,
            _JUDGEMENTS_BY_CODE[move.judgement],
            _decode_outlook(move.before),
            _decode_outlook(move.after),
            _decode_moves(move.better_moves),
            move.luck,
            move.comment,
        )
        for move in message.moves
    )
    cause = _CAUSES_BY_CODE.get(message.loss_cause)
    loss = Loss(cause, message.loss_proven, message.losing_ply or None) if cause else None
    return Review(moves, SIDES_BY_CODE.get(message.winner), loss, message.summary)


def _encode_outlook(outlook: Outlook) -> pb.Outlook:
    outlook = outlook if outlook.proven else Outlook.estimate(outlook.chance)
    return pb.Outlook(chance=outlook.chance, verdict=_VERDICTS.get(outlook, pb.VERDICT_ESTIMATE))


def _decode_outlook(outlook: pb.Outlook) -> Outlook:
    return Outlook(outlook.chance, outlook.verdict in _VERDICTS.values())


def _encode_moves(moves: dict[str, Outlook]) -> list[pb.Candidate]:
    return [pb.Candidate(move=move, outlook=_encode_outlook(outlook)) for move, outlook in moves.items()]


def _decode_moves(candidates: Iterable[pb.Candidate]) -> dict[str, Outlook]:
    return {candidate.move: _decode_outlook(candidate.outlook) for candidate in candidates}
