import pytest
from hypothesis import given
from hypothesis import strategies as st

from t3hex import DICE
from t3hex.audit import Finding, audit_log
from t3hex.log import codec
from t3hex.log.commands import Abort, ClaimTimeout, Credit, Resign
from t3hex.log.entries import Entry, chained
from t3hex.log.events import Credited, Ended, EndReason, Moved, Outcome, Rolled, Started
from t3hex.log.seals import LOG_SEAL, STATEMENT, PrivateKey
from t3hex.log.views import receipt
from t3hex.rules import dice
from t3hex.v1.events_pb2 import Event
from tests.support.games import (
    FIRST,
    GAME_ID,
    KEY,
    MINUTE,
    SECOND,
    SECRET,
    SOLDIERS_WIN,
    LocalGame,
    random_game,
)

CHAIN, RESIGN, TIME, _ = EndReason
WINNING_CHAIN = ("a1", "a2", "a3", "a4", "a5", "a6")


def audit(entries, keys=(KEY.public,), receipts=()):
    return audit_log(GAME_ID, entries, keys, receipts)


def forged(game, *events):
    """The game's log with more events, hashed and sealed as the holder of the key could."""
    entries = game.log.entries
    for event in events:
        stored = codec.encode(GAME_ID, len(entries) + 1, event).SerializeToString()
        head = chained(entries[-1].hash if entries else bytes(32), stored)
        seal = (KEY.public.key_id, KEY.sign(LOG_SEAL + head)) if isinstance(event, Ended) else ()
        entries.append(Entry(stored, head, *seal))
    return entries


def assert_broken(entries, number, saying, **options):
    verdict = audit(entries, **options)
    assert (verdict.finding, verdict.event_number) == (Finding.BROKEN, number), verdict
    assert saying in verdict.why


@given(st.integers())
def test_every_honest_game_is_sound_and_every_prefix_of_it_is_not(seed):
    log = random_game(seed).log
    assert audit(log.entries)[1:5] == (Finding.SOUND, log.last_number, "", log.state)
    settled = {step.last_number for step in log.steps}
    for length in range(log.last_number):
        assert audit(log.entries[:length]).finding is (
            Finding.UNSEALED if length in settled else Finding.BROKEN
        )


@pytest.mark.parametrize("moves", [[], ["a1"], ["a1", "swap"]])
@pytest.mark.parametrize(
    ("command", "wait"), [(Resign(FIRST), 0), (Resign(SECOND), 0), (ClaimTimeout(), MINUTE + 1)]
)
def test_every_kind_of_ending_is_sound(moves, command, wait):
    game = LocalGame().play(*moves)
    game.do(command, after=wait)
    assert audit(game.log.entries).finding is Finding.SOUND


@given(st.integers(), st.data())
def test_any_changed_bit_is_caught_at_its_own_event(seed, data):
    entries = random_game(seed).log.entries
    index = data.draw(st.integers(0, len(entries) - 1))
    field = data.draw(st.sampled_from(["event", "hash", *["signature"] * bool(entries[index].signature)]))
    value = getattr(entries[index], field)
    flipped = int.from_bytes(value) ^ 1 << data.draw(st.integers(0, len(value) * 8 - 1))
    entries[index] = entries[index]._replace(**{field: flipped.to_bytes(len(value))})
    assert_broken(entries, index + 1, "")


@pytest.mark.parametrize(
    ("change", "number", "saying"),
    [
        (lambda own, other: own[:3] + own[4:], 4, "missing"),
        (lambda own, other: own[1:], 1, "missing"),
        (lambda own, other: own[:4] + own[3:], 5, "repeated"),
        (lambda own, other: [*own, own[-1]], 14, "repeated"),
        (lambda own, other: [*own[:3], own[4], own[3], *own[5:]], 4, "out of order"),
        (lambda own, other: [*own[:3], other[3], *own[4:]], 4, "another game"),
        (lambda own, other: own[:-1], 13, "cut off"),
        (lambda own, other: [*own[:-1], Entry(*own[-1][:2])], 13, "no seal"),
        (lambda own, other: [*own[:-1], own[-1]._replace(signature=other[-1].signature)], 13, "false"),
        (lambda own, other: [own[0]._replace(key_id="x"), *own[1:]], 1, "does not end the game"),
    ],
)
def test_events_dropped_repeated_reordered_or_borrowed_are_named(change, number, saying):
    own, other = (
        LocalGame(game_id=game_id).play(*SOLDIERS_WIN).log.entries for game_id in (GAME_ID, "d" * 16)
    )
    assert_broken(change(own, other), number, saying)


