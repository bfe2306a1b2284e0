"""Monte Carlo tree search with RAVE, chance nodes and proofs.

A node is the position after a move. It has one branch, a run of children, for each side that may move
next: one in alternating play, and two where a roll is due.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.bitboard import finishing_cells, first_cell, shortening_cells
from t3hex_zen.kernels.compiling import int64, kernel, part
from t3hex_zen.kernels.playout import Model, Scratch, contested_cells, play_out, roll_due

ROOT = 0
UNPROVEN = -1


class Tuning(NamedTuple):
    exploration: float = 0.05
    endgame_exploration: float = 0.5
    """The exploration for a branch with few moves, where trying all is cheap and RAVE can hide the only good one."""
    endgame_moves: int = 10
    rave_fade: float = 0.002
    """A move's own results outweigh its all-moves-as-first results after about 1 / this many visits."""
    expand_after: int = 12
    prior: float = 8.0
    """The virtual playouts that every move starts with, half of them won."""
    shortening_bonus: float = 4.0
    """Virtual wins for a move on a shortest path between the edges. They keep a won game from dragging on."""


class Root(NamedTuple):
    own: int
    other: int
    side: int
    ply: int
    choices: int


class Tree(NamedTuple):
    """Nodes by number. Wins are counted for the side that moved into the node."""

    used: NDArray[np.int64]
    cell: NDArray[np.int8]
    visits: NDArray[np.float32]
    wins: NDArray[np.float32]
    rave_visits: NDArray[np.float32]
    rave_wins: NDArray[np.float32]
    winner: NDArray[np.int8]
    """The side that wins whatever the dice do, or UNPROVEN."""
    branch_start: NDArray[np.int32]
    branch_size: NDArray[np.int8]
    branch_winner: NDArray[np.int8]
    path: NDArray[np.int64]
    """By depth: the node, and the side that moved from it."""
    scores: NDArray[np.float32]

    @staticmethod
    def of(capacity: int) -> "Tree":
        """Allocates a tree without initialising it, so that a short search touches little memory."""
        tree = Tree(
            used=np.ones(1, np.int64),
            cell=np.empty(capacity, np.int8),
            visits=np.empty(capacity, np.float32),
            wins=np.empty(capacity, np.float32),
            rave_visits=np.empty(capacity, np.float32),
            rave_wins=np.empty(capacity, np.float32),
            winner=np.empty(capacity, np.int8),
            branch_start=np.empty((capacity, 2), np.int32),
            branch_size=np.empty((capacity, 2), np.int8),
            branch_winner=np.empty((capacity, 2), np.int8),
            path=np.empty((66, 2), np.int64),
            scores=np.empty(64, np.float32),
        )
        tree.visits[ROOT] = tree.branch_size[ROOT] = 0
        tree.branch_winner[ROOT] = UNPROVEN
        return tree


@part
def _is_ripe(tree: Tree, tuning: Tuning, node: int) -> bool:
    """Whether to expand a leaf. A fuller tree demands more visits, so a long search never runs out of room."""
    room = (len(tree.cell) - 64 - tree.used[0]) / len(tree.cell)
    return bool(node == ROOT or tree.visits[node] * room >= tuning.expand_after)


@part
def _expand(tree: Tree, tuning: Tuning, node: int, side: int, choices: int, shortening: int) -> None:
    child = tree.branch_start[node, side] = tree.used[0]
    while choices:
        cell = first_cell(choices)
        choices ^= 1 << cell
        bonus = tuning.shortening_bonus * (shortening >> cell & 1)
        tree.cell[child] = cell
        tree.visits[child] = tree.wins[child] = 0
        tree.rave_visits[child] = tuning.prior + bonus
        tree.rave_wins[child] = tuning.prior / 2 + bonus
        tree.winner[child] = UNPROVEN
        for mover in range(2):
            tree.branch_size[child, mover] = 0
            tree.branch_winner[child, mover] = UNPROVEN
        child += 1
    tree.branch_size[node, side] = child - tree.used[0]
    tree.used[0] = child


@part
def _children(tree: Tree, node: int, side: int) -> tuple[np.uint64, np.uint64]:
    """Returns the children's index range, unsigned so that numba skips its negative-index test and vectorises."""
    start = np.uint64(tree.branch_start[node, side])
    return start, start + np.uint64(tree.branch_size[node, side])


