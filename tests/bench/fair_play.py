"""Measures the limit on farming, and `t3hex admin suspects`, on seeded simulated players.

`python -m tests.bench.fair_play [SEED]`. The figures are counts, so they do not depend on the machine.
"""

import random
import statistics
import sys
from collections import Counter
from functools import partial
from itertools import repeat

from t3hex import T3, Side, Zen
from t3hex_cli.suspects import engine, thrown
from t3hex_cli.suspects.games import RatedGame
from t3hex_zen import choose_move
from t3hex_zen.prover import Prover
from tests.support.populations import CAPPED, Pools, a_whole_club, honest_games, rated_share, warmed_up_guests

SCHEMES = [*CAPPED, a_whole_club]
EARLY_RESIGNATIONS = 0.05  # Of honest games.
PLAYERS_OF_A_KIND, GAMES_EACH = 10, {6: 20, 8: 8}


def farming(seed):
    print("Honest games that are rated:")
    for players, a_day, days in (
        (20, 5, 7),
        (20, 10, 7),
        (20, 5, 1),
        (20, 10, 1),
        (2000, 5, 7),
        (2000, 10, 7),
    ):
        shares = [rated_share(players, a_day, days, seed + n) for n in range(20 if players == 20 else 1)]
        spread = f"{min(shares):.1%} to {max(shares):.1%}"
        print(
            f"  {players} players, {a_day} games a day, {days} days: {statistics.mean(shares):.1%} ({spread})"
        )
    print("Points from 100 thrown games in one day:")
    for scheme in SCHEMES:
        pools = Pools()
        games = scheme(random.Random(seed), 100)
        for game in games:
            pools.play(*game)
        print(f"  {scheme.__name__}: {pools.points['cheat']}, with {len(games)} games played")
    for scheme in (warmed_up_guests, a_whole_club):
        pools = Pools()
        for game in scheme(random.Random(seed), 100):
            pools.play(*game, day=2 if "cheat" in game else 0)
        print(f"  {scheme.__name__}, made two days before: {pools.points['cheat']}")


def thrown_wins(seed):
    """Each cheat throws for three days of a week, plays every thrown game out, and plays some honest games too."""
    print("Suspected of thrown wins:")
    for players, runs in ((20, 70), (2000, 7)):
        caught, wrong = Counter(), 0
        for run in range(runs):
            rng, pools, scheme = random.Random(seed + run), Pools(), SCHEMES[run % len(SCHEMES)]
            games = list(honest_games(players, 5, 7, seed + run))
            games += [(day, *game) for day in (1.5, 3, 4.5) for game in scheme(rng, 20)]
            games += [(day + 0.9, *rng.sample(["cheat", f"honest {day}"], 2)) for day in range(6)]
            for day, winner, loser in sorted(games, key=lambda game: game[0]):
                pools.play(winner, loser, day)
            early = [rng.random() < EARLY_RESIGNATIONS and "cheat" not in game for game in pools.rated]
            rated = [
                RatedGame(
                    str(n), n, 6, ("a1",) * (3 if early[n] else 20), Side.TOP_BOTTOM, *game[1:], not early[n]
                )
                for n, game in enumerate(pools.rated)
            ]
            found = {suspect.player_id for suspect in thrown.suspects(rated)}
            caught[scheme.__name__] += "cheat" in found
            wrong += sum(name.startswith("honest") for name in found)
        print(
            f"  among {players}: honest {wrong} of {players * runs}; of {runs // len(SCHEMES)} each: {dict(caught)}"
        )


def zen(level, batches, position, rng):
    thinking = partial(next, repeat(True, batches), False)
    return choose_move(position, level, seed=rng.getrandbits(32), keep_thinking=thinking)


def by_eye(temperature, slips, position, rng):
    """Plays what the network likes at a glance, with no search."""
    if len(position.moves) < 2 or rng.random() < slips:
        return zen(Zen.CALM, 0, position, rng)
    if not (odds := Prover(capacity=8192).line(position).priors):
        return zen(Zen.MASTER, 0, position, rng)
    return rng.choices(list(odds), [each ** (1 / temperature) for each in odds.values()])[0]


MASTER, CLUB = partial(zen, Zen.MASTER, 60), partial(by_eye, 2, 0.2)
KINDS = {
    "honest beginner": partial(zen, Zen.CALM, 0),
    "honest club player": CLUB,
    "honest expert": partial(by_eye, 1, 0.05),
    "engine for every other move": lambda position, rng: rng.choice([MASTER, CLUB])(position, rng),
    "engine for every move": MASTER,
}


def engine_moves(seed):
    print(f"Suspected of using an engine, of {PLAYERS_OF_A_KIND} who play club players:")
    rng = random.Random(seed)
    for size, count in GAMES_EACH.items():
        for kind, choose in KINDS.items():
            names = [f"{kind} {number}" for number in range(PLAYERS_OF_A_KIND)]
            games = [played(name, choose, size, rng) for name in names for _ in range(count)]
            print(
                f"  {count} games on {size} × {size}, {kind}: {len(engine.suspects(games, names))}",
                flush=True,
            )


def played(name, choose, size, rng):
    position, side = T3.start(size), rng.choice(list(Side))
    while position.winner is None:
        position = position.play((choose if position.to_move is side else CLUB)(position, rng))
    names = (name, "opponent")[:: 1 if position.winner is side else -1]
    return RatedGame(str(rng.random()), 0, size, position.moves, position.winner, *names, True)


if __name__ == "__main__":
    for part in (farming, thrown_wins, engine_moves):
        part(int(sys.argv[1]) if sys.argv[1:] else 1)
