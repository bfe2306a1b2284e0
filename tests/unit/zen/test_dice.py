"""What Zen knows about Dice Hex that plain Hex would not tell it."""

from collections.abc import Iterator
from random import Random

from t3hex import DICE, Position, Side, Zen
from t3hex_zen import choose_move
from t3hex_zen.tactics import wins_in_one
from tests.unit.zen.games import LEADS, Clock, drawn, ignoring_dice, rolled, zen

RED, BLUE = Side


def chances(position: Position) -> dict[str, float]:
    """The mover's exact chance after each move, by expectimax on the rules themselves."""
    known = {}

    def for_red(here: Position) -> float:
        side = here.to_move
        if here.winner is not None:
            return float(here.winner is RED)
        if side is None:
            return sum(for_red(here.roll(roll)) for roll in LEADS.values()) / 2
        if (here.pieces, side) not in known:
            outcomes = [for_red(here.after(side, move)) for move in here.legal_moves]
            known[here.pieces, side] = max(outcomes) if side is RED else min(outcomes)
        return known[here.pieces, side]

    red = {move: for_red(position.play(move)) for move in position.legal_moves}
    return red if position.to_move is RED else {move: 1 - chance for move, chance in red.items()}


def endgames_of_a_random_game(random: Random) -> Iterator[Position]:
    """With seven or eight cells empty, and no win in one."""
    position = rolled(DICE.start(), random)
    for cell in random.sample(position.legal_moves, 42):
        position = rolled(position.after(position.to_move, cell), random)
        if position.winner is not None:
            return
        if len(position.moves) > 40 and not wins_in_one(position):
            yield position


def master_moves(position: Position) -> set[str]:
    return {choose_move(position, Zen.MASTER, seed=seed, keep_thinking=Clock(20)) for seed in range(5)}


def test_master_closes_the_bridge_that_two_moves_running_could_cut_and_not_the_link_of_three_cells():
    diagram = """
        . . . . . . O
         . X X . . . O
          . X . . . . O
           . X . . . . O
            . X . . . . O
             . X . . . . O
              . . . . . . .
    """
    position = drawn(DICE, diagram, RED)
    assert master_moves(position) <= {"a7", "b7"}
    assert ignoring_dice(20)(position, Random(0)) not in {"a7", "b7"}


def test_master_leaves_the_centre_as_its_last_link_because_nobody_can_block_it():
    """After d6 only the centre is needed. After a4 or a6, Blue blocks the other."""
    diagram = """
        X O . X . . .
         X O . X . . .
          X O . X . . .
           . O . . . . .
            X O . X . . .
             . O O . O . .
              X O . X O . .
    """
    assert master_moves(drawn(DICE, diagram, RED)) == {"d6"}


def test_master_races_for_the_next_roll_when_the_centre_is_about_to_beat_it():
    """Red needs only the centre. Blue closes the turn, and after e4 the roll decides."""
    diagram = """
        . . . X . . .
         . . . X . . .
          . . . X . . .
           O O O . . O O
            . . . X . . .
             . . X . . . .
              . X . . . . .
    """
    assert master_moves(drawn(DICE, diagram, BLUE)) == {"e4"}


def test_master_finds_the_best_chance_in_endgames_where_ignoring_the_dice_does_not():
    endgames = [position for seed in range(600) for position in endgames_of_a_random_game(Random(seed))]
    missed = {"master": 0, "dice ignored": 0}
    for position in endgames:
        chance = chances(position)
        for name, player in zip(missed, (zen(Zen.MASTER, 10), ignoring_dice(10)), strict=True):
            missed[name] += chance[player(position, Random(0))] < max(chance.values())
    assert missed["master"] == 0
    assert missed["dice ignored"] > 3
