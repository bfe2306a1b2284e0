import random

import pytest

from t3hex import Side
from t3hex_cli.suspects import engine, thrown
from t3hex_cli.suspects.games import RatedGame
from tests.bench.fair_play import KINDS, played
from tests.support.populations import CAPPED, honest_games


@pytest.mark.parametrize("scheme", CAPPED)
def test_thrown_wins_are_found_though_they_are_played_out_and_no_honest_player_is_named(scheme):
    pairs = [game[1:] for game in honest_games(60, 5, 7, seed=1)] + scheme(random.Random(1), 20)
    pairs += [("cheat", "honest 1"), ("honest 2", "cheat")]
    games = [
        RatedGame(str(n), n, 6, ("a1",) * 20, Side.TOP_BOTTOM, *pair, True) for n, pair in enumerate(pairs)
    ]
    found = {suspect.player_id for suspect in thrown.suspects(games)}
    assert "cheat" in found
    assert not any(name.startswith("honest") for name in found)


def test_a_player_who_copies_zen_is_found_and_a_club_player_is_not():
    rng, kinds = random.Random(1), ["engine for every move", "honest club player"]
    games = [played(kind, KINDS[kind], 8, rng) for kind in kinds for _ in range(6)]
    games.insert(0, games[0]._replace(game_id="beyond Zen", size=11))
    assert [suspect.player_id for suspect in engine.suspects(games, kinds)] == kinds[:1]
