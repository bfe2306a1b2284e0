"""Follows one game's decoded events by the rules."""

import hashlib
import hmac
from itertools import count, islice

from .wire import SIDES, Unsound, require

TOP_BOTTOM, LEFT_RIGHT = SIDES.values()
OTHER = {TOP_BOTTOM: LEFT_RIGHT, LEFT_RIGHT: TOP_BOTTOM}
ZEN = {"zen-calm", "zen-master"}
STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1)]


def name_of(cell):
    """A cell is (row, column), so that cells sort in reading order."""
    return f"{chr(ord('a') + cell[1])}{cell[0] + 1}"


def around(cells):
    return {(row + down, column + right) for row, column in cells for down, right in STEPS}


def shortest_chain(cells, side, size):
    axis = 0 if side == TOP_BOTTOM else 1
    rings, seen = [{cell for cell in cells if cell[axis] == size - 1}], set()
    while rings[-1] and all(cell[axis] for cell in rings[-1]):
        seen |= rings[-1]
        rings.append(around(rings[-1]) & (cells - seen))
    if not rings[-1]:
        return []
    chain = [min(cell for cell in rings.pop() if cell[axis] == 0)]
    while rings:
        chain.append(min(rings.pop() & around(chain[-1:])))
    return [name_of(cell) for cell in chain]


def is_tie(throw):
    return sum(throw["top_bottom"]) == sum(throw["left_right"])


def roll(secret, moves):
    blocks = (hmac.digest(secret, f"{n}:{' '.join(moves)}".encode(), "sha256") for n in count())
    dice = (byte % 6 + 1 for block in blocks for byte in block if byte <= 251)
    throws = []
    while not throws or is_tie(throws[-1]):
        throws.append({"top_bottom": list(islice(dice, 2)), "left_right": list(islice(dice, 2))})
    return throws


class Referee:
    def __init__(self, time, terms):
        self.size, self.move_limit = terms["size"], terms["move_limit"]
        self.players = {TOP_BOTTOM: terms["top_bottom_player_id"], LEFT_RIGHT: terms["left_right_player_id"]}
        self.has_dice, self.commitment = terms["variant"] == "dice", terms["dice_commitment"]
        require(terms["format_version"] == 1, "the format is 1")
        require(terms["variant"] in ("t3", "dice"), "the variant is known")
        require(2 <= self.size <= 19, "the size is from 2 to 19")
        require(len(set(self.players.values()) - {""}) == 2, "there are two players")
        require((self.move_limit or 0) > 0, "the move limit is above zero")
        require(terms["bank"] is None or terms["bank"] > 0, "a bank is above zero")
        require(not (terms["rated"] and ZEN & set(self.players.values())), "Zen is not rated")

        self.cells = {name_of((r, c)): (r, c) for r in range(self.size) for c in range(self.size)}
        self.centre = divmod(self.size**2 // 2, self.size) if self.has_dice else None
        self.pieces = {side: set() for side in OTHER}
        self.banks = dict.fromkeys(OTHER, terms["bank"])
        self.moves, self.rolls, self.have_moved, self.chain = [], [], set(), []
        self.on_turn = TOP_BOTTOM
        self.time = self.clock_start = self.credited_until = time
        self.due = "rolled" if self.has_dice else None

    @property
    def deadline(self):
        bank = self.banks[self.on_turn]
        return self.clock_start + (self.move_limit if bank is None else min(self.move_limit, bank))

    def follow(self, time, kind, body):
        require(time >= self.time, "times never fall")
        if self.due:
            require((kind, time) == (self.due, self.time), f"{self.due} follows, with the same time")
        else:
            require(kind in ("moved", "credited", "ended"), f"{kind} is not due")
        self.time, self.due = time, None
        getattr(self, kind)(**body)

    def moved(self, side, move):
        require(side == self.on_turn, "the mover is on turn")
        require(self.time <= self.deadline, "a move is in time")
        self.place(side, move)
        if self.banks[side] is not None:
            self.banks[side] -= max(0, self.time - self.clock_start)
        self.clock_start = self.credited_until = self.time
        self.moves.append(move)
        self.have_moved.add(side)
        if self.chain:
            self.due = "ended"
        elif self.has_dice and len(self.moves) % 2 == 0:
            self.due = "rolled"
        else:
            self.on_turn = OTHER[side]

    def place(self, side, move):
        if move == "swap":
            require(not self.has_dice and len(self.moves) == 1, "a swap is the second move of t3")
            self.pieces[side].add(self.pieces[OTHER[side]].pop()[::-1])
            return
        cell = self.cells.get(move)
        require(cell, "a move names a cell, in lower case")
        require(not any(cell in own for own in self.pieces.values()), "the cell is empty")
        self.pieces[side].add(cell)
        self.chain = shortest_chain(self.pieces[side], side, self.size)
        require(self.chain or cell != self.centre, "the centre wins at once")

    def rolled(self, throws):
        pairs = [pair for throw in throws for pair in throw.values()]
        require(all(len(pair) == 2 and set(pair) <= {1, 2, 3, 4, 5, 6} for pair in pairs), "two dice each")
        require(throws and all(map(is_tie, throws[:-1])) and not is_tie(throws[-1]), "ties, then a decider")
        self.on_turn = TOP_BOTTOM if sum(pairs[-2]) > sum(pairs[-1]) else LEFT_RIGHT
        self.rolls.append((list(self.moves), throws))

    def credited(self, start_time, end_time):
        require(None not in (start_time, end_time), "a credit has both its times")
        require(self.credited_until <= start_time <= self.deadline, "a credit starts while the clock runs")
        require(start_time < end_time <= self.time + 30_000, "a credit ends after it starts, and soon")
        self.clock_start += end_time - start_time
        self.credited_until = end_time

    def ended(self, outcome, dice_secret):
        require(outcome == self.outcome(outcome["reason"], outcome["ended_by"]), "the outcome follows")
        if not self.has_dice:
            require(not dice_secret and not self.commitment, "only dice have a secret")
            return
        require(len(dice_secret) == 32, "the secret has 32 bytes")
        require(hashlib.sha256(dice_secret).digest() == self.commitment, "the secret is the one promised")
        require(all(throws == roll(dice_secret, moves) for moves, throws in self.rolls), "the dice follow")

    def outcome(self, reason, side):
        """The one outcome that may be recorded now for this reason."""
        if self.chain:
            reason, side, winner = "END_REASON_CHAIN", self.on_turn, self.on_turn
        elif reason == "END_REASON_RESIGN":
            require(side and self.time <= self.deadline, "a side resigns in time")
            winner = OTHER[side] if side in self.have_moved else None
        elif reason == "END_REASON_TIME":
            require(self.time > self.deadline, "the deadline has passed")
            side = self.on_turn
            winner = OTHER[side] if side in self.have_moved and self.players[side] not in ZEN else None
        elif reason == "END_REASON_OPERATOR":
            side = winner = None
        else:
            raise Unsound("the game ends for a reason")
        return {"winner": winner, "reason": reason, "ended_by": side, "chain": self.chain}
