import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from t3hex import DICE, T3, Refusal, Side
from t3hex.log.commands import Abort, ClaimTimeout, Credit, Move, Resign, Start
from t3hex.log.entries import NO_HASH, Entry, chained
from t3hex.log.events import Credited, Ended, EndReason, Moved, Outcome
from t3hex.log.game_log import GameLog
from t3hex.log.views import game_view, position_in
from t3hex.rules.rating import rating
from t3hex_game.commands.heartbeat import credit_for
from t3hex_game.wiring import Settings
from tests.support.calls import refused
from tests.support.games import (
    FIRST,
    GAME_ID,
    MINUTE,
    PLAYERS,
    SECOND,
    SOLDIERS_WIN,
    START,
    LocalGame,
    random_game,
)

CHAIN, RESIGN, TIME, _ = EndReason


def test_rule_11_a_move_may_arrive_at_the_last_millisecond_of_its_60_seconds():
    game = LocalGame().play("a1", "b1")
    assert game.do(ClaimTimeout(), after=MINUTE) == ()
    assert game.move("c1") == (Moved(game.now, FIRST, "c1"),)


def test_rule_11_only_the_movers_bank_runs_and_nothing_is_added():
    game = LocalGame().play("a1", after=7_000).play("b1", after=2_000).play("c1", after=500)
    assert game.state.banks == (10 * MINUTE - 7_500, 10 * MINUTE - 2_000)


def test_rule_11_the_deadline_is_the_bank_when_that_is_less_than_the_move_limit():
    game = LocalGame(bank=70_000).play("a1", "b1", after=50_000)
    assert game.state.deadline(FIRST) == game.now + 20_000
    assert game.do(ClaimTimeout(), after=20_001) == (Ended(game.now, Outcome(SECOND, TIME, FIRST)),)
    assert game.state.banks == (0, 20_000)


def test_rule_11_with_no_bank_the_move_limit_still_holds():
    game = LocalGame(bank=None).play(*SOLDIERS_WIN[:-1], after=MINUTE)
    assert game.do(ClaimTimeout(), after=MINUTE + 1)[0].outcome == Outcome(SECOND, TIME, FIRST)


@pytest.mark.parametrize(("moves", "side"), [([], FIRST), (["a1"], SECOND)])
def test_rule_12_missing_ones_own_first_deadline_aborts(moves, side):
    game = LocalGame().play(*moves)
    assert game.do(ClaimTimeout(), after=MINUTE + 1)[0].outcome == Outcome(None, TIME, side)


def test_rule_12_the_swap_counts_as_the_t3rminators_first_move():
    game = LocalGame().play("a1", "swap", "b1")
    assert game.do(ClaimTimeout(), after=MINUTE + 1)[0].outcome == Outcome(FIRST, TIME, SECOND)


def test_rule_13_a_late_move_ends_the_game_and_is_refused_even_if_it_would_have_won():
    game = LocalGame().play(*SOLDIERS_WIN[:-1])
    late = Move(FIRST, game.state.next_ply, SOLDIERS_WIN[-1])
    assert game.do(late, after=MINUTE + 1) == (Ended(game.now, Outcome(SECOND, TIME, FIRST)),)
    with refused("GAME_OVER", "Soldiers ran out of time"):
        game.do(late)


def test_rule_13_resigning_after_the_opponent_has_run_out_of_time_does_not_lose():
    game = LocalGame().play("a1", "b1")
    assert game.do(Resign(SECOND), after=MINUTE + 1)[0].outcome == Outcome(SECOND, TIME, FIRST)


@pytest.mark.parametrize("side", Side)
def test_rule_14_either_player_may_resign_on_turn_or_not(side):
    assert LocalGame().play("a1", "b1").do(Resign(side))[0].outcome == Outcome(side.other, RESIGN, side)


@pytest.mark.parametrize(
    ("moves", "side", "winner"),
    [([], FIRST, None), ([], SECOND, None), (["a1"], SECOND, None), (["a1"], FIRST, SECOND)],
)
def test_rule_14_resigning_before_ones_own_first_move_aborts(moves, side, winner):
    assert LocalGame().play(*moves).do(Resign(side))[0].outcome.winner is winner


