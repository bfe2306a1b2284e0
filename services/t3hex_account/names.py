"""The rules for players' names. ICU finds the look-alikes, by Unicode's technical standard 39."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import icu

from t3hex.refusals import Reason, Refusal, quoted

BOT_MARK = "[BOT] "
"""It is part of the name that is shown, so no client can leave it out, and it comes first, so none cuts it off."""

_SHORTEST, _LONGEST = 2, 30
_SEPARATORS = " ._-'"
_CHECKER = icu.SpoofChecker()
_ALLOWED = icu.UnicodeSet(r"[\ ._\-']")  # The separators.
_ALLOWED.addAll(_CHECKER.getRecommendedUnicodeSet())
_CHECKER.setRestrictionLevel(icu.URestrictionLevel.HIGHLY_RESTRICTIVE)
_CHECKER.setAllowedUnicodeSet(_ALLOWED)
_ASCII_LOOK_ALIKES = str.maketrans("01i5", "olls", _SEPARATORS)


def _normalised(text: str) -> str:
    """Full-width letters become plain ones, and a phone's curly apostrophe a straight one."""
    return " ".join(unicodedata.normalize("NFKC", text[:200]).replace("\u2019", "'").split())


def folded(text: str) -> str:
    """What a name is looked up by. It does not depend on ICU's tables, which change between versions."""
    lower = _normalised(text).casefold().removeprefix(BOT_MARK.casefold()).replace("\0", "?")
    return lower.translate(_ASCII_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")


def look_alike(name: str) -> str:
    """The same for any two names that could be mistaken for each other."""
    return folded("".join(each if each.isascii() else _CHECKER.getSkeleton(0, each) for each in name))


def _any_of(*names: str) -> str:
    return f"({'|'.join(map(folded, names))})"


_STAFF = _any_of("admin", "administrator", "moderator")
_RESERVED = re.compile(
    _any_of("zen", "zen bot", "mod", "mod team", "root", "system", "server", "help", "security")
    + f"|{_any_of('zen calm', 'zen master')}.*|{_STAFF}.*|.*{_STAFF}|.*{_any_of('t3hex')}.*"
)
_RESERVED_WORD = re.compile(
    _STAFF + "|" + _any_of("operator", "official", "staff", "support", "guest", "erased")
)
_WORD_BREAK = re.compile(f"[{re.escape(_SEPARATORS)}]|(?<=[a-z])(?=[A-Z])")
_UNNAMED = re.compile(f"{folded('player')} [a-z2-7]{{6}}")


def well_formed(text: str) -> str:
    name = _normalised(text)
    if not _SHORTEST <= len(name) <= _LONGEST:
        fault = f"it must have {_SHORTEST} to {_LONGEST} characters"
    elif odd := [each for each in name if not _ALLOWED.contains(each)]:
        fault = f"{odd[0]!a} is not allowed. Use letters, digits, spaces and . _ - '"
    elif not (name[0].isalnum() and any(map(str.isalpha, name))):
        fault = "it must have a letter, and begin with a letter or a digit"
    elif _CHECKER.check(name):
        fault = "it mixes alphabets or repeats an accent, so it could pass for another"
    else:
        return name
    raise Refusal(Reason.BAD_NAME, f"{quoted(name)} cannot be a name: {fault}.")


def checked_name(text: str) -> str:
    """A name that a player may choose."""
    name = well_formed(text)
    plain = "".join(each for each in unicodedata.normalize("NFD", name) if not unicodedata.combining(each))
    first, _, rest = plain.partition(" ")
    words = {
        look_alike(form) for word in _WORD_BREAK.split(plain) for form in (word, word.strip("0123456789"))
    }
    if (
        _RESERVED.fullmatch(look_alike(plain))
        or any(map(_RESERVED_WORD.fullmatch, words))
        or _UNNAMED.fullmatch(f"{look_alike(first)} {rest}")
    ):
        raise Refusal(
            Reason.BAD_NAME, f"The name {name} is reserved: it could pass for the staff, Zen or a guest."
        )
    return name


def names_for(wanted: str, player_id: str) -> Iterator[str]:
    """The names to try for someone who was named elsewhere, and cannot be asked to choose again."""
    kept = "".join(filter(_ALLOWED.contains, _normalised(wanted).lstrip("@").partition("@")[0]))
    with suppress(Refusal):
        yield (name := checked_name(_normalised(kept).lstrip(_SEPARATORS)[:_LONGEST]))
        yield f"{name} #{player_id[:4]}"  # Nobody can choose a name with a "#".
