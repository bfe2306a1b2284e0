"""The referee: `decide` turns a command into events, and `evolve` folds an event into the state."""

from typing import assert_never

from t3hex.log.commands import Abort, ClaimTimeout, Command, Credit, Move, Resign, Start
from t3hex.log.events import (
    Credited,
    Ended,
    EndReason,
    Event,
    Instant,
    Moved,
    Outcome,
    Rolled,
    Started,
    Terms,
)
from t3hex.log.state import State
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position, Side, Zen, dice

LONGEST_RECONNECT_MS = 30_000


def decide(
    state: State | None, command: Command, now: Instant, dice_secret: bytes = b""
) -> tuple[Event, ...]:
    """Returns the events that a command causes, or raises a `Refusal`.

    A repeated command and an early timeout claim cause no events. After the deadline, a move, a resignation or a
    claim ends the game on time; deciding that move or resignation again then refuses it as too late.
    """
    if isinstance(command, Start):
        return _start(state, command.terms, now, dice_secret)
    if state is None:
        raise Refusal(Reason.GAME_NOT_FOUND, "The game has not started.")
    position, outcome = state.position, state.outcome
    if now < state.time:
        now = state.time
    match command:
        case Move():
            if 0 < command.ply <= len(position.moves) and _was_played(position, command):
                return ()
            mover = _require_mover(state)
            if now > state.deadline(mover):
                return _timeout(state, mover, now, dice_secret)
            return _move(position, mover, command, now, dice_secret)
        case Resign(side):
            if outcome and outcome.reason is EndReason.RESIGN and outcome.ended_by is side:
                return ()
            timeout = _timeout(state, _require_mover(state), now, dice_secret)
            return timeout or (Ended(now, _resignation(position, command), dice_secret),)
        case ClaimTimeout():
            return () if outcome else _timeout(state, _require_mover(state), now, dice_secret)
        case Credit():
            return () if outcome else _credit(state, _require_mover(state), command, now)
        case Abort():
            if outcome and outcome.reason is EndReason.OPERATOR:
                return ()
            _require_mover(state)
            return (Ended(now, Outcome(None, EndReason.OPERATOR, None), dice_secret),)
        case _:
            assert_never(command)


def evolve(state: State | None, event: Event) -> State:
    """Returns the state after an event that `decide` produced."""
    time = event.time
    if isinstance(event, Started):
        terms = event.terms
        banks = None if terms.bank is None else (terms.bank, terms.bank)
        return State(terms, terms.variant.start(terms.size), banks, time, time, time, time)
    assert state is not None, "a log begins with its start"
    terms, position, banks, start_time, _, clock_start, _, _ = state
    match event:
        case Moved():
            banks = state.banks_at(time, event.side)
            return State(terms, position.after(event.side, event.move), banks, start_time, time, time, time)
        case Rolled():
            return state._replace(position=position.after_roll(event.roll))
        case Credited(_, start, end):
            return State(terms, position, banks, start_time, time, clock_start + end - start, end)
        case Ended():
            if (mover := position.to_move) is not None:
                banks = state.banks_at(min(time, state.deadline(mover)), mover)
            return State(terms, position, banks, start_time, time, time, time, event.outcome)
        case _:
            assert_never(event)


def _start(state: State | None, terms: Terms, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    """Audits run this too, so it must not look at what is on offer: `Setup.offered` does that for new games."""
    if state is not None:
        if _requested_terms(state.terms) != _requested_terms(terms):
            raise Refusal(Reason.REQUEST_ID_REUSED, "That request id has already started a different game.")
        return ()
    if terms.players[0] == terms.players[1] or not all(terms.players):
        raise Refusal(Reason.BAD_REQUEST, "A game needs two different players.")
    if terms.move_limit <= 0 or (terms.bank is not None and terms.bank <= 0):
        raise Refusal(Reason.BAD_REQUEST, "A game's move limit and bank must be more than nothing.")
    if terms.rated and any(map(Zen.of, terms.players)):
        raise Refusal(Reason.BAD_REQUEST, "A game against Zen cannot be rated.")
    return (Started(now, terms), *_forced_events(terms.variant.start(terms.size), now, dice_secret))


def _requested_terms(terms: Terms) -> object:
    """Returns the terms that the caller chose. The others may differ when a start is retried."""
    return terms.variant, terms.size, set(terms.players), terms.bank, terms.rated


def _was_played(position: Position, command: Move) -> bool:
    index = command.ply - 1
    return position.movers[index] is command.side and position.moves[index] == command.move.strip().lower()


def _require_mover(state: State) -> Side:
    """Returns the side on turn, or refuses because the game is over."""
    variant = state.terms.variant
    if state.outcome is not None:
        raise Refusal(Reason.GAME_OVER, f"The game is over. {state.outcome.describe(variant)}")
    mover = variant.next_side(state.position)
    assert mover is not None, "commands are decided only on a settled state"
    return mover


def _move(
    position: Position, mover: Side, command: Move, now: Instant, dice_secret: bytes
) -> tuple[Event, ...]:
    side, ply, text = command.side, command.ply, command.move
    if ply != (next_ply := len(position.moves) + 1):
        raise Refusal(
            Reason.STALE_PLY, f"That move was meant for ply {ply}, but the game is at ply {next_ply}."
        )
    if side is not mover:
        position.board.read_move(text)
        name = position.variant.side_names[mover].capitalize()
        raise Refusal(Reason.NOT_YOUR_TURN, f"It is not your turn: {name} to move.")
    move = position.checked(mover, text)
    moved = Moved(now, mover, move)
    if position.variant.has_dice or position.wins(mover, move):
        return (moved, *_forced_events(position.after(mover, move), now, dice_secret))
    return (moved,)


def _forced_events(position: Position, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    """Returns the event that a position forces before anyone can act: the end of the game, or a roll."""
    if (winner := position.winner) is not None:
        return (Ended(now, Outcome(winner, EndReason.CHAIN, winner, position.chain), dice_secret),)
    if position.variant.next_side(position) is None:
        return (Rolled(now, dice.roll(dice_secret, position.moves)),)
    return ()


def _resignation(position: Position, command: Resign) -> Outcome:
    outcome = _forfeit(position, command.side, EndReason.RESIGN)
    if command.abort_only and outcome.winner is not None:
        raise Refusal(Reason.TOO_LATE_TO_ABORT, "You have moved, so the game can no longer be aborted.")
    return outcome


def _forfeit(position: Position, side: Side, reason: EndReason) -> Outcome:
    """A side that gives up before its own first move aborts the game."""
    return Outcome(side.other if side in position.movers else None, reason, side)


def _timeout(state: State, mover: Side, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    """Ends the game if the mover's deadline has passed."""
    if now <= state.deadline(mover):
        return ()
    if Zen.of(state.terms.players[mover]):  # Zen misses a deadline only in an outage, so nobody wins.
        return (Ended(now, Outcome(None, EndReason.TIME, mover), dice_secret),)
    return (Ended(now, _forfeit(state.position, mover, EndReason.TIME), dice_secret),)


def _credit(state: State, mover: Side, command: Credit, now: Instant) -> tuple[Event, ...]:
    """Credits only time in which the mover's clock ran, and never the same time twice."""
    start, end = max(command.start, state.credited_to), min(command.end, now + LONGEST_RECONNECT_MS)
    return (Credited(now, start, end),) if start < end and start <= state.deadline(mover) else ()
