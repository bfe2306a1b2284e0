"""Messages that are joined from encoded pieces say what the log does."""

import pytest

from t3hex.log.views import game_view, receipt
from t3hex.rules import SWAP
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.events_pb2 import Event, LogEntry
from t3hex.v1.game_internal_pb2 import PublishedEvent
from t3hex.wire import field
from t3hex_game.delivery.encoded_update import EncodedUpdate
from tests.support.games import random_game


@pytest.mark.parametrize("length", [1, 127, 128, 4095, 4096, 16_384, 2**21])
def test_a_field_is_encoded_as_protobuf_would(length):
    assert field(LogEntry, "hash")(bytes(length)) == LogEntry(hash=bytes(length)).SerializeToString()


@pytest.mark.parametrize("seed", range(8))
def test_a_view_shows_the_pieces_and_just_the_moves_that_the_variant_allows(seed):
    for step in random_game(seed).log.steps:
        game, position, mover = game_view(step), step.state.position, step.state.to_move
        cells = {
            owner: [cell for cell in position.board.cells if position.owner(cell) == owner]
            for owner in (0, 1, None)
        }
        offered = [] if mover is None else [*cells[None], SWAP]
        assert game.legal_moves == [
            move for move in offered if not position.variant.objection(position, mover, move)
        ]
        assert (game.top_bottom.cells, game.left_right.cells, game.moves) == (
            cells[0],
            cells[1],
            list(position.moves),
        )
        assert (
            game.top_bottom.bank_left.ToMilliseconds(),
            game.left_right.bank_left.ToMilliseconds(),
        ) == step.state.banks


def test_the_answer_the_update_and_the_published_event_all_show_the_step():
    step = random_game(0).log.steps[-1]
    game = game_view(step)
    encoded, events = EncodedUpdate(step), [Event.FromString(entry.event) for entry in step.entries]
    for kind in (pb.MakeMoveResponse, pb.ResignResponse):
        assert kind.FromString(encoded.answer()) == kind(game=game, receipt=receipt(step))
    for skipped in (0, 1, 0):
        update = pb.GameUpdate.FromString(encoded.update(step.first_number + skipped))
        assert update == pb.GameUpdate(game=game, events=events[skipped:])
    published, _ = encoded.event_and_notification("parent")
    entries = [entry.message() for entry in step.entries]
    assert PublishedEvent.FromString(published) == PublishedEvent(
        entries=entries, game=game, traceparent="parent"
    )