def test_an_unknown_key_fails_and_a_retired_one_still_verifies():
    entries, newer = LocalGame().play(*SOLDIERS_WIN).log.entries, PrivateKey(bytes(32)).public
    assert_broken(entries, 13, "unknown key", keys=[newer])
    assert audit(entries, keys=[newer, KEY.public]).finding is Finding.SOUND


def test_a_signed_statement_cannot_pass_for_a_seal():
    entries = LocalGame().play(*SOLDIERS_WIN).log.entries
    entries[-1] = entries[-1]._replace(signature=KEY.sign(STATEMENT + entries[-1].hash))
    assert_broken(entries, 13, "false")


@pytest.mark.parametrize(
    ("event", "saying"),
    [
        (lambda now: Moved(now, FIRST, "a1"), "CELL_OCCUPIED"),
        (lambda now: Moved(now, FIRST, "z9"), "BAD_MOVE"),
        (lambda now: Moved(now, FIRST, "swap"), "SWAP_NOT_ALLOWED"),
        (lambda now: Moved(now, SECOND, "c3"), "NOT_YOUR_TURN"),
        (lambda now: Moved(now, FIRST, "C3"), "spelt"),
        (lambda now: Moved(now + MINUTE + 250, FIRST, "c3"), "0.25 s after the deadline"),
        (lambda now: Moved(now - 1, FIRST, "c3"), "earlier"),
        (lambda now: Ended(now + MINUTE - 1500, Outcome(SECOND, TIME, FIRST)), "1.5 s away"),
        (lambda now: Ended(now + MINUTE + 1, Outcome(FIRST, TIME, SECOND)), "Soldiers ran out of time"),
        (lambda now: Ended(now + MINUTE + 1, Outcome(None, TIME, FIRST)), "T3rminators won"),
        (lambda now: Ended(now, Outcome(FIRST, RESIGN, FIRST)), "T3rminators won"),
        (lambda now: Ended(now, Outcome(SECOND, RESIGN, FIRST), SECRET), "dice secret"),
        (lambda now: Ended(now, Outcome(FIRST, CHAIN, FIRST, WINNING_CHAIN)), "no move has completed"),
        (lambda now: Rolled(now, (((1, 1), (2, 2)),)), "No roll is due"),
        (lambda now: Started(now, LocalGame().terms), "started already"),
    ],
)
def test_a_log_that_is_properly_hashed_and_sealed_fails_if_the_referee_would_not_have_written_it(
    event, saying
):
    game = LocalGame().play("a1", "f1")
    assert_broken(forged(game, event(game.now)), 4, saying)


@pytest.mark.parametrize(
    "following",
    [
        lambda now: Ended(now, Outcome(SECOND, CHAIN, SECOND, WINNING_CHAIN)),
        lambda now: Ended(now, Outcome(FIRST, CHAIN, FIRST, WINNING_CHAIN[1:])),
        lambda now: Ended(now, Outcome(SECOND, RESIGN, FIRST)),
        lambda now: Moved(now, SECOND, "f6"),
    ],
)
def test_a_winning_move_must_be_followed_by_its_own_result_and_chain(following):
    game = LocalGame().play(*SOLDIERS_WIN[:-1])
    assert_broken(forged(game, Moved(game.now, FIRST, "a6"), following(game.now)), 13, "Soldiers won")


