"""Judging a game: from analyses that are given, and with the engine against the plain truth."""

from functools import cache
from itertools import count
from random import Random

import pytest

from t3hex import DICE, T3, Side
from t3hex.analysis import Analysis, Loss, Outlook
from t3hex.analysis.codec import decode_review, encode_review
from t3hex.analysis.outlooks import LOST, WON
from t3hex.log.events import EndReason, Outcome
from t3hex.records import Record
from t3hex.rules.dice import roll
from t3hex_zen.studies.analysis import Analyst
from t3hex_zen.studies.review import Reviewer, judge
from tests.unit.zen.plain_solver import winning_moves

SOLDIERS, T3RMINATORS = Side
RED_LEADS, BLUE_LEADS = (((6, 6), (1, 1)),), (((1, 1), (6, 6)),)
FOUR_MOVES = T3.start(6).play("a1", "a2", "a3", "a4")


def analysis(**moves):
    outlooks = {move: v if isinstance(v, Outlook) else Outlook(v, False) for move, v in moves.items()}
    return Analysis(max(outlooks.values()), outlooks)


def gave_up(side, reason=EndReason.RESIGN):
    return Outcome(side.other, reason, side)


def reviewed(position, looks):
    reviewer = Reviewer(Record(position), Analyst(0))
    while reviewer.moves_left:
        asked = count()
        reviewer.step(lambda asked=asked: next(asked) < looks)
    return reviewer.review()


def random_game(position, seed):
    random = Random(seed)
    while position.winner is None:
        due = position.roll_due
        position = (
            position.roll(roll(b"", position.moves))
            if due
            else position.play(random.choice(position.legal_moves))
        )
    return position


@cache
def mover_wins(position):
    afters = (position.play(move) for move in position.legal_moves)
    return any(after.winner is not None or not mover_wins(_without_order(after)) for after in afters)


def _without_order(position):
    return (
        position
        if len(position.moves) < 2
        else position._replace(moves=("",) * len(position.moves), movers=())
    )


@pytest.mark.parametrize(
    ("after", "judgement"),
    [(0.79, "best"), (0.75, "good"), (0.65, "inaccuracy"), (0.55, "mistake"), (0.3, "blunder")],
)
def test_a_move_is_judged_by_how_much_of_its_movers_chance_it_gave_up(after, judgement):
    [move] = judge(T3.start().play("a1"), None, [analysis(c3=0.8, a1=after)]).moves
    assert (move.judgement, move.before.chance, move.after.chance) == (judgement, 0.8, after)
    assert list(move.better_moves) == ([] if judgement in ("best", "good") else ["c3"])


def test_the_last_proven_win_that_was_thrown_away_lost_the_game_and_only_proven_wins_would_have_won():
    analyses = [analysis(c3=WON), analysis(c3=WON), analysis(c3=WON, c4=WON, b2=0.9), analysis(a4=WON)]
    review = judge(FOUR_MOVES, gave_up(SOLDIERS), analyses)
    assert review.loss == Loss("move", proven=True, ply=3)
    assert review.summary == "Soldiers lost the game with move 3, a3. Playing c3 or c4 would have won."
    assert [move.top_bottom_chance for move in review.moves] == [0, 1, 0, 0]


def test_the_losing_move_is_only_an_estimate_while_a_later_position_is_unproven():
    analyses = [analysis(c3=WON), analysis(a2=0.9), analysis(a3=0.1), analysis(a4=0.9)]
    review = judge(FOUR_MOVES, gave_up(SOLDIERS), analyses)
    assert review.loss == Loss("move", proven=False, ply=1)
    assert review.summary.startswith("By Zen's estimate, Soldiers lost the game with move 1")


def test_the_greatest_fall_lost_the_game_not_a_wobble_across_the_middle():
    analyses = [analysis(c3=0.52), analysis(a2=0.52), analysis(c3=0.48), analysis(a4=0.95)]
    assert judge(FOUR_MOVES, gave_up(SOLDIERS), analyses).loss.ply == 3


def test_a_move_is_not_blamed_for_a_proven_win_that_the_search_did_not_find_again():
    analyses = [Analysis(LOST, {"a1": LOST}), analysis(a2=0.7, c3=0.6)]
    _, answer = judge(T3.start().play("a1", "a2"), None, analyses).moves
    assert (answer.before, answer.after.chance, answer.judgement) == (WON, 0.7, "best")


@pytest.mark.parametrize("looks", [0, 30])
@pytest.mark.parametrize("moves", ["c3", "c3 swap", "b3 swap d1 b6", "a1 c4 d4"])
def test_no_opening_on_6x6_is_blamed_however_little_time_there_is_since_all_of_them_lose(moves, looks):
    opening, *rest = reviewed(T3.start(6).play(*moves.split()), looks).moves
    assert (opening.judgement in ("best", "good"), opening.better_moves) == (True, {})
    assert all(move.after == WON and move.judgement == "best" for move in rest if move.move == "swap")


