"""Finds the games in SGF text, and the properties along each one's main line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from t3hex.records.limits import MAX_BYTES, MAX_DEPTH, at, bad_record, byte_length, check_length
from t3hex.refusals import Refusal, quoted

GAME_START = re.compile(r"(?<!\()\(++\s*+;\s*+(?:[A-Za-z]++\s*+\[|[();])")

# Only a root node has these properties, so parsing resumes at them after a broken game.
_ROOT = re.compile(r"\(\s*+;\s*+(?:FF|GM|SZ|AP|CA)\s*+\[", re.IGNORECASE)
_TOKEN = re.compile(r"[\s\ufeff\u200b]*+(?:(?P<name>[A-Za-z]++)\s*+(?=\[)|(?P<mark>.)|\Z)")
_VALUE = re.compile(r"((?>[^\\\]]++|\\.)*+)(\])?", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\n|(.))")
_STRAY_NODE = re.compile(r"\s*+;\s*+[BW]\[")
_GOLEM_ROOT = re.compile(
    r"(?:(?!GM\[|\(\s*+;\s*+(?:[A-Z]++\[|[();])).){0,1000}?SO\[[^\]]{0,20}littlegolem", re.I | re.S
)
_GOLEM_NAME = re.compile(r"(.{0,200}?)(\])(?=\s*+(?:[A-Z]{2}\[|;\s*+[BW]\[))", re.IGNORECASE)


class Property(NamedTuple):
    name: str
    value: str
    node: int


def main_lines(text: str) -> Iterator[list[Property] | Refusal]:
    scanner, line, counted = _Scanner(text), 1, 0
    start = GAME_START.search(text)
    while start:
        opening = start.start()
        try:
            yield scanner.game(opening)
            start = GAME_START.search(text, scanner.offset)
        except Refusal as refusal:
            line, counted = line + text.count("\n", counted, scanner.offset), scanner.offset
            yield at(f"Line {line}", refusal)
            start = _ROOT.search(text, max(scanner.offset, opening + 1))


class _Scanner:
    """Scans without backtracking, so that broken input takes linear time too."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0

    def game(self, start: int) -> list[Property]:
        text, self.offset = self.text, start
        golem = _GOLEM_ROOT.match(text, start + 1) is not None
        properties: list[Property] = []
        depth, name, on_main_line, nodes = 0, "", True, 0
        while token := _TOKEN.match(text, self.offset):
            self.offset, mark = token.end(), token["mark"]
            check_length(self.offset - start)
            if word := token["name"]:
                # Before FF[4] a name could be padded with small letters, as in SiZe.
                name = word.upper() if len(word) <= 2 else "".join(filter(str.isupper, word))
            elif mark == "[" and name:
                value = self._value(start, escaped=not golem or name not in ("PB", "PW"))
                if on_main_line:
                    properties.append(Property(name, value, nodes))
            elif mark == ";":
                name, nodes = "", nodes + 1
            elif mark == "(":
                if nodes and _ROOT.match(text, self.offset - 1):
                    self.offset -= 1
                    break
                if (depth := depth + 1) > MAX_DEPTH:
                    raise bad_record(f"The game is nested more than {MAX_DEPTH:,} deep.")
            elif mark == ")":
                depth, on_main_line = depth - 1, False
                if not depth:
                    check_length(byte_length(text[start : self.offset]))
                    if _STRAY_NODE.match(text, self.offset):
                        raise bad_record("Moves follow the game's closing parenthesis.")
                    return properties
            elif mark:
                found = text[self.offset - 1 : self.offset + 19].partition("\n")[0]
                raise bad_record(f"{quoted(found)} is not SGF. A property is written like B[c3].")
            else:
                break
        raise bad_record("The game is cut off: its closing parenthesis is missing.")

    def _value(self, start: int, *, escaped: bool) -> str:
        if not escaped and (name := _GOLEM_NAME.match(self.text, self.offset)):
            self.offset = name.end()
            return name[1]
        value = _VALUE.match(self.text, self.offset, max(self.offset, start + MAX_BYTES + 2))
        assert value, "the pattern matches empty text too"
        last_opening = self.text.rfind("(", *value.span())
        # A value that was cut off runs on to the first bracket of the next game.
        ran_on = last_opening >= 0 and _ROOT.match(self.text, last_opening, value.end())
        if ran_on and self.text.find("]", last_opening, value.end(1)) < 0:
            self.offset = last_opening
        else:
            self.offset = value.end()
            check_length(self.offset - start)
            if value[2]:
                return _ESCAPE.sub(r"\1", value[1]) if "\\" in value[1] else value[1]
        raise bad_record("The game is cut off: a closing bracket is missing.")
