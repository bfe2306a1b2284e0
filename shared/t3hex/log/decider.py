"""The referee: `decide` turns a command into events, and `evolve` folds an event into the state."""

from t3hex.log.commands import ClaimTimeout, Command, Move, Resign, Start
from t3hex.log.events import Ended, EndReason, Event, Instant, Moved, Outcome, Rolled, Started, Terms
from t3hex.log.state import State
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position, Side, Zen, dice
from t3hex.rules.tuples import built


def decide(
    state: State | None, command: Command, now: Instant, dice_secret: bytes = b""
) -> tuple[Event, ...]:
    """The events that the command causes; none if it has been carried out already, or is a claim not due.

    Once the deadline has passed, any command ends the game on time. Decided again after that, a move or
    resignation is refused as too late.
    """
    if type(command) is Start:
        return _start(state, command.terms, now, dice_secret)
    if state is None:
        raise Refusal(Reason.GAME_NOT_FOUND, "The game has not started.")
    terms, position, _, _, time, outcome = state
    if type(command) is Move and command.ply <= len(position.moves) and _was_played(position, command):
        return ()
    if outcome is not None:
        if _led_to(outcome, command):
            return ()
        raise Refusal(Reason.GAME_OVER, f"The game is over. {outcome.describe(terms.variant)}")
    mover = terms.variant.next_side(position)
    assert mover is not None, "commands are decided only on a settled state"
    if now < time:
        now = time
    if now > state.deadline(mover):
        return (Ended(now, _forfeit(position, mover, EndReason.TIME), dice_secret),)
    if type(command) is Move:
        return _move(position, mover, command, now, dice_secret)
    if type(command) is Resign:
        return (Ended(now, _forfeit(position, command.side, EndReason.RESIGN), dice_secret),)
    return ()


def evolve(state: State | None, event: Event) -> State:
    """The state after an event that `decide` gave."""
    if type(event) is Started:
        terms = event.terms
        banks = None if terms.bank is None else (terms.bank, terms.bank)
        return State(terms, terms.variant.start(terms.size), banks, event.time, event.time)
    assert state is not None, "a log begins with its start"
    terms, position, banks, start_time, time, _ = state
    if type(event) is Moved:
        time, side, move = event
        return built(
            State, (terms, position.after(side, move), state.banks_at(time, side), start_time, time, None)
        )
    if type(event) is Rolled:
        return State(terms, position.after_roll(event.roll), banks, start_time, time)
    if (mover := position.to_move) is not None:
        banks = state.banks_at(min(event.time, state.deadline(mover)), mover)
    return State(terms, position, banks, start_time, event.time, event.outcome)


def _start(state: State | None, terms: Terms, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    if state is not None:
        if _request_behind(state.terms) != _request_behind(terms):
            raise Refusal(Reason.REQUEST_ID_REUSED, "That request id has already started a different game.")
        return ()
    if terms.players[0] == terms.players[1]:
        raise Refusal(Reason.BAD_REQUEST, "A game needs two different players.")
    if terms.rated and any(map(Zen.of, terms.players)):
        raise Refusal(Reason.BAD_REQUEST, "A game against Zen cannot be rated.")
    return (Started(now, terms), *_due(terms.variant.start(terms.size), now, dice_secret))


def _request_behind(terms: Terms) -> object:
    """The terms that a caller chose. The rest may come out differently when a start is retried."""
    return terms.variant, terms.size, set(terms.players), terms.bank, terms.rated


def _was_played(position: Position, command: Move) -> bool:
    side, ply, move = command
    return ply > 0 and position.movers[ply - 1] is side and position.moves[ply - 1] == move.strip().lower()


def _led_to(outcome: Outcome, command: Command) -> bool:
    """Whether the game's end is all that the command asks for."""
    resigned = Resign(outcome.ended_by) if outcome.reason is EndReason.RESIGN else None
    return type(command) is ClaimTimeout or command == resigned


def _move(
    position: Position, mover: Side, command: Move, now: Instant, dice_secret: bytes
) -> tuple[Event, ...]:
    side, ply, text = command
    if ply != (next_ply := len(position.moves) + 1):
        raise Refusal(
            Reason.STALE_PLY, f"That move was meant for ply {ply}, but the game is at ply {next_ply}."
        )
    if side is not mover:
        position.board.read_move(text)
        name = position.variant.side_names[mover].capitalize()
        raise Refusal(Reason.NOT_YOUR_TURN, f"It is not your turn: {name} to move.")
    move = position.checked(mover, text)
    moved = built(Moved, (now, mover, move))
    if position.variant.has_dice or position.wins(mover, move):
        return (moved, *_due(position.after(mover, move), now, dice_secret))
    return (moved,)


def _due(position: Position, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    """What must follow from a position before anyone can act in it."""
    if (winner := position.winner) is not None:
        return (Ended(now, Outcome(winner, EndReason.CHAIN, winner, position.chain), dice_secret),)
    if position.variant.next_side(position) is None:
        return (Rolled(now, dice.roll(dice_secret, position.moves)),)
    return ()


def _forfeit(position: Position, side: Side, reason: EndReason) -> Outcome:
    """A side that gives up before its own first move aborts the game."""
    return Outcome(side.other if side in position.movers else None, reason, side)