@part
def _select(tree: Tree, tuning: Tuning, node: int, side: int) -> int:
    start, stop = _children(tree, node, side)
    one, fade = np.float32(1), np.float32(tuning.rave_fade)
    is_endgame = tree.branch_size[node, side] <= tuning.endgame_moves
    exploration = tuning.endgame_exploration if is_endgame else tuning.exploration
    curiosity = np.float32(exploration * np.sqrt(np.log(tree.visits[node] + one)))
    for child in range(start, stop):
        visits, rave_visits = tree.visits[child], tree.rave_visits[child]
        trust = rave_visits / (rave_visits + visits + visits * rave_visits * fade)
        rate = trust * tree.rave_wins[child] / rave_visits + (one - trust) * tree.wins[child] / max(
            visits, one
        )
        score = rate + curiosity / np.sqrt(visits + one)
        tree.scores[child - start] = score if tree.winner[child] == UNPROVEN else -one
    best, best_score = 0, -one
    for index in range(tree.branch_size[node, side]):
        if tree.scores[index] > best_score:
            best, best_score = index, tree.scores[index]
    return int(tree.branch_start[node, side] + best)


@part
def _credit(tree: Tree, node: int, side: int, pieces: int, won: bool) -> None:
    """Count the result for every move of this branch that the side played, sooner or later."""
    start, stop = _children(tree, node, side)
    for child in range(start, stop):
        played = np.float32(pieces >> tree.cell[child] & 1)
        tree.rave_visits[child] += played
        tree.rave_wins[child] += played * np.float32(won)


@part
def _proven_winner(tree: Tree, node: int, side: int) -> int:
    """One winning move proves a branch won; it is lost only when every move is."""
    start, stop = _children(tree, node, side)
    winner = 1 - side
    for child in range(start, stop):
        if tree.winner[child] == side:
            return side
        if tree.winner[child] == UNPROVEN:
            winner = UNPROVEN
    return winner


@part
def _back_up(tree: Tree, model: Model, root: Root, depth: int, result: tuple[int, int, int]) -> None:
    winner, top_bottom, left_right = result
    while depth:
        node, side = tree.path[depth, 0], tree.path[depth, 1]
        parent, mover = tree.path[depth - 1, 0], tree.path[depth - 1, 1]
        tree.visits[node] += 1
        tree.wins[node] += winner == mover
        _credit(tree, parent, mover, left_right if mover else top_bottom, winner == mover)
        proven = tree.branch_winner[node, side]
        either_roll = not roll_due(model, root.ply + depth) or tree.branch_winner[node, 1 - side] == proven
        if proven != UNPROVEN and either_roll:
            tree.winner[node] = proven
            tree.branch_winner[parent, mover] = _proven_winner(tree, parent, mover)
        depth -= 1
    tree.visits[ROOT] += 1


@part
def _choices(model: Model, other: int, empty: int, side: int, ply: int) -> int:
    """The moves worth trying: only a block, if the other side is sure to move next and can finish."""
    playable = empty & ~model.centre
    threats = 0 if roll_due(model, ply + 1) else finishing_cells(model.grid, other, playable, 1 - side)
    return 1 << first_cell(threats) if threats else playable


@kernel
def grow(tree: Tree, model: Model, tuning: Tuning, root: Root, scratch: Scratch, playouts: int) -> None:
    """Add this many playouts, or fewer if the root is proven first."""
    grid = model.grid
    for _ in range(playouts):
        if tree.branch_winner[ROOT, root.side] != UNPROVEN:
            return
        own, other, side = root.own, root.other, root.side
        node, depth, contested = int64(ROOT), 0, 0
        while True:
            tree.path[depth, 0], tree.path[depth, 1] = node, side
            if tree.branch_winner[node, side] != UNPROVEN:
                break
            if not tree.branch_size[node, side]:
                empty = grid.everywhere & ~(own | other)
                if finishing_cells(grid, own, empty, side):
                    tree.branch_winner[node, side] = side
                    break
                if not _is_ripe(tree, tuning, node):
                    break
                choices = _choices(model, other, empty, side, root.ply + depth) if depth else root.choices
                shortening = shortening_cells(grid, own, empty, side)
                _expand(tree, tuning, node, side, choices, shortening)
            node = _select(tree, tuning, node, side)
            cell = int64(tree.cell[node])
            own |= 1 << cell
            contested = contested_cells(model, other, 1 - side, cell)
            depth += 1
            # Each side leads half of the turns, so alternating the two rolls samples them without noise.
            if not (roll_due(model, root.ply + depth) and int(tree.visits[node]) % 2):
                own, other, side = other, own, 1 - side

        winner = int64(tree.branch_winner[node, side])
        if winner == UNPROVEN:
            result = play_out(model, own, other, side, root.ply + depth, contested, scratch)
        else:
            result = (winner, other, own) if side else (winner, own, other)
        _back_up(tree, model, root, depth, result)
