"""Simulated players who meet in the pools, under the matchmaker's own rule for what is rated."""

import random
from collections import defaultdict, deque
from itertools import accumulate
from typing import NamedTuple

from t3hex.rules.rating import LOSS, WIN
from t3hex_matchmaker.fair_play.farming import Record, Result, may_be_rated

SKILL_SPREAD = 200  # In Elo points. It makes the best of 20 players win about nine games in ten.


class Played(NamedTuple):
    day: float
    winner: str
    loser: str


class Pools:
    def __init__(self):
        self.rated = []
        self.points = defaultdict(int)
        self._today = defaultdict(deque)
        self._opponents = defaultdict(set)
        self._first = {}

    def play(self, winner, loser, day=0.0):
        """Returns whether the game was rated. `day` never goes back."""
        records = [self._record(player, day) for player in (winner, loser)]
        if not may_be_rated(*records):
            return False
        results = [
            Result(other.player_id, other.standing_against(own.player_id), own is records[0])
            for own, other in (records, records[::-1])
        ]
        for player, result in zip((winner, loser), results, strict=True):
            self._today[player].append((day, result))
            self._opponents[player].add(result.opponent_id)
            self._first.setdefault(player, day)
            self.points[player] += WIN if result.won else LOSS
        self.rated.append(Played(day, winner, loser))
        return True

    def _record(self, player, day):
        today = self._today[player]
        while today and today[0][0] <= day - 1:
            today.popleft()
        veteran = self._first.get(player, day) <= day - 1
        return Record(player, [result for _, result in today], self._opponents[player], veteran)


def honest_games(players, games_a_day, days, seed):
    """Yields games among players who all begin as newcomers, and who differ in skill and in how much they play."""
    rng = random.Random(seed)
    skills = {f"honest {number}": rng.gauss(0, SKILL_SPREAD) for number in range(players)}
    names, keenness = list(skills), list(accumulate(rng.lognormvariate(0, 0.5) for _ in skills))
    count = players * games_a_day * days // 2
    for number in range(count):
        one = other = ""
        while one == other:
            one, other = rng.choices(names, cum_weights=keenness, k=2)
        upset = rng.random() > 1 / (1 + 10 ** ((skills[other] - skills[one]) / 400))
        yield Played(number / count * days, *((other, one) if upset else (one, other)))


def rated_share(players, games_a_day, days, seed):
    pools = Pools()
    rated = [
        pools.play(winner, loser, day)
        for day, winner, loser in honest_games(players, games_a_day, days, seed)
    ]
    return sum(rated) / len(rated)


# Each way to cheat gives games as (winner, loser). The cheat is "cheat".


def new_guests(rng, games):
    return [("cheat", f"guest {rng.random()}") for _ in range(games)]


def one_partner(rng, games):
    return [("cheat", "partner")] * games


def taking_turns(rng, games):
    return [("cheat", "partner"), ("partner", "cheat")] * (games // 2)


def several_partners(rng, games):
    return [("cheat", f"partner {rng.randrange(6)}") for _ in range(games)]


def losing_now_and_then(rng, games):
    return [game[:: -1 if rng.random() < 0.25 else 1] for game in several_partners(rng, games)]


def warmed_up_guests(rng, games):
    """The cheat's guests first play each other, to look like real players."""
    guests = [f"guest {rng.random()}" for _ in range(games)]
    warming = [(guests[number], guests[number - step]) for step in (1, 2) for number in range(games)]
    return [*warming, *(("cheat", guest) for guest in guests)]


def a_whole_club(rng, games):
    """The same, and the cheat also loses one game in five. It is what the best player of a new club looks like."""
    return [
        game[::-1] if game[0] == "cheat" and number % 5 == 0 else game
        for number, game in enumerate(warmed_up_guests(rng, games))
    ]


CAPPED = [new_guests, one_partner, taking_turns, several_partners, losing_now_and_then, warmed_up_guests]