@pytest.mark.parametrize(("moves", "side"), [([], FIRST), ([], SECOND), (["a1"], SECOND)])
def test_rule_14_a_player_who_has_not_moved_may_ask_only_to_abort_and_ask_again(moves, side):
    game = LocalGame().play(*moves)
    assert game.do(Resign(side, abort_only=True))[0].outcome == Outcome(None, RESIGN, side)
    assert game.do(Resign(side, abort_only=True)) == ()


@pytest.mark.parametrize(
    ("moves", "side"), [(["a1"], FIRST), (["c2", "swap"], FIRST), (["c2", "swap"], SECOND)]
)
def test_rule_14_an_abort_that_comes_after_ones_first_move_is_refused_and_is_no_resignation(moves, side):
    with refused("TOO_LATE_TO_ABORT"):
        LocalGame().play(*moves).do(Resign(side, abort_only=True))


def test_rule_15_time_in_an_outage_goes_back_to_the_move_and_to_the_bank():
    game = LocalGame().play("a1", "b1", after=0)
    outage = Credit(game.now + 10_000, game.now + 100 * MINUTE)
    assert game.do(outage, after=100 * MINUTE) == (Credited(game.now, outage.start, outage.end),)
    assert game.state.deadline(FIRST) == game.now + 50_000
    assert game.do(outage) == ()
    assert game.play("c1", after=50_000).state.banks == (9 * MINUTE, 10 * MINUTE)


def test_rule_15_a_move_made_within_the_time_to_reconnect_adds_nothing_to_the_bank():
    game = LocalGame()
    game.do(Credit(game.now, game.now + 40_000), after=10_000)
    assert game.play("a1", after=0).state.banks == (10 * MINUTE, 10 * MINUTE)


def test_rule_15_an_outage_that_began_after_the_deadline_saves_nobody():
    game = LocalGame().play("a1", "b1")
    assert game.do(Credit(game.now + MINUTE + 1, game.now + 5 * MINUTE), after=5 * MINUTE) == ()


def test_a_game_in_which_zen_misses_a_deadline_is_aborted_and_not_lost():
    game = LocalGame(players=("zen-master", PLAYERS[1])).play("a1", "b1")
    assert game.do(ClaimTimeout(), after=MINUTE + 1)[0].outcome == Outcome(None, TIME, FIRST)


def test_rule_17_a_rating_starts_at_1000_and_has_no_floor():
    assert (rating(0, 0), rating(2, 1), rating(0, 400)) == (1000, 1009, -200)


def test_rule_18_a_game_against_zen_cannot_be_rated():
    with refused("BAD_REQUEST", "Zen"):
        LocalGame(players=(PLAYERS[0], "zen-calm"), rated=True)


def test_nobody_plays_themselves():
    with refused("BAD_REQUEST", "different players"):
        LocalGame(players=(PLAYERS[0], PLAYERS[0]))


def test_a_winning_move_and_the_end_are_decided_together():
    game = LocalGame().play(*SOLDIERS_WIN[:-1])
    moved, ended = game.move("a6")
    assert (moved.move, ended.outcome) == (
        "a6",
        Outcome(FIRST, CHAIN, FIRST, ("a1", "a2", "a3", "a4", "a5", "a6")),
    )


def test_a_command_that_was_carried_out_causes_nothing_more_even_after_the_end():
    game = LocalGame().play("a1", "b1")
    game.do(Resign(FIRST))
    for again in (
        Start(game.terms),
        Move(FIRST, 1, " A1"),
        Move(SECOND, 2, "b1"),
        Resign(FIRST),
        ClaimTimeout(),
    ):
        assert game.do(again, after=MINUTE * 2) == ()


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (Move(FIRST, 1, "c1"), "STALE_PLY"),
        (Move(SECOND, 1, "a1"), "STALE_PLY"),
        (Move(FIRST, 5, "c1"), "STALE_PLY"),
        (Move(FIRST, -1, "a1"), "STALE_PLY"),
        (Move(SECOND, 3, "c1"), "NOT_YOUR_TURN"),
        (Move(FIRST, 3, "b1"), "CELL_OCCUPIED"),
        (Move(FIRST, 3, "z9"), "BAD_MOVE"),
    ],
)
def test_each_wrong_move_has_its_own_reason(command, reason):
    with refused(reason):
        LocalGame().play("a1", "b1").do(command)


