"""Reads and writes move lists, and finds where each game in a typed list starts and ends."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from t3hex.log.events import EndReason
from t3hex.records.limits import at, bad_record, check_length
from t3hex.records.links import read_link
from t3hex.records.lists.header import Header
from t3hex.records.lists.statements import Statement, Topic
from t3hex.records.lists.typed_lines import NUMBER, Line
from t3hex.records.record import Record, require_ordinary_start
from t3hex.records.referee import CONCESSIONS, SWAP_SIDES, Referee
from t3hex.records.results import DRAW, SCORES
from t3hex.records.rolls import read_throw, write_roll
from t3hex.refusals import Refusal, quoted
from t3hex.rules import DICE, SWAP, T3, Side


def read_lists(parsed: Iterable[Line], size: int | None) -> Iterator[Record | Refusal]:
    """Yields nothing for lines that hold no game."""
    lines = list(parsed)
    # A size applies until the next one. If the file states only one, it applies to every game.
    sizes = {line.size for line in lines if line.size}
    stated = sizes.pop() if len(sizes) == 1 else None
    game: _Game | None = None
    titles: list[Line] = []
    for line in lines:
        stated = line.size or stated
        if not line.moves:
            titles.append(line)
            continue
        if game is None or game.ends_before(titles, line):
            if game:
                closing = game.count_closing(titles, line)
                yield game.result(titles[:closing])
                titles = titles[closing:]
            game = _Game([*titles, line], stated, size)
        elif titles:
            game.interrupt(titles)
        game.take(line)
        titles = []
    if game:
        yield game.result(titles, is_last=True)
    elif titles and _is_position(titles):
        yield _Game(titles, stated, size).result([])


def _is_position(titles: list[Line]) -> bool:
    """Whether lines with no moves still describe a board, and are not just any text."""
    if any(line.states(Topic.STONES, Topic.UNREAD) for line in titles):
        return True
    if any(line.states(Topic.FIRST, Topic.TURN) for line in titles):
        return all(line.statements or not line.words for line in titles)
    return not any(line.words for line in titles)


class _Game:
    """Plays one game's lines as they are read. After an error it only looks for the end of the game."""

    def __init__(self, opening: list[Line], stated: tuple[int, int] | None, size: int | None) -> None:
        self._refusal: Refusal | None = None
        self._referee: Referee | None = None
        self._length = sum(line.length for line in opening[:-1])
        self._moves = self._last_line = 0
        self._first_line, self._link = opening[-1].number, opening[-1].link
        self._spacing: int | None = None
        self._numbered: tuple[int, int] | None = None
        self._colour: Side | None = None
        dice = any(line.dice for line in opening)
        self._header = Header((each for line in opening for each in line.statements), dice=dice)
        place = f"Line {self._first_line}"
        try:
            moves: list[tuple[str, Side | None]] = []
            if self._link is None:
                referee = Referee(DICE if dice else T3, *(stated or (None if dice else size, None)))
            else:
                referee, moves = read_link(self._link)
            self._referee = referee
            self._header.start(referee)
            for move in moves:
                place = f"Line {self._first_line}, {referee.place}"
                referee.play(*move)
        except Refusal as refusal:
            self._refusal = at(place, refusal)

    @property
    def over(self) -> bool:
        """Whether the game has ended. A refused game counts as ended once it has enough moves for a chain."""
        if self._referee is None:
            return False
        return self._moves >= 2 * self._referee.position.size - 1 if self._refusal else self._referee.over

    def ends_before(self, titles: list[Line], line: Line) -> bool:
        if line.moves == 1 and line.words and line.words[-1] in CONCESSIONS:
            return False
        if self._link is not None or line.link is not None or not line.words:
            return True
        if line.heading or any(title.heading or title.dice for title in titles):
            return True
        if self._numbered and NUMBER.fullmatch(line.words[0]):
            number, last = int(line.words[0]), self._numbered[0]
            return number == 1 and (last > 1 or self._moves > 1 or bool(titles))
        gap = (titles[0] if titles else line).number - self._last_line
        if titles:
            set_off = line.number - titles[0].number > 1 or not gap
            over = (
                self.over or titles[0].states(Topic.RESULT) or (set_off and titles[0].states(Topic.SENTENCE))
            )
            return over or (gap > (self._spacing or 1) and len(titles[0].words) > 1)
        return self.over and gap > (self._spacing or 0)

    def count_closing(self, titles: list[Line], following: Line) -> int:
        """How many of the titles between two games belong to this one: those above the widest gap or a heading."""
        opening = (
            n for n, title in enumerate(titles) if title.heading or title.dice or title.states(Topic.NAME)
        )
        numbers = [self._last_line, *(line.number for line in (*titles, following))]
        gaps = [below - above for above, below in pairwise(numbers)][: next(opening, len(titles)) + 1]
        return max(reversed(range(len(gaps))), key=gaps.__getitem__)

    def interrupt(self, titles: list[Line]) -> None:
        """Takes titles that more of this game's moves follow."""
        self._add_statements(titles)
        if not titles[0].states(Topic.RESULT):
            self._refuse_remark(titles[0])

    def take(self, line: Line) -> None:
        if self._last_line:
            gap = line.number - self._last_line
            self._spacing = min(self._spacing or gap, gap)
        self._last_line = line.number
        self._moves += line.moves
        self._length += line.length
        if self._refusal or not self._referee:
            if line.words and NUMBER.fullmatch(line.words[0]):
                self._numbered = (int(line.words[0]), 0)
            return
        try:
            for word in line.words:
                self._take_word(self._referee, word)
        except Refusal as refusal:
            self._refusal = at(f"Line {line.number}, {self._referee.place}", refusal)

    def result(self, closing: list[Line], *, is_last: bool = False) -> Record | Refusal:
        self._add_statements(closing)
        # A lone word after the last move is more likely a mistyped move than a remark.
        last = closing[0] if is_last and closing and self._link is None else None
        if last and len(last.words) == 1 and not last.statements and not NUMBER.fullmatch(last.words[0]):
            self._refuse_remark(last)
        try:
            check_length(self._length)
            if self._refusal:
                return self._refusal
            assert self._referee, "only a refused game has none"
            return self._header.finish(self._referee)
        except Refusal as refusal:
            return at(f"The game at line {self._first_line}", refusal)

    def _add_statements(self, titles: list[Line]) -> None:
        for title in titles:
            try:
                for statement in title.statements:
                    self._header.add(statement)
            except Refusal as refusal:
                self._refusal = self._refusal or at(f"Line {title.number}", refusal)

    def _refuse_remark(self, line: Line) -> None:
        message = f"{quoted(' '.join(line.words))} is not a move. Put a # before a remark."
        if not self.over:
            self._refusal = self._refusal or at(f"Line {line.number}", bad_record(message))

    def _take_word(self, referee: Referee, word: str) -> None:
        if NUMBER.fullmatch(word):
            self._check_number(int(word), len(referee.position.moves))
        elif word in self._header.colours:
            self._colour = self._header.colours[word]
        elif word in SCORES or DRAW.fullmatch(word):
            self._header.add(Statement(Topic.RESULT, word))
            if word in SCORES:
                referee.declare(SCORES[word], EndReason.RESIGN)
        elif "+" in word:
            referee.throw(read_throw(word))
        else:
            referee.play(SWAP_SIDES if word == SWAP and self._header.is_six else word, self._colour)
            self._colour = None

    def _check_number(self, number: int, ply: int) -> None:
        """Numbers may count moves, pairs or lines. A jump means that something was left out."""
        last, last_ply = self._numbered or (0, 0)
        # Chess players repeat the number before the second move of a pair.
        repeated = number == last and (ply % 2 == 1 or not self._numbered)
        self._numbered = (number, ply)
        if number not in (last + 1, last + ply - last_ply, ply // 2 + 1) and not repeated:
            raise bad_record(f"The number {number} is out of order, so a move may be missing.")


def write_moves(record: Record) -> str:
    """The moves on one line; for Dice Hex a title, then a line for each turn with its roll."""
    require_ordinary_start(record, "A move list")
    position = record.position
    if not position.variant.has_dice:
        return " ".join(position.moves) + "\n"
    turns = [
        " ".join([write_roll(roll), *position.moves[2 * turn : 2 * turn + 2]])
        for turn, roll in enumerate(position.rolls)
    ]
    return "\n".join([position.variant.display_name, *turns]) + "\n"
