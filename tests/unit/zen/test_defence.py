"""Master when it is behind: what it expects of the other side, and the traps that it sets."""

from random import Random

from t3hex import T3, Zen
from t3hex_zen import choose_move
from t3hex_zen.opponent import Opponent
from t3hex_zen.prover import Prover
from tests.unit.zen.games import Clock, random_game, zen


def proven(line):
    line.think(lambda: True)
    return line


def likeliest_answer(position):
    opponent = Opponent(Prover().line(position), Random(0))
    for _ in range(5):
        opponent.think()
    odds = opponent.odds()
    return max(odds, key=odds.get)


def test_the_other_side_is_expected_to_save_a_bridge():
    assert likeliest_answer(T3.start(8).play("d4", "f3", "e5", "e4")) == "d5"


def test_a_line_apart_learns_nothing_from_the_proof_of_another():
    start = T3.start(7).play("b4")
    alone = proven(Prover().line(start.play("d4"))).effort
    shared, apart = Prover().line(start), Prover().line(start)
    for move in ("d3", "c5", "e3"):
        proven(shared.after(move))
        proven(apart.apart().after(move))
    assert proven(shared.after("d4")).effort < alone == proven(apart.apart().after("d4")).effort


def test_given_time_master_more_often_finds_a_move_whose_likeliest_answer_loses():
    lines = (proven(Prover().line(random_game(T3.start(6), Random(seed))[3])) for seed in range(70))
    lost = [line.position for line in lines if line.is_lost and line.effort > 3]

    def slips(yeses):
        defended = [position.play(zen(Zen.MASTER, yeses)(position, Random(0))) for position in lost]
        answered = [position.play(likeliest_answer(position)) for position in defended]
        return sum(proven(Prover().line(position)).is_won for position in answered)

    assert slips(200) > 2 * slips(0)


def test_master_stops_weighing_defences_by_itself_and_at_the_first_no():
    lost = T3.start(8).play("d5", "a1", "e3")
    choose_move(lost, Zen.MASTER, seed=0, keep_thinking=(endless := Clock(10**6)))
    choose_move(lost, Zen.MASTER, seed=0, keep_thinking=(brief := Clock(endless.asked // 2)))
    assert 50 < endless.asked < 2000
    assert brief.asked == brief.yeses + 1
