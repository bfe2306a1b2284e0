"""Applies a listed game's statements: its start before the moves, and its names, turn and result after them."""

import re
from collections.abc import Iterable

from t3hex.records.limits import bad_record
from t3hex.records.lists.statements import Statement, Topic
from t3hex.records.record import Record, plain
from t3hex.records.referee import COLOURS, Referee
from t3hex.records.results import SCORES, Players, declare_results, read_claim
from t3hex.refusals import quoted
from t3hex.rules import Side
from t3hex.rules.sides import replaced

_SIX_COLOURS = COLOURS | {"blue": Side.TOP_BOTTOM, "red": Side.LEFT_RIGHT}
_DIRECTIONS = {"v": Side.TOP_BOTTOM, "h": Side.LEFT_RIGHT}


class Header:
    def __init__(self, statements: Iterable[Statement], *, dice: bool) -> None:
        self._statements = list(statements)
        named = [each for each in self._about(Topic.NAME) if each.tag]
        self._tagged = [each.colour for each in named]
        # Elsewhere Red moves first, and is named first.
        self.is_six = not dice and (self._tagged[:1] == ["blue"] or any(each.tag == "RED" for each in named))
        self.colours = _SIX_COLOURS if self.is_six else COLOURS

    def start(self, referee: Referee) -> None:
        self._refuse_unread()
        # Above the moves, `White to move` may be about the first move. With set-up stones it always is.
        turn = self._side(referee, Topic.TURN)
        if self._about(Topic.STONES) or (turn is Side.TOP_BOTTOM and not self._about(Topic.FIRST)):
            first = Topic.FIRST
            self._statements = [
                s._replace(topic=first) if s.topic is Topic.TURN else s for s in self._statements
            ]
        stones: dict[str, Side | None] = {}
        for statement in self._about(Topic.STONES):
            colour = self.colours[statement.colour]
            for cell in re.findall(r"[^\W_]+", statement.value.lower()):
                if stones.setdefault(cell, colour) is not colour:
                    raise bad_record(f"Both sides have a stone on {quoted(cell)}.")
        referee.edit(stones, self._side(referee, Topic.FIRST))

    def add(self, statement: Statement) -> None:
        """Takes a statement that follows the first move."""
        if statement.topic in (Topic.STONES, Topic.FIRST):
            raise bad_record("Set-up stones and the side that moves first must be stated above the moves.")
        is_result = statement.topic is Topic.SENTENCE and read_claim(statement.value)
        self._statements.append(statement._replace(topic=Topic.RESULT) if is_result else statement)

    def finish(self, referee: Referee) -> Record:
        self._refuse_unread()
        players = self._players()
        results = [each.value for each in self._about(Topic.RESULT)]
        for sentence in self._about(Topic.SENTENCE):
            if (claim := read_claim(sentence.value)) and players.side(referee, claim.player) is not None:
                results.append(sentence.value)
        if self._tagged[:1] == ["white"] and SCORES.keys() & results and not referee.played_out:
            raise bad_record(
                "The tags name White first, as in chess, and in Hex Black moves first. So the Result could "
                "mean either side. Write it as B+R or W+R."
            )
        declare_results(referee, results, players, causes=[each.value for each in self._about(Topic.CAUSE)])
        if self._about(Topic.ENDED) and not referee.over:
            raise bad_record("The record says that the game is finished, and names no winner.")
        self._check_turn(referee)
        return referee.record()._replace(names=players.names)

    def _about(self, topic: Topic) -> list[Statement]:
        return [statement for statement in self._statements if statement.topic is topic]

    def _refuse_unread(self) -> None:
        if unread := self._about(Topic.UNREAD):
            raise bad_record(
                f"{quoted(unread[0].value)} may change the board or the rules, and cannot be read."
            )

    def _players(self) -> Players:
        names = ("", "")
        for statement in self._about(Topic.NAME):
            name = "" if statement.value == "?" else plain(statement.value)
            names = replaced(names, self.colours[statement.colour], name)
        return Players(names, self.colours)

    def _side(self, referee: Referee, topic: Topic) -> Side | None:
        sides, players = set(), self._players()
        for word in (statement.value.lower() for statement in self._about(topic) if statement.value):
            is_name = topic is Topic.FIRST and len(word) > 2 and not players.names[0]  # As in `First: Ann`.
            if (side := _DIRECTIONS.get(word, players.side(referee, word))) is not None:
                sides.add(side)
            elif not is_name:
                raise bad_record(f"The side to move is given as {quoted(word)}. Write Black or White.")
        if len(sides) > 1:
            raise bad_record("The record gives the turn to both sides.")
        return sides.pop() if sides else None

    def _check_turn(self, referee: Referee) -> None:
        """Only SGF says where a turn changes, so here the stated side must agree with the moves."""
        position = referee.position
        if referee.over or (side := self._side(referee, Topic.TURN)) in (None, position.to_move):
            return
        assert side is not None
        if position.moves or self._about(Topic.FIRST):
            name = position.variant.side_names[side].capitalize()
            raise bad_record(f"The record says {name} to move, and its moves do not leave that side on turn.")
        referee.edit({}, side)
