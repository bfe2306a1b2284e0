import json
from contextlib import closing

import pytest

from t3hex.audit import audit_log
from t3hex.audit.checkpoints import Checkpoint
from t3hex.audit.tally import Tally
from t3hex.ids import derive_id
from t3hex.log.commands import Resign
from tests.support.games import FIRST, KEY, MINUTE, SECOND, START, LocalGame

THEN = START + 60 * MINUTE


def game(name, *, loser=FIRST, now=START):
    played = LocalGame(game_id=derive_id(str(name)), now=now).play("a1", "b1")
    if loser is not None:
        played.do(Resign(loser))
    return played


def tallied(games):
    tally = Tally()
    for played in games:
        tally.add(audit_log(played.log.game_id, played.log.entries, [KEY.public]), played.log.entries)
    return closing(tally)


def checkpoint_of(games):
    with tallied(games) as tally:
        return Checkpoint.of(tally.marks(THEN), THEN)


def changes(before, after):
    with tallied(after) as tally:
        return dict(checkpoint_of(before).changes_in(tally))


@pytest.fixture(scope="module")
def games():
    return [game(n) for n in range(400)]


def test_a_checkpoint_is_small_however_many_games_it_covers(games):
    assert checkpoint_of(games).games == 400
    assert len(json.dumps(checkpoint_of(games).fields())) < 11_000


def test_games_that_began_or_ended_later_are_no_change(games):
    live, ended = game("live", loser=None, now=THEN - 5000), game("live", loser=None, now=THEN - 5000)
    ended.do(Resign(FIRST), after=10_000)
    assert changes([*games, live], [*games, ended, game("new", now=THEN + 1)]) == {}


def test_a_game_whose_commit_was_still_on_its_way_is_no_change(games):
    assert changes(games, [*games, game("late", now=THEN - 2500)]) == {}


def test_it_names_the_games_that_were_removed_replaced_reopened_or_slipped_in(games):
    after = [game(1, loser=SECOND), game(2, loser=None), *games[3:], game("extra")]
    found = changes([*games, game("live", loser=None)], after)
    expected = {
        0: "was removed",
        1: "was replaced after",
        2: "end was removed",
        "extra": "added",
        "live": "removed",
    }
    assert found.keys() == {derive_id(str(name)) for name in expected}
    assert all(saying in found[derive_id(str(name))] for name, saying in expected.items())


def test_it_names_fifty_removed_games_and_counts_more(games):
    assert changes(games, games[50:]).keys() == {played.log.game_id for played in games[:50]}
    assert "400 games, and 100" in changes(games, games[300:])[""]
