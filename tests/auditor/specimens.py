"""Good logs with every kind of event and ending, and what a holder of the key could forge from them."""

import random
from hashlib import sha256

from t3hex import DICE, T3
from t3hex.exports.logs import write_log
from t3hex.log.commands import Abort, ClaimTimeout, Credit, Resign
from t3hex.log.entries import Entry
from t3hex.v1.events_pb2 import Event
from tests.support.games import FIRST, KEY, MINUTE, PLAYERS, SECOND, START, LocalGame

SHIFTS_MS = [-30_001, -1, 1, 30_001]
TEXTS = {
    "game_id": ["z" * 16],
    "variant": ["", "t3", "dice", "T3", "go"],
    "top_bottom_player_id": ["", PLAYERS[1], "zen-calm"],
    "left_right_player_id": ["", "zen-master"],
    "move": ["", "swap", "a1", "A2", " b2", "b02", "d4", "z9"],
}


def ending(game, command, after=0):
    game.do(command, after=after)
    return game


def opened(variant, moves=3, **terms):
    return LocalGame(variant, **terms).play(*["a1", "b1", "c1"][:moves])


def credited(variant):
    """Two credits, each as long as it may be, and then a move at the last moment."""
    game = opened(variant, 2)
    game.do(Credit(game.now, game.now + 40_000), after=10_000)
    game.do(Credit(game.now + 90_000, game.now + 130_000), after=100_000)
    return game.play("c1", after=40_000)


def won_in_the_centre():
    game = LocalGame(DICE)
    rest = {FIRST: ["d1", "d2", "d3", "d5", "d6", "d7", "d4"], SECOND: [f"a{row}" for row in range(1, 8)]}
    while game.state.outcome is None:
        game.move(rest[game.state.to_move].pop(0))
    return game


def good_games():
    yield "t3 chain after a swap", LocalGame(size=3, rated=True).play("b1", "swap", "a1", "b2", "b1", "c2")
    yield (
        "t3 chain among equals",
        LocalGame(size=3).play("b1", "a1", "c1", "a2", "a3", "c3", "b3", "c2", "b2"),
    )
    yield "t3 swap on the largest board", ending(LocalGame(size=19).play("s10", "swap", "s10"), Resign(FIRST))
    yield "t3 with no bank", LocalGame(size=2, bank=None).play_out(random.Random(1))
    yield "dice chain through the centre", won_in_the_centre()
    for variant in (T3, DICE):
        zen = opened(variant, players=("zen-calm", "zen-master"))
        for name, game in {
            "in play": opened(variant),
            "resigned": ending(opened(variant), Resign(FIRST), MINUTE),
            "resigned before moving": ending(opened(variant, 0), Resign(SECOND)),
            "lost on time": ending(opened(variant), ClaimTimeout(), MINUTE + 1),
            "lost on its bank": ending(opened(variant, bank=2500), ClaimTimeout(), 1501),
            "never moved": ending(opened(variant, 1), ClaimTimeout(), MINUTE + 1),
            "missed by Zen": ending(zen, ClaimTimeout(), MINUTE + 1),
            "aborted by an operator": ending(opened(variant, 2, now=START + 7), Abort(), 5 * MINUTE),
            "credited": ending(credited(variant), ClaimTimeout(), MINUTE + 1),
        }.items():
            yield f"{variant.name} {name}", game


def sealed(events):
    """The file of these encoded events, with every hash and signature right."""
    head, entries = bytes(32), []
    for data, is_end in events:
        head = sha256(head + data).digest()
        seal = (KEY.public.key_id, KEY.sign(b"t3hex log seal v1\n" + head)) if is_end else ("", b"")
        entries.append(Entry(data, head, *seal))
    return write_log(entries)


def encoded(events):
    return [(event.SerializeToString(), event.HasField("ended")) for event in events]


def copy_of(message, **changes):
    fields = {field.name: value for field, value in message.ListFields()}
    return type(message)(**fields | changes)


def other_values(message, field):
    value = getattr(message, field.name)
    if field.is_repeated:
        items = list(value)
        yield from ([], items[1:], items[::-1], items + items[-1:])
        if field.message_type:
            yield from ([*items[:-1], altered] for altered in alterations(items[-1]))
        elif field.name == "chain":
            yield from (["c1", *items[1:]], [*items[:-1], "b3"])
        else:
            yield from ([die, items[1]] for die in (0, 1, 6, 7))
    elif hasattr(value, "nanos"):
        yield from (None, type(value)(), type(value)(seconds=-1), copy_of(value, nanos=value.nanos + 1000))
        for shift in SHIFTS_MS:
            moved = type(value)()
            moved.FromMilliseconds(value.ToMilliseconds() + shift)
            yield moved
    elif field.message_type:
        if message.HasField(field.name):
            yield None
            yield from alterations(value)
    elif field.enum_type:
        yield from range(len(field.enum_type.values) + 1)
    elif isinstance(value, str):
        yield from TEXTS[field.name]
    elif isinstance(value, bytes):
        yield from (b"", bytes(32), value[:31])
    elif isinstance(value, bool):
        yield not value
    else:
        yield from (0, value - 1, value + 1, 19, 20)


def alterations(message):
    """Copies of the message, each with one field changed, however deep it lies."""
    for field in message.DESCRIPTOR.fields:
        for value in other_values(message, field):
            if (altered := copy_of(message, **{field.name: value})) != message:
                yield altered


def renumbered(events):
    return [copy_of(event, number=number) for number, event in enumerate(events, 1)]


def forgeries(game, last):
    """What was done to one of the `last` events, and the file."""
    events = [Event.FromString(entry.event) for entry in game.log.entries]
    for at, event in list(enumerate(events))[-last:]:
        before, after = events[:at], events[at + 1 :]
        for altered in alterations(event):
            yield f"altered to {altered}", sealed(encoded([*before, altered, *after]))
        yield f"cut after {event}", sealed(encoded([*before, event]))
        yield f"without {event}", sealed(encoded(renumbered([*before, *after])))
        yield f"with a second {event}", sealed(encoded(renumbered([*before, event, event, *after])))
        yield f"delaying {event}", sealed(encoded(renumbered([*before, *after[:1], event, *after[1:]])))