def test_nothing_may_follow_the_end():
    game = LocalGame().play(*SOLDIERS_WIN)
    assert_broken(forged(game, Moved(game.now, SECOND, "f6")), 14, "after the end")


@pytest.mark.parametrize(
    ("field", "value", "saying"),
    [("format_version", 2, "format 2"), ("variant", "go", "no variant"), ("size", 99, "99")],
)
def test_a_log_of_an_unknown_format_variant_or_size_is_named_as_such(field, value, saying):
    event = Event.FromString(LocalGame().log.entries[0].event)
    setattr(event.started, field, value)
    stored = event.SerializeToString()
    assert_broken([Entry(stored, chained(bytes(32), stored))], 1, saying)


def test_receipts_expose_a_game_that_the_holder_of_the_key_has_rewritten():
    honest = LocalGame().play(*SOLDIERS_WIN).log
    receipts = [receipt(step) for step in honest.steps[1::2]]
    assert audit(honest.entries, receipts=receipts).finding is Finding.SOUND

    rewritten = LocalGame().play("a1", "f1")
    rewritten.do(Resign(FIRST))
    assert audit(rewritten.log.entries).finding is Finding.SOUND
    assert_broken(rewritten.log.entries, 4, "rewritten", receipts=receipts)
    assert_broken(honest.entries[:5], 6, "receipt for event 13", receipts=receipts)


def test_a_later_receipt_does_not_cancel_an_earlier_one_for_the_same_event():
    before, after = LocalGame().play("a1").log, LocalGame().play("b1").log
    assert_broken(after.entries, 2, "rewritten", receipts=[receipt(log.steps[-1]) for log in (before, after)])


def test_rule_15_a_credit_and_an_operators_abort_are_sound():
    game = LocalGame().play("a1", "b1")
    game.do(Credit(game.now + 5, game.now + 9 * MINUTE), after=9 * MINUTE)
    game.play("c1").do(Abort())
    assert audit(game.log.entries).finding is Finding.SOUND


@pytest.mark.parametrize(
    ("start", "end", "at"),
    [(-1, 5_000, 5_000), (MINUTE + 1, 2 * MINUTE, 2 * MINUTE), (0, 35_001, 5_000), (2_000, 1_000, 5_000)],
    ids=["before the move began", "after its deadline", "too far ahead", "backwards"],
)
def test_rule_15_a_credit_for_time_that_was_not_the_movers_fails(start, end, at):
    game = LocalGame().play("a1", "b1")
    assert_broken(forged(game, Credited(game.now + at, game.now + start, game.now + end)), 4, "gives back")


def with_loaded_roll(revealed):
    game = LocalGame(DICE).play("a1")
    moved = Moved(game.now, game.state.to_move, "a2")
    loaded = tuple(throw[::-1] for throw in dice.roll(SECRET, ["a1", "a2"]))
    ending = Ended(game.now, Outcome(SECOND, RESIGN, FIRST), revealed)
    return forged(game, moved, Rolled(game.now, loaded), ending)


def test_every_throw_is_worked_out_again_from_the_revealed_secret():
    assert_broken(with_loaded_roll(SECRET), 5, "not the throws")


@pytest.mark.parametrize("revealed", [b"", bytes(32)])
def test_a_secret_that_is_withheld_or_is_not_the_one_committed_to_fails(revealed):
    assert_broken(with_loaded_roll(revealed), 6, "dice secret")


def test_a_roll_cannot_be_skipped_or_malformed_even_before_the_secret_is_known():
    game = LocalGame(DICE).play("a1")
    moved = Moved(game.now, game.state.to_move, "a2")
    assert_broken(forged(game, moved, Moved(game.now, FIRST, "a3")), 5, "A roll is due")
    assert_broken(forged(game, moved, Rolled(game.now, (((9, 9), (1, 1)),))), 5, "from 1 to 6")
    assert_broken(forged(game, moved, Rolled(game.now, (((6, 6, 6), (1,)),))), 5, "from 1 to 6")
