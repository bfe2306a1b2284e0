from contextlib import asynccontextmanager, closing

import pytest

from t3hex.audit import audit_log
from t3hex.audit.checkpoints import Checkpoint
from t3hex.audit.tally import Tally
from t3hex.audit.workers import Audited
from t3hex.ids import derive_id
from t3hex.log.commands import Resign
from tests.support.games import FIRST, KEY, MINUTE, SECOND, START, LocalGame
from tests.support.ledgers import PlainLedger, entries_of

THEN = START + 60 * MINUTE


def game(name, *, loser=FIRST, now=START, after=0):
    played = LocalGame(game_id=derive_id(str(name)), now=now).play("a1", "b1")
    if loser is not None:
        played.do(Resign(loser), after=after)
    return Audited.of(audit_log(played.log.game_id, played.log.entries, [KEY.public]), played.log.entries)


GAMES = [game(n) for n in range(400)]


@asynccontextmanager
async def tallied(games, entered=None):
    with closing(Tally()) as tally:
        tally.add(games)
        await PlainLedger(entry for each in entered or games for entry in entries_of(each)).copied_to(
            tally.ledger
        )
        yield tally


async def changes(before, after, *, with_ledger):
    async with tallied(before) as tally:
        checkpoint = Checkpoint.of(tally, THEN)
    async with tallied(after) as tally:
        return dict((checkpoint if with_ledger else checkpoint._replace(ledger=None)).changes_in(tally))


@pytest.mark.parametrize("with_ledger", [True, False])
async def test_games_that_began_or_ended_later_or_were_still_being_committed_are_no_change(with_ledger):
    live, ended = game("live", loser=None, now=THEN - 5000), game("live", now=THEN - 5000, after=10_000)
    later = [game("new", now=THEN + 1), game("late", now=THEN - 2500)]
    assert await changes([*GAMES, live], [*GAMES, ended, *later], with_ledger=with_ledger) == {}


async def test_a_ledger_that_has_been_rewritten_or_given_an_old_game_is_a_change():
    assert "does not begin with" in (await changes(GAMES, GAMES[1:], with_ledger=True))[""]
    assert (await changes(GAMES, [*GAMES, game("extra")], with_ledger=True)).keys() == {derive_id("extra")}


async def test_a_checkpoint_with_no_ledger_still_shows_any_change():
    for after in (GAMES[1:], [game(0, loser=SECOND), *GAMES[1:]], [*GAMES, game("extra")]):
        assert f"It counts 400, and {len(after)}" in (await changes(GAMES, after, with_ledger=False))[""]


async def test_the_ledger_names_every_game_that_was_removed_replaced_reopened_or_slipped_in():
    async with tallied(
        [game(1, loser=SECOND), game(2, loser=None), *GAMES[300:], game("extra")], GAMES
    ) as tally:
        assert {row[0] for row in tally.not_as_entered(800)} == {each.game_id for each in GAMES[:300]}
        assert list(tally.not_entered(THEN)) == [derive_id("extra")]
