"""Writes the sentence that says where a game was lost."""

from collections.abc import Sequence

from t3hex.analysis.outlooks import WON
from t3hex.analysis.reviews import Loss, LossCause, ReviewedMove
from t3hex.log.events import EndReason, Outcome
from t3hex.rules import Side, Variant
from t3hex.rules.offers import either


def summarise(
    variant: Variant,
    outcome: Outcome | None,
    moves: Sequence[ReviewedMove],
    winner: Side | None,
    loss: Loss | None,
) -> str:
    if winner is None or loss is None:
        return "The game was aborted, so nobody lost it." if outcome else "The game has not ended."
    loser = variant.side_names[winner.other].capitalize()
    hedge = "" if loss.proven else "By Zen's estimate, "
    if loss.cause is LossCause.ENDED_AHEAD:
        ending = "lost on time" if outcome and outcome.reason is EndReason.TIME else "resigned"
        ending = "lost" if outcome and outcome.reason is None else ending
        return f"{hedge}{loser} {ending} {'with a forced win' if loss.proven else 'while ahead'}."
    if loss.ply is None:
        sentence = f"{hedge}{loser} never had {'a forced win' if loss.proven else 'the lead'}."
        if not loss.proven or len(moves) < 2 or moves[0].side is winner:
            return sentence
        answer = f"{variant.side_names[winner].capitalize()} answered {moves[0].move} with {moves[1].move}"
        return f"{sentence} {answer}, and never let the win go."
    move = moves[loss.ply - 1]
    if loss.cause is LossCause.ROLL:
        return f"{hedge}{loser} lost the game by the roll before move {move.ply}."
    sentence = f"{hedge}{loser} lost the game with move {move.ply}, {move.move}."
    if not move.better_moves:
        return sentence
    choices, best = either(list(move.better_moves)), max(move.better_moves.values())
    return f"{sentence} Playing {choices} would have {'won' if best == WON else 'been better'}."
