"""The referee: `decide` turns a command into events, and `evolve` folds an event into the state."""

from t3hex.log.commands import ClaimTimeout, Command, Move, Resign, Start
from t3hex.log.events import Ended, EndReason, Event, Instant, Moved, Outcome, Rolled, Started, Terms
from t3hex.log.state import State
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position, Side, Zen, dice


def decide(
    state: State | None, command: Command, now: Instant, dice_secret: bytes = b""
) -> tuple[Event, ...]:
    """The events that the command causes; none if it has been carried out already, or is a claim not due.

    Once the deadline has passed, any command ends the game on time. Decided again after that, a move or
    resignation is refused as too late.
    """
    if isinstance(command, Start):
        return _start(state, command.terms, now, dice_secret)
    if state is None:
        raise Refusal(Reason.GAME_NOT_FOUND, "The game has not started.")
    if _already_done(state, command):
        return ()
    if state.outcome is not None:
        raise Refusal(Reason.GAME_OVER, f"The game is over. {state.outcome.describe(state.terms.variant)}")
    mover = state.position.to_move
    assert mover is not None, "commands are decided only on a settled state"
    now = max(now, state.time)
    if now > state.deadline(mover):
        return (Ended(now, _forfeit(state, mover, EndReason.TIME), dice_secret),)
    match command:
        case Move():
            return _move(state, mover, command, now, dice_secret)
        case Resign():
            return (Ended(now, _forfeit(state, command.side, EndReason.RESIGN), dice_secret),)
        case ClaimTimeout():
            return ()


def evolve(state: State | None, event: Event) -> State:
    """The state after an event that `decide` gave."""
    if isinstance(event, Started):
        terms = event.terms
        banks = None if terms.bank is None else (terms.bank, terms.bank)
        return State(terms, terms.variant.start(terms.size), banks, event.time, event.time)
    assert state is not None, "a log begins with its start"
    match event:
        case Moved():
            time, side, move = event
            position = state.position.after(side, move)
            return State(state.terms, position, state.banks_at(time, side), state.start_time, time)
        case Rolled():
            return state._replace(position=state.position.after_roll(event.roll))
        case Ended():
            mover, banks = state.to_move, state.banks
            if mover is not None:
                banks = state.banks_at(min(event.time, state.deadline(mover)), mover)
            return state._replace(banks=banks, time=event.time, outcome=event.outcome)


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


def _already_done(state: State, command: Move | Resign | ClaimTimeout) -> bool:
    position, outcome = state.position, state.outcome
    match command:
        case Move():
            side, ply, move = command
            return (
                0 < ply <= len(position.moves)
                and position.movers[ply - 1] is side
                and position.moves[ply - 1] == move.strip().lower()
            )
        case Resign():
            return outcome is not None and (outcome.reason, outcome.ended_by) == (
                EndReason.RESIGN,
                command.side,
            )
        case ClaimTimeout():
            return outcome is not None


def _move(state: State, mover: Side, command: Move, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    position = state.position
    if command.ply != state.next_ply:
        message = f"That move was meant for ply {command.ply}, but the game is at ply {state.next_ply}."
        raise Refusal(Reason.STALE_PLY, message)
    if command.side is not mover:
        position.board.read_move(command.move)
        name = position.variant.side_names[mover].capitalize()
        raise Refusal(Reason.NOT_YOUR_TURN, f"It is not your turn: {name} to move.")
    move = position.checked(mover, command.move)
    return (Moved(now, mover, move), *_due(position.after(mover, move), now, dice_secret))


def _due(position: Position, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    """What must follow from a position before anyone can act in it."""
    if (winner := position.winner) is not None:
        return (Ended(now, Outcome(winner, EndReason.CHAIN, winner, position.chain), dice_secret),)
    if position.variant.next_side(position) is None:
        return (Rolled(now, dice.roll(dice_secret, position.moves)),)
    return ()


def _forfeit(state: State, side: Side, reason: EndReason) -> Outcome:
    """A side that gives up before its own first move aborts the game."""
    return Outcome(side.other if side in state.position.movers else None, reason, side)
