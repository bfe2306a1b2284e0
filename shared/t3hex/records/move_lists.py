"""Reads and writes move lists, and finds where each game in a typed list starts and ends."""

from collections.abc import Iterator

from t3hex.log.events import EndReason
from t3hex.records.limits import at, bad_record, check_length
from t3hex.records.record import Record
from t3hex.records.referee import CONCESSIONS, Referee
from t3hex.records.rolls import read_throw, write_roll
from t3hex.records.typed_lines import COLOURS, NUMBER, RESULTS, Line, read_lines
from t3hex.refusals import Refusal, quoted
from t3hex.rules import DICE, T3, Side


def read_lists(text: str, size: int | None, first_line: int = 1) -> Iterator[Record | Refusal]:
    """Yields nothing for text that holds no moves."""
    lines = list(read_lines(text, first_line))
    # A size applies until the next one. If the file states only one, it applies to every game.
    sizes = {line.size for line in lines if line.size}
    stated = sizes.pop() if len(sizes) == 1 else None
    game: _Game | None = None
    titles: list[Line] = []
    for line in lines:
        stated = line.size or stated
        if not line.moves or (line.is_result and (titles or not game)):
            titles.append(line)
            continue
        if game is None or game.ends_before(titles, line):
            if game:
                yield game.result()
            game = _Game([*titles, line], stated, size)
        elif titles:
            game.refuse_remark(titles[0])
        game.take(line)
        titles = []
    if game:
        # A lone word after the last move is more likely a mistyped move than a remark.
        if titles and len(titles[0].words) == 1 and not NUMBER.fullmatch(titles[0].words[0]):
            game.refuse_remark(titles[0])
        yield game.result()
    elif titles and not any(line.words for line in titles):
        yield _Game(titles, stated, size).result()


class _Game:
    """Plays one game's lines as they are read. After an error it only looks for the end of the game."""

    def __init__(self, opening: list[Line], stated: tuple[int, int] | None, size: int | None) -> None:
        self._refusal: Refusal | None = None
        self._referee: Referee | None = None
        self._length = sum(line.length for line in opening[:-1])
        self._moves = self._last_line = 0
        self._spacing: int | None = None
        self._numbered: tuple[int, int] | None = None
        self._colour: Side | None = None
        dice = any(line.dice for line in opening)
        try:
            self._referee = Referee(DICE if dice else T3, *(stated or (None if dice else size, None)))
        except Refusal as refusal:
            self._refusal = at(f"Line {opening[-1].number}", refusal)

    @property
    def over(self) -> bool:
        """Whether the game has ended. A refused game counts as ended once it has enough moves for a chain."""
        if self._referee is None:
            return False
        return self._moves >= 2 * self._referee.position.size - 1 if self._refusal else self._referee.over

    def ends_before(self, titles: list[Line], line: Line) -> bool:
        if line.is_result or (line.moves == 1 and line.words[-1] in CONCESSIONS):
            return False
        if line.heading or any(title.heading or title.dice for title in titles):
            return True
        if self._numbered and NUMBER.fullmatch(line.words[0]):
            number, last = int(line.words[0]), self._numbered[0]
            return number == 1 and (last > 1 or self._moves > 1 or bool(titles))
        gap = (titles[0] if titles else line).number - self._last_line
        if titles:
            return self.over or (gap > (self._spacing or 1) and len(titles[0].words) > 1)
        return self.over and gap > (self._spacing or 0)

    def refuse_remark(self, line: Line) -> None:
        message = f"{quoted(' '.join(line.words))} is not a move. Put a # before a remark."
        if not self.over:
            self._refusal = self._refusal or at(f"Line {line.number}", bad_record(message))

    def take(self, line: Line) -> None:
        if self._last_line:
            gap = line.number - self._last_line
            self._spacing = min(self._spacing or gap, gap)
        self._last_line = line.number
        self._moves += line.moves
        self._length += line.length
        if self._refusal or not self._referee:
            if NUMBER.fullmatch(line.words[0]):
                self._numbered = (int(line.words[0]), 0)
            return
        try:
            for word in line.words:
                self._take_word(self._referee, word)
        except Refusal as refusal:
            self._refusal = at(f"Line {line.number}, {self._referee.place}", refusal)

    def result(self) -> Record | Refusal:
        try:
            check_length(self._length)
            if self._refusal:
                return self._refusal
            assert self._referee, "only a refused game has none"
            return self._referee.record()
        except Refusal as refusal:
            return at(f"Line {self._last_line}", refusal)

    def _take_word(self, referee: Referee, word: str) -> None:
        if NUMBER.fullmatch(word):
            self._check_number(int(word), len(referee.position.moves))
        elif word in COLOURS:
            self._colour = COLOURS[word]
        elif word in RESULTS:
            referee.declare(RESULTS[word], EndReason.RESIGN)
        elif "+" in word:
            referee.throw(read_throw(word))
        else:
            referee.play(word, self._colour)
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
    position = record.position
    if not position.variant.has_dice:
        return " ".join(position.moves) + "\n"
    turns = [
        " ".join([write_roll(roll), *position.moves[2 * turn : 2 * turn + 2]])
        for turn, roll in enumerate(position.rolls)
    ]
    return "\n".join([position.variant.display_name, *turns]) + "\n"
