"""An analysis or a review, for people and for scripts."""

from t3hex.analysis import Analysis, Judgement, Outlook, Review, ReviewedMove
from t3hex.analysis.scope import require_mover
from t3hex.records import Record
from t3hex.rules import Position, Variant
from t3hex_cli.output import printable, say, table
from t3hex_cli.terminal.drawing import board_lines
from t3hex_cli.terminal.summaries import summary
from t3hex_cli.terminal.timelines import show_heading


def show_analysis(position: Position, analysis: Analysis) -> None:
    mover = position.variant.side_names[require_mover(position)].capitalize()
    say("\n".join(board_lines(position)))
    say(f"\n{mover} to move: {analysis.outlook}{'' if analysis.outlook.proven else ' to win, by estimate'}.")
    table(("Move", "Chance"), analysis.moves.items())


def show_review(record: Record, review: Review) -> None:
    variant = record.position.variant
    show_heading(record)
    if review.moves:
        headings = ["Ply", "Side", "Move", "Before", "After", "Judgement", "Better"]
        if variant.has_dice:
            headings.insert(2, "Roll")
        table(headings, (_row(variant, move) for move in review.moves))
        say("Chances are the mover's. A percentage is an estimate.\n")
    if lessons := [
        each for each in review.moves if each.comment and each.judgement is not Judgement.ALREADY_LOST
    ]:
        say("".join(printable(f"Move {each.ply}, {each.move}: {each.comment}") + "\n" for each in lessons))
    if record.outcome:
        say(record.outcome.describe(variant))
    say(printable(review.summary))


def show_where_to_retry(record: Record, ply: int) -> None:
    if any((position := record.positions()[ply - 1]).pieces):
        say("\n".join([f"\nThe board before move {ply}:", *board_lines(position)]))
    say(f"Add --retry to try move {ply} again, against Zen.")


def _row(variant: Variant, move: ReviewedMove) -> list[object]:
    luck = [f"{move.luck:+.0%}" if abs(move.luck) >= 0.005 else ""] if variant.has_dice else []
    judgement = "" if move.judgement is Judgement.ALREADY_LOST else move.judgement
    side = variant.side_names[move.side].capitalize()
    return [move.ply, side, *luck, move.move, move.before, move.after, judgement, " ".join(move.better_moves)]


def analysis_object(game_id: str, position: Position, analysis: Analysis) -> dict[str, object]:
    return summary(game_id, position, None) | _outlook(analysis.outlook) | {"best": _moves(analysis.moves)}


def review_object(record: Record, review: Review) -> dict[str, object]:
    names, loss = record.position.variant.side_names, review.loss
    return summary(record.game_id, record.position, record.outcome) | {
        "review": [
            {
                "ply": move.ply,
                "side": names[move.side],
                "move": move.move,
                "judgement": move.judgement,
                "before": _outlook(move.before),
                "after": _outlook(move.after),
                "better": _moves(move.better_moves),
                "luck": round(move.luck, 3),
                "comment": move.comment,
            }
            for move in review.moves
        ],
        "loss": loss and loss._asdict(),
        "summary": review.summary,
        "retry_ply": review.retry_ply,
    }


def _outlook(outlook: Outlook) -> dict[str, object]:
    chance = outlook.chance if outlook.proven else Outlook.estimate(outlook.chance).chance
    return {"chance": round(chance, 3), "proven": outlook.proven}


def _moves(moves: dict[str, Outlook]) -> list[dict[str, object]]:
    return [{"move": move, **_outlook(outlook)} for move, outlook in moves.items()]
