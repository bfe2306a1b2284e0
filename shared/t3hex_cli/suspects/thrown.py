"""Finds players whose wins look thrown, by who lost them and how."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from t3hex_cli.suspects.games import RatedGame, Suspect

_FEWEST_WINS = 5
_ODD_SHARE = 0.6
_LARGEST_RING = 50

_EARLY = "ended before either side had half of a chain's pieces"
_CUT_OFF = "were against accounts that have no link to the other players but through this one"
_DEVOTED = "were against accounts that lose most of their games to this one"

Opponents = dict[str, Counter[str]]


def suspects(games: Sequence[RatedGame]) -> Iterator[Suspect]:
    opponents: Opponents = defaultdict(Counter)
    wins = defaultdict(list)
    for game in games:
        opponents[game.winner_id][game.loser_id] += 1
        opponents[game.loser_id][game.winner_id] += 1
        wins[game.winner_id].append(game)
    # A group of accounts is a ring if it is under half as large as the body of players who mix.
    ring = max(2, min(_LARGEST_RING, sum(len(met) > 1 for met in opponents.values()) // 2))
    for player_id, won in sorted(wins.items(), key=lambda item: -len(item[1])):
        if len(won) < _FEWEST_WINS:
            return
        beaten = Counter(game.loser_id for game in won)
        cut_off = {loser for loser in beaten if not _reaches(opponents, loser, ring, avoiding=player_id)}
        devoted = {loser for loser, count in beaten.items() if count > max(2, opponents[loser].total() / 2)}
        signs = {
            _EARLY: [game for game in won if not game.by_chain and len(game.moves) < game.size],
            _CUT_OFF: [game for game in won if game.loser_id in cut_off],
            _DEVOTED: [game for game in won if game.loser_id in devoted],
        }
        odd = Counter(game.game_id for found in signs.values() for game in found)
        if len(odd) >= max(_FEWEST_WINS, _ODD_SHARE * len(won)):
            counts = "; ".join(f"{len(found)} {sign}" for sign, found in signs.items() if found)
            evidence = f"{len(odd)} of {len(won)} wins look thrown: {counts}."
            yield Suspect(player_id, "thrown", evidence, [game_id for game_id, _ in odd.most_common()])


def _reaches(opponents: Opponents, start: str, count: int, avoiding: str) -> bool:
    """Whether opponents, their opponents and so on make up a group of `count` players."""
    seen, waiting = {start, avoiding}, [start]
    while waiting and len(seen) <= count:
        waiting += (new := opponents[waiting.pop()].keys() - seen)
        seen |= new
    return len(seen) > count
