"""Judges each move of a game, and finds where the game was lost."""

from collections.abc import Callable, Sequence

from t3hex import Position, Side
from t3hex.analysis import Analysis, Judgement, Loss, LossCause, Outlook, Review, ReviewedMove
from t3hex.analysis.comments import comment_on, finishing_moves
from t3hex.analysis.outlooks import LOST, WON
from t3hex.analysis.summaries import summarise
from t3hex.log.events import Outcome
from t3hex.records import Record
from t3hex_zen.openings import close_openings, is_opening
from t3hex_zen.studies.analysis import Analyst

_CLEARLY_BETTER = 0.1
_LEAST_COST = {Judgement.BLUNDER: 0.4, Judgement.MISTAKE: 0.2, Judgement.INACCURACY: _CLEARLY_BETTER}
_NOISE = 0.02
_MOST_BETTER_MOVES = 3
_EVEN = Outlook(0.5, False)


class Reviewer:
    """Analyses a game backwards, one move at a time, so that proofs of the end help with earlier moves."""

    def __init__(self, record: Record, analyst: Analyst) -> None:
        self._record, self._analyst = record, analyst
        self._positions = record.positions()
        self._analyses: list[Analysis] = []

    @property
    def moves_left(self) -> int:
        return len(self._record.position.moves) - len(self._analyses)

    def step(self, keep_thinking: Callable[[], bool]) -> None:
        index = self.moves_left - 1
        position, move = self._positions[index], self._record.position.moves[index]
        # Any other move takes its value from the position that it led to.
        needs_value = not self._analyses or _is_rolled_for(self._record.position, index + 1)
        self._analyses.insert(
            0, self._analyst.analyse(position, keep_thinking, move if needs_value else None)
        )

    def review(self) -> Review:
        """Returns the review. Call it once `moves_left` is 0."""
        return judge(self._record.position, self._record.outcome, self._analyses)


def judge(game: Position, outcome: Outcome | None, analyses: Sequence[Analysis]) -> Review:
    """Judges every move, given an analysis of the position before each one."""
    moves, positions = [], Record(game).positions()
    previous, previous_side = _EVEN, Side.TOP_BOTTOM
    for index, (found, after) in enumerate(_outlooks(game, analyses)):
        side, move = game.movers[index], game.moves[index]
        handed = _seen_by(side, previous, previous_side)
        # A proof of an earlier position holds for what follows, even where less time failed to find it again.
        before = handed if handed.proven and not found.proven else found
        after = LOST if before == LOST else after
        # Until the win is found again, this move may be the one that keeps it.
        judgement = _judgement(before if after.proven else found, after)
        luck = before.chance - handed.chance if _is_rolled_for(game, index) else 0.0
        better = _better_moves(analyses[index], move, after)
        judged = ReviewedMove(index + 1, side, move, judgement, before, after, better, luck)
        judged = _as_a_teacher_would(judged, positions[index])
        next_analysis = analyses[index + 1] if index + 1 < len(analyses) else None
        moves.append(judged._replace(comment=comment_on(judged, positions[index], next_analysis)))
        previous, previous_side = after, side
    winner = outcome.winner if outcome else game.winner
    loss = None if winner is None else _loss(moves, winner.other)
    return Review(tuple(moves), winner, loss, summarise(game.variant, outcome, moves, winner, loss))


def _outlooks(game: Position, analyses: Sequence[Analysis]) -> list[tuple[Outlook, Outlook]]:
    """Returns the mover's outlook before and after each move, using later positions to refine earlier ones."""
    outlooks: list[tuple[Outlook, Outlook]] = []
    for index, (outlook, values) in reversed(list(enumerate(analyses))):
        move = game.moves[index]
        if not outlooks or _is_rolled_for(game, index + 1) or values.get(move) in (WON, LOST):
            after = values[move]
        else:
            after = _seen_by(game.movers[index], outlooks[0][0], game.movers[index + 1])
        before = max([after, *(value for other, value in values.items() if other != move)])
        if outlook.proven:
            before = outlook
        elif before == LOST:  # The moves that were left out may not lose.
            before = Outlook.estimate(0)
        outlooks.insert(0, (before, LOST if before == LOST else after))
    return outlooks


def _is_rolled_for(game: Position, index: int) -> bool:
    return game.variant.has_dice and index % 2 == 0


def _seen_by(side: Side, outlook: Outlook, owner: Side) -> Outlook:
    return outlook if side is owner else outlook.opposite


def _judgement(before: Outlook, after: Outlook) -> Judgement:
    if before == LOST:
        return Judgement.ALREADY_LOST
    cost = before.chance - after.chance
    if cost < _NOISE and before.proven == after.proven:
        return Judgement.BEST
    return next((judgement for judgement, least in _LEAST_COST.items() if cost >= least), Judgement.GOOD)


def _as_a_teacher_would(move: ReviewedMove, before: Position) -> ReviewedMove:
    """Corrects the two judgements in which the chances mislead a player."""
    if move.judgement is Judgement.ALREADY_LOST and is_opening(before) and not before.moves:
        # With the swap every opening loses, and the best are those where the swap is hardest to judge.
        is_close = move.move in close_openings(before.board)
        return move._replace(judgement=Judgement.BEST if is_close else Judgement.GOOD)
    if (wins := finishing_moves(before)) and move.move not in wins:
        judgement = move.judgement if move.judgement in _LEAST_COST else Judgement.INACCURACY
        return move._replace(judgement=judgement, better_moves=dict.fromkeys(wins[:_MOST_BETTER_MOVES], WON))
    return move


def _better_moves(analysis: Analysis, played: str, after: Outlook) -> dict[str, Outlook]:
    better = [
        (move, value)
        for move, value in analysis.moves.items()
        if move != played and value.chance - after.chance >= _CLEARLY_BETTER
    ]
    return dict(([each for each in better if each[1] == WON] or better)[:_MOST_BETTER_MOVES])


def _loss(moves: Sequence[ReviewedMove], loser: Side) -> Loss:
    """The move or roll that cost the loser most, from their last lead on."""
    course = [_seen_by(loser, outlook, move.side) for move in moves for outlook in (move.before, move.after)]
    leads = [point for point, outlook in enumerate(course) if outlook.chance > _EVEN.chance]
    if leads and leads[-1] == len(course) - 1:
        return Loss(LossCause.ENDED_AHEAD, course[-1].proven)
    start = leads[-1] if leads else 0
    proven = bool(course) and all(outlook.proven for outlook in course[start:])
    # Even indexes are before a move and odd ones after it, so a drop from an odd index is due to a roll.
    falls = {
        point: course[point].chance - course[point + 1].chance for point in range(start, len(course) - 1)
    }
    falls = {point: fall for point, fall in falls.items() if point % 2 == 0 or moves[point // 2 + 1].luck}
    if not leads and max(falls.values(), default=0) < _CLEARLY_BETTER:
        return Loss(LossCause.NEVER_AHEAD, proven)
    point = max(falls, key=falls.__getitem__)
    return Loss(LossCause.ROLL if point % 2 else LossCause.MOVE, proven, (point + 1) // 2 + 1)
