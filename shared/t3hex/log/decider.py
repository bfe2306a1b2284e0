"""The referee: `decide` turns a command into events, and `evolve` folds an event into the state."""

from t3hex.log.commands import Abort, Command, Credit, Move, Resign, Start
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
from t3hex.rules.tuples import built

LONGEST_RECONNECT_MS = 30_000


def decide(
    state: State | None, command: Command, now: Instant, dice_secret: bytes = b""
) -> tuple[Event, ...]:
    """The events that the command causes; none if it has been carried out already, or is a claim not due.

    Once the deadline has passed, a move, a resignation or a claim ends the game on time. Decided again after
    that, the move or resignation is refused as too late.
    """
    if type(command) is Start:
        return _start(state, command.terms, now, dice_secret)
    if state is None:
        raise Refusal(Reason.GAME_NOT_FOUND, "The game has not started.")
    terms, position, _, _, time, _, _, outcome = state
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
    if type(command) is Credit:
        return _credit(state, mover, command, now)
    if type(command) is Abort:
        return (Ended(now, Outcome(None, EndReason.OPERATOR, None), dice_secret),)
    if now > state.deadline(mover):
        return (Ended(now, _timeout(state, mover), dice_secret),)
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
        time = event.time
        return State(terms, terms.variant.start(terms.size), banks, time, time, time, time)
    assert state is not None, "a log begins with its start"
    terms, position, banks, start_time, _, clock_start, _, _ = state
    if type(event) is Moved:
        time, side, move = event
        banks = state.banks_at(time, side)
        return built(State, (terms, position.after(side, move), banks, start_time, time, time, time, None))
    if type(event) is Rolled:
        return state._replace(position=position.after_roll(event.roll))
    if type(event) is Credited:
        time, start, end = event
        return State(terms, position, banks, start_time, time, clock_start + end - start, end)
    if (mover := position.to_move) is not None:
        banks = state.banks_at(min(event.time, state.deadline(mover)), mover)
    return State(terms, position, banks, start_time, event.time, event.time, event.time, event.outcome)


def _start(state: State | None, terms: Terms, now: Instant, dice_secret: bytes) -> tuple[Event, ...]:
    if state is not None:
        if _request_behind(state.terms) != _request_behind(terms):
            raise Refusal(Reason.REQUEST_ID_REUSED, "That request id has already started a different game.")
        return ()
    if terms.players[0] == terms.players[1] or not all(terms.players):
        raise Refusal(Reason.BAD_REQUEST, "A game needs two different players.")
    if terms.move_limit <= 0 or (terms.bank is not None and terms.bank <= 0):
        raise Refusal(Reason.BAD_REQUEST, "A game's move limit and bank must be more than nothing.")
    if terms.rated and any(map(Zen.of, terms.players)):
        raise Refusal(Reason.BAD_REQUEST, "A game against Zen cannot be rated.")
    # `offer` refuses any board but the variant's own.
    if terms.variant.has_dice and terms.rated > terms.variant.offer(terms.size).rated:
        raise Refusal(Reason.BAD_REQUEST, f"A game of {terms.variant.display_name} cannot be rated.")
    return (Started(now, terms), *_due(terms.variant.start(terms.size), now, dice_secret))


def _request_behind(terms: Terms) -> object:
    """The terms that a caller chose. The rest may come out differently when a start is retried."""
    return terms.variant, terms.size, set(terms.players), terms.bank, terms.rated


def _was_played(position: Position, command: Move) -> bool:
    side, ply, move = command
    return ply > 0 and position.movers[ply - 1] is side and position.moves[ply - 1] == move.strip().lower()


def _led_to(outcome: Outcome, command: Command) -> bool:
    """Whether the game's end is all that the command asks for."""
    if type(command) is Resign:
        return outcome.reason is EndReason.RESIGN and outcome.ended_by is command.side
    if type(command) is Abort:
        return outcome.reason is EndReason.OPERATOR
    return type(command) is not Move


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


def _timeout(state: State, mover: Side) -> Outcome:
    """Zen misses a deadline only when it is down, and nobody wins by that."""
    if Zen.of(state.terms.players[mover]):
        return Outcome(None, EndReason.TIME, mover)
    return _forfeit(state.position, mover, EndReason.TIME)


def _credit(state: State, mover: Side, command: Credit, now: Instant) -> tuple[Event, ...]:
    """Only for time that was the mover's to use, and never twice for the same time."""
    start, end = max(command.start, state.credited_to), min(command.end, now + LONGEST_RECONNECT_MS)
    return (Credited(now, start, end),) if start < end and start <= state.deadline(mover) else ()
