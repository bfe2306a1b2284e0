"""The best moves in a position, with their chances."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Protocol

from t3hex import SWAP, Position, Side
from t3hex.analysis import Analysis, Outlook
from t3hex.analysis.outlooks import LOST, WON
from t3hex.analysis.scope import require_in_scope
from t3hex.analysis.surveys import Survey
from t3hex.rules import Roll
from t3hex_zen.book import shipped_book
from t3hex_zen.encoding import mover
from t3hex_zen.kernels.prover.frame import SIZE
from t3hex_zen.master import ALWAYS_SOLVED
from t3hex_zen.openings import hardest_openings, is_opening, winning_openings
from t3hex_zen.prover import MOST_NODES, Prover
from t3hex_zen.studies.cell_study import CellStudy
from t3hex_zen.studies.playout_study import PlayoutStudy
from t3hex_zen.studies.proof_study import ProofStudy

__all__ = ["Analysis", "Analyst", "Outlook"]

_EITHER_LEADS: tuple[Roll, Roll] = ((((6, 6), (1, 1)),), (((1, 1), (6, 6)),))
_JUST_AHEAD = Outlook.estimate(0.51)


class Study(Protocol):
    def advance(self) -> bool:
        """Searches for one batch. Returns False if more search cannot change the result."""

    def analysis(self) -> Analysis:
        """Returns the result so far, ignoring the swap."""


class Analyst:
    """Analyses positions, and reuses its proofs between them until its graph is half full."""

    def __init__(self, seed: int) -> None:
        self._random, self._prover = Random(seed), Prover()

    def analyse(
        self, position: Position, keep_thinking: Callable[[], bool], including: str | None = None
    ) -> Analysis:
        """`including` is a legal move that must get a value. Raises ValueError if nobody is to move."""
        require_in_scope(position.variant, position.size)
        side = mover(position)
        if known := _solved_opening(position):
            return known
        self._make_room()
        sequels = _sequels(position, including) if including and including != SWAP else []
        studies = [self._study(each) for each in (position, *sequels)]
        _think(studies, keep_thinking)
        outlook, moves = studies[0].analysis()
        if including and sequels and not (including in moves and moves[including].proven):
            results = [study.analysis().outlook for study in studies[1:]]
            ours = [r if p.to_move is side else r.opposite for r, p in zip(results, sequels, strict=True)]
            moves[including] = _either(ours[0], ours[-1])
        return _concluded(position, outlook, moves)

    def survey(self, position: Position, keep_thinking: Callable[[], bool]) -> Survey:
        """Like `analyse`, but with a value for every move, and the connections behind the proven ones."""
        require_in_scope(position.variant, position.size)
        if known := _solved_opening(position):
            return Survey(known, None, {})
        if position.variant.has_dice:
            playouts = PlayoutStudy(position, self._random, every_move=True)
            _think([playouts], keep_thinking)
            return Survey(_concluded(position, *playouts.analysis()), None, {})
        self._make_room()
        study = CellStudy(self._prover.line_by_book(position, shipped_book(), Side))
        _think([study], keep_thinking)
        analysis = _concluded(position, *study.analysis())
        if not is_opening(position):
            return Survey(analysis, study.connection(), study.connections())
        # The prover knows nothing of the swap, so its connections hold only once that has been declined.
        return Survey(analysis, None, study.connections() if position.moves else {})

    def _make_room(self) -> None:
        if self._prover.free_nodes < MOST_NODES // 2:
            self._prover = Prover()

    def _study(self, position: Position) -> Study:
        if position.variant.has_dice:
            return PlayoutStudy(position, self._random)
        return ProofStudy(self._prover.line_by_book(position, shipped_book(), Side))


def _think(studies: Sequence[Study], keep_thinking: Callable[[], bool]) -> None:
    while any([study.advance() for study in studies]) and keep_thinking():  # noqa: C419
        pass


def _concluded(position: Position, outlook: Outlook, moves: dict[str, Outlook]) -> Analysis:
    """Allows for the swap, and puts the best move first."""
    if SWAP in position.legal_moves:
        moves = _with_the_swap(position, moves)
    elif is_opening(position):
        moves = {move: min(value, value.opposite) for move, value in moves.items()}
    moves = dict(sorted(moves.items(), key=lambda item: item[1], reverse=True))
    best = next(iter(moves.values()))
    is_all_lost = outlook == LOST or len(moves) == len(position.legal_moves)
    return Analysis(Outlook.estimate(0) if best == LOST and not is_all_lost else best, moves)


def _solved_opening(position: Position) -> Analysis | None:
    """Answers from the table of openings. A partial search would favour the moves that it missed."""
    is_small = position.size <= ALWAYS_SOLVED
    if not is_opening(position):
        return None
    if not position.moves and (is_small or position.size == SIZE):
        return Analysis(LOST, dict.fromkeys((*hardest_openings(position.board), *position.legal_moves), LOST))
    if is_small and position.moves[0] in winning_openings(position.board):
        return Analysis(WON, dict.fromkeys((SWAP, *position.legal_moves), LOST) | {SWAP: WON})
    return None


def _with_the_swap(position: Position, cells: dict[str, Outlook]) -> dict[str, Outlook]:
    """Adds the swap, which mirrors the position, and adjusts the estimates to agree with the table of openings."""
    best = max(cells.values())
    if not best.proven and position.moves[0] in winning_openings(position.board):
        cells = {move: min(value, _JUST_AHEAD.opposite) for move, value in cells.items()}
    elif not best.proven:
        cells[max(cells, key=cells.__getitem__)] = max(best, _JUST_AHEAD)
    return cells | {SWAP: LOST if position.size <= ALWAYS_SOLVED else max(cells.values()).opposite}


def _sequels(position: Position, move: str) -> list[Position]:
    """The positions that may follow the move: none if it wins, and two if a roll is then due."""
    after = position.play(move)
    if after.roll_due:
        return [after.roll(roll) for roll in _EITHER_LEADS]
    return [after] if after.winner is None else []


def _either(one: Outlook, other: Outlook) -> Outlook:
    return one if one == other else Outlook.estimate((one.chance + other.chance) / 2)
