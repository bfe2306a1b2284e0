"""Decodes an event's bytes, and spells it as its line of the file must."""

import re
from base64 import b64encode
from datetime import datetime, timedelta

SIDES = {1: "SIDE_TOP_BOTTOM", 2: "SIDE_LEFT_RIGHT"}
REASONS = {1: "END_REASON_CHAIN", 2: "END_REASON_RESIGN", 3: "END_REASON_TIME", 4: "END_REASON_OPERATOR"}
VARINT, FIXED_64, SIZED, GROUP, END_OF_GROUP, FIXED_32 = range(6)


class Unsound(Exception):
    """What was read breaks something that the page requires."""


def require(condition, what):
    if not condition:
        raise Unsound(what)


class Milliseconds(int):
    """Counts in whole milliseconds, but is spelt with all that the bytes hold."""

    def __new__(cls, seconds, nanos):
        self = super().__new__(cls, seconds * 1000 + nanos // 1_000_000)
        self.seconds, self.fraction = seconds, re.sub(r"\.?(000)+$", "", f".{nanos:09}")
        return self


class Time(Milliseconds):
    def __str__(self):
        return f"{(datetime(1970, 1, 1) + timedelta(seconds=self.seconds)).isoformat()}{self.fraction}Z"


class Span(Milliseconds):
    def __str__(self):
        return f"{self.seconds}{self.fraction}s"


class Reader:
    def __init__(self, data):
        self.data, self.at = data, 0

    def __bool__(self):
        return self.at < len(self.data)

    def take(self, count):
        self.at += count
        require(self.at <= len(self.data), "the bytes are whole")
        return self.data[self.at - count : self.at]

    def varint(self):
        value = 0
        for shift in range(0, 70, 7):
            (byte,) = self.take(1)
            value |= (byte & 127) << shift
            if byte < 128:
                return value
        raise Unsound("a varint has at most ten bytes")

    def field(self):
        number, form = divmod(self.varint(), 8)
        require(0 < number < 2**29 and form <= FIXED_32, "a field has a tag")
        if form == VARINT:
            return number, form, self.varint()
        if form == GROUP:
            while (inner := self.field())[1] != END_OF_GROUP:
                pass
            require(inner[0] == number, "a group is closed")
            return number, form, None
        length = self.varint() if form == SIZED else {FIXED_64: 8, END_OF_GROUP: 0, FIXED_32: 4}[form]
        return number, form, self.take(length)


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


class Message:
    """One message's fields. The last of a repeated scalar counts, and repeated messages merge."""

    def __init__(self, data):
        reader, self.fields = Reader(data), []
        while reader:
            self.fields.append(reader.field())
        require(all(form != END_OF_GROUP for _, form, _ in self.fields), "a group was opened")

    def every(self, number, form=SIZED):
        return [value for n, f, value in self.fields if (n, f) == (number, form)]

    def integer(self, number, bits=32):
        return signed([0, *self.every(number, VARINT)][-1], bits)

    def integers(self, number):
        values = []
        for n, form, value in self.fields:
            if (n, form) == (number, VARINT):
                values.append(value)
            elif (n, form) == (number, SIZED):
                packed = Reader(value)
                while packed:
                    values.append(packed.varint())
        return [signed(value, 32) for value in values]

    def bytes(self, number):
        return [b"", *self.every(number)][-1]

    def texts(self, number):
        return [value.decode() for value in self.every(number)]

    def text(self, number):
        return ["", *self.texts(number)][-1]

    def name(self, number, names):
        value = self.integer(number)
        require(value == 0 or value in names, "an enum has a name")
        return names.get(value)

    def message(self, number):
        return Message(b"".join(self.every(number)))

    def milliseconds(self, number, kind):
        if not self.every(number):
            return None
        inner = self.message(number)
        return kind(inner.integer(1, 64), inner.integer(2))


def started(message):
    return {
        "format_version": message.integer(1),
        "variant": message.text(2),
        "size": message.integer(3),
        "top_bottom_player_id": message.text(4),
        "left_right_player_id": message.text(5),
        "bank": message.milliseconds(6, Span),
        "move_limit": message.milliseconds(7, Span),
        "rated": bool(message.integer(8, 64)),
        "dice_commitment": message.bytes(9),
    }


def moved(message):
    return {"side": message.name(1, SIDES), "move": message.text(2)}


def ended(message):
    outcome = message.message(1)
    return {
        "outcome": {
            "winner": outcome.name(1, SIDES),
            "reason": outcome.name(2, REASONS),
            "ended_by": outcome.name(3, SIDES),
            "chain": outcome.texts(4),
        },
        "dice_secret": message.bytes(2),
    }


def rolled(message):
    throws = map(Message, message.every(1))
    return {
        "throws": [{"top_bottom": throw.integers(1), "left_right": throw.integers(2)} for throw in throws]
    }


def credited(message):
    return {"start_time": message.milliseconds(1, Time), "end_time": message.milliseconds(2, Time)}


KINDS = {4: started, 5: moved, 6: ended, 7: rolled, 8: credited}


def decode(data):
    event = Message(data)
    kind, body = None, b""
    for number, form, value in event.fields:
        if number in KINDS and form == SIZED:
            kind, body = KINDS[number], (body + value if KINDS[number] is kind else value)
    require(kind, "an event is of a known kind")
    return {
        "game_id": event.text(1),
        "number": event.integer(2),
        "time": event.milliseconds(3, Time),
        kind.__name__: kind(Message(body)),
    }


def spell(value):
    match value:
        case Milliseconds():
            return str(value)
        case bytes():
            return b64encode(value).decode()
        case list():
            return [spell(item) for item in value]
        case dict():
            return {
                name: spell(item) for name, item in value.items() if item or isinstance(item, Milliseconds)
            }
    return value
