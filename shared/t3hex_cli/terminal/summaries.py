"""A game as the JSON object that scripts rely on, and its setup as a phrase."""

from t3hex.client import Game
from t3hex.log.events import Outcome
from t3hex.rules import Position, Side
from t3hex.rules.offers import in_words
from t3hex.setups import Setup


def setup_in_words(setup: Setup) -> str:
    bank = "no time bank" if setup.bank is None else f"{in_words(setup.bank)} each"
    move_limit = f", {in_words(setup.move_limit)} a move" if setup.move_limit else ""
    return f"{setup.variant.display_name} {setup.size}x{setup.size}, {bank}{move_limit}"


def summary(game_id: str, position: Position, outcome: Outcome | None) -> dict[str, object]:
    names = position.variant.side_names

    def name(side: Side | None) -> str | None:
        return None if side is None else names[side]

    fields: dict[str, object] = {
        "game_id": game_id or None,
        "variant": position.variant.name,
        "size": position.size,
        "moves": position.moves,
        "to_move": None if outcome else name(position.to_move),
        "status": "playing" if outcome is None else "aborted" if outcome.winner is None else "finished",
        "winner": outcome and name(outcome.winner),
        "reason": outcome and outcome.reason,
    }
    if position.start:
        stones = dict(zip(names, position.initial.stones, strict=True))
        fields["start"] = {**stones, "to_move": name(position.start.to_move)}
    if position.variant.has_dice:
        fields["rolls"] = [
            [dict(zip(names, throw, strict=True)) for throw in roll] for roll in position.rolls
        ]
    return fields


def game_summary(game: Game) -> dict[str, object]:
    notes = {"unrated_reason": game.message.unrated_reason, "void_reason": game.message.void_ruling.reason}
    fields = summary(game.game_id, game.position, game.outcome) | {"you": game.you}
    return fields | {name: text for name, text in notes.items() if text}