def test_a_start_that_is_sent_again_with_other_terms_is_refused():
    game = LocalGame()
    with refused("REQUEST_ID_REUSED"):
        game.do(Start(game.terms._replace(size=8)))


def test_time_never_runs_backwards_within_a_game():
    game = LocalGame().play("a1")
    assert game.move("b1", after=-5_000)[0].time == game.now + 5_000


@given(st.integers())
def test_replay_equals_live_state_at_every_ply(seed):
    live = random_game(seed).log
    for step in live.steps:
        assert GameLog(GAME_ID, live.entries[: step.last_number]).state == step.state
        assert position_in(game_view(step)) == step.state.position


@given(st.integers(), st.sampled_from([T3, DICE]))
def test_a_refusal_changes_nothing_and_exactly_the_legal_moves_are_accepted(seed, variant):
    rng, game = random.Random(seed), LocalGame(variant)
    while (state := game.state).outcome is None:
        move = rng.choice([*state.position.board.cells, "swap", "?"])
        command = Move(rng.choice(list(Side)), state.next_ply + (rng.random() < 0.1), move)
        lawful = command == Move(state.to_move, state.next_ply, move) and move in state.position.legal_moves
        entries = game.log.entries
        try:
            assert game.do(command)
        except Refusal:
            assert not lawful
            assert (game.state, game.log.entries) == (state, entries)
        else:
            assert lawful


@pytest.mark.parametrize("seed", range(4))
def test_a_log_that_has_shed_its_early_states_gives_the_same_steps(seed):
    whole = random_game(seed).log

    def shed():
        log = GameLog(whole.game_id, whole.entries)
        log.shed(keep=2)
        return log

    assert (shed().entries, shed().steps) == (whole.entries, whole.steps)
    for number in range(1, whole.last_number + 1):
        assert shed().step_holding(number) == whole.step_holding(number)
    for ply in range(1, whole.state.next_ply):
        assert shed().step_of_ply(ply) == whole.steps[ply]


def test_rule_11_the_move_limit_is_60_seconds_unless_it_is_set():
    assert Settings.model_fields["move_seconds"].default == 60


def test_rule_13_the_soldiers_lose_on_time_even_when_the_swap_has_left_them_no_piece():
    game = LocalGame().play("a1", "swap")
    assert game.do(ClaimTimeout(), after=MINUTE + 1)[0].outcome == Outcome(SECOND, TIME, FIRST)


def test_rule_15_a_player_has_as_long_again_to_reconnect_from_3_to_30_seconds():
    assert [credit_for(0, end).end - end for end in (1_500, 10_000, 10 * MINUTE)] == [3_000, 10_000, 30_000]


@pytest.mark.parametrize("command", [Resign(FIRST), Abort()])
def test_an_end_that_was_overtaken_by_a_move_is_not_dated_before_it(command):
    assert LocalGame().play("a1", "b1").do(command, after=-5)[0].time == START + 2_000


def test_the_first_event_holds_every_term_that_the_verdict_depends_on():
    game = LocalGame(size=8, bank=70_000, move_limit=5_000, rated=True)
    assert GameLog(GAME_ID, game.log.entries).state.terms == game.terms


def test_a_log_is_replayed_from_its_stored_bytes_however_protobuf_would_encode_them_now():
    stored = (
        LocalGame().log.entries[0].event * 2
    )  # Every field is given twice, which decodes to the same event.
    assert GameLog(GAME_ID, [Entry(stored, chained(NO_HASH, stored))]).state == LocalGame().state