@pytest.mark.parametrize("opening", T3.start(4).legal_moves)
def test_no_first_move_on_4x4_is_already_lost_and_each_is_shown_its_answer(opening):
    start = T3.start(4).play(opening)
    first, _ = reviewed(start.play(start.legal_moves[0]), looks=100).moves
    answer = first.comment.removesuffix(".").split()[-1]
    assert first.judgement in ("best", "good")
    assert answer in winning_moves(start)


def test_passing_up_a_win_in_one_is_never_the_best_move_although_the_win_is_kept():
    game = T3.start(4).play("b1", "d1", "b2", "d2", "b3", "d3", "a1", "d4", "b4")
    *_, passed, _, finish = reviewed(game, looks=100).moves
    assert (passed.after, passed.judgement, passed.better_moves) == (
        WON,
        "inaccuracy",
        {"a4": WON, "b4": WON},
    )
    assert passed.comment == "a4 or b4 would have won at once."
    assert (finish.judgement, finish.comment) == ("best", "")


def test_a_review_of_a_set_up_position_names_the_losing_move_its_refutation_and_where_to_try_again():
    start = T3.set_up(5, (["d1", "b5"], ["b3", "e2"]), SOLDIERS)
    review = reviewed(start.play("a1", "c3", "b1", "d3", "c1", "a3"), looks=1000)
    assert (review.loss, review.retry_ply) == (Loss("move", proven=True, ply=1), 1)
    assert review.moves[0].better_moves == {"c3": WON}
    assert review.moves[0].comment.startswith("It gives away a forced win: the reply ")
    assert decode_review(encode_review(review)) == review


def test_a_side_that_never_had_a_win_is_told_how_its_opening_was_answered_and_tries_again_from_there():
    review = reviewed(T3.start(4).play("b3", "swap", "a1", "d2", "b1", "b2", "c1", "a2"), looks=100)
    assert review.summary.endswith("T3rminators answered b3 with swap, and never let the win go.")
    assert review.retry_ply == 1


def test_a_position_is_not_called_lost_because_the_moves_that_were_looked_at_lose():
    analyses = [Analysis(Outlook(0.2, False), {"a1": Outlook(0.2, False)}), analysis(a2=WON)]
    first, _ = judge(T3.start().play("a1", "a2"), None, analyses).moves
    assert (first.before.proven, first.after) == (False, LOST)


@pytest.mark.parametrize(
    ("outcome", "cause", "summary"),
    [
        (gave_up(T3RMINATORS), "ended_ahead", "By Zen's estimate, T3rminators resigned while ahead."),
        (gave_up(T3RMINATORS, EndReason.TIME), "ended_ahead", "T3rminators lost on time while ahead."),
        (gave_up(SOLDIERS), "never_ahead", "Soldiers never had the lead."),
        (Outcome(None, EndReason.OPERATOR, None), None, "The game was aborted, so nobody lost it."),
        (None, None, "The game has not ended."),
    ],
)
def test_a_game_that_no_move_lost_blames_none(outcome, cause, summary):
    analyses = [analysis(a1=0.3), analysis(a2=0.7), analysis(a3=0.3), analysis(a4=0.7)]
    review = judge(FOUR_MOVES, outcome, analyses)
    assert (review.loss and (review.loss.cause, review.loss.ply)) == (cause and (cause, None))
    assert review.summary.endswith(summary)


def test_a_bad_roll_is_luck_and_not_the_fault_of_the_move_before_it():
    game = DICE.start().replay(["a1", "a2", "a3"], [RED_LEADS, BLUE_LEADS])
    review = judge(game, gave_up(SOLDIERS), [analysis(a1=0.6), analysis(a2=0.4), analysis(a3=0.9)])
    assert [move.judgement for move in review.moves] == ["best"] * 3
    assert [move.luck for move in review.moves] == pytest.approx([0.1, 0, 0.5])
    assert review.loss == Loss("roll", proven=False, ply=3)


def test_a_game_with_no_moves_can_be_reviewed():
    assert judge(T3.start(), gave_up(SOLDIERS), []).loss == Loss("never_ahead", proven=False)


@pytest.mark.parametrize("seed", range(20))
def test_whatever_a_review_calls_proven_is_true(seed):
    game = random_game(T3.start(3).play(*[("b1", "swap"), ()][seed % 2]), seed)
    review = reviewed(game, looks=50)
    for move, position in zip(review.moves, Record(game).positions(), strict=False):
        assert not move.before.proven or move.before.chance == mover_wins(position)
        for choice, outlook in {move.move: move.after, **move.better_moves}.items():
            after = position.play(choice)
            assert not outlook.proven or outlook.chance == (after.winner is not None or not mover_wins(after))
    assert all(move.before.proven for move in review.moves[2:])
    assert review.winner is game.winner


def test_a_review_of_dice_hex_ends_in_a_proven_win_and_survives_the_wire():
    game = random_game(DICE.start(), 0)
    review = reviewed(game, looks=1)
    assert [move.side for move in review.moves] == list(game.movers)
    assert (review.moves[-1].after, review.moves[0].before.proven) == (WON, False)
    assert any(move.luck for move in review.moves[::2])
    assert not any(move.luck for move in review.moves[1::2])
    assert decode_review(encode_review(review)).loss == review.loss
