"""How records spell a throw of the dice: `3+5/6+1` is Red's two, then Blue's."""

import re

from t3hex.records.limits import bad_record
from t3hex.refusals import quoted
from t3hex.rules import Roll, Throw

THROW = re.compile(r"([1-6])\+([1-6])/([1-6])\+([1-6])")


def read_throw(text: str) -> Throw:
    if not (faces := THROW.fullmatch(text)):
        raise bad_record(f"{quoted(text)} is not a throw. Give Red's dice, then Blue's, like 3+5/6+1.")
    return (int(faces[1]), int(faces[2])), (int(faces[3]), int(faces[4]))


def write_roll(roll: Roll) -> str:
    return " ".join(f"{red[0]}+{red[1]}/{blue[0]}+{blue[1]}" for red, blue in roll)
