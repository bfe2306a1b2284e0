"""Messages that are joined from encoded pieces say what the log does."""

import json
import random

import pytest

from t3hex.log import Credit
from t3hex.log.views import game_view, receipt
from t3hex.rules import SWAP
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.batch_pb2 import Answer
from t3hex.v1.events_pb2 import Event, LogEntry
from t3hex.wire import field
from t3hex_game.delivery.json_view import json_view
from t3hex_game.storage.cache import CachedGame
from t3hex_gateway.web.codecs import Json as ConnectJson
from t3hex_gateway.web.json_answers import JSON
from t3hex_runtime.play.answers import PROTOBUF, Update
from tests.support.games import GAME_ID, LocalGame, random_game


@pytest.mark.parametrize("length", [1, 127, 128, 4095, 4096, 16_384, 2**21])
def test_a_field_is_encoded_as_protobuf_would(length):
    assert field(LogEntry, "hash")(bytes(length)) == LogEntry(hash=bytes(length)).SerializeToString()


@pytest.mark.parametrize("seed", [*range(8), 11, 19])
def test_a_view_shows_the_pieces_and_just_the_moves_that_the_variant_allows(seed):
    game = random_game(seed) if seed < 8 else LocalGame(size=seed).play_out(random.Random(seed))
    for step in game.log.steps:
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


@pytest.mark.parametrize("seed", range(8))
def test_answers_that_are_joined_from_parts_are_what_protobuf_would_write_in_either_encoding(seed):
    cached = CachedGame(GAME_ID)
    cached.log = random_game(seed).log
    for step, update in zip(cached.log.steps, cached.updates_from(1), strict=True):
        game, events = game_view(step), [Event.FromString(entry.event) for entry in step.entries]
        answer = Answer(game=cached.view(step), receipt=receipt(step).SerializeToString())
        refused = pb.PlayAnswer(tag=4, refused=pb.Refusal(reason="NO", message='"é"\n', metadata={"a": "b"}))
        expected = pb.PlayResponse(
            answers=[
                pb.PlayAnswer(tag=1, moved=pb.MakeMoveResponse(game=game, receipt=receipt(step))),
                pb.PlayAnswer(tag=0, resigned=pb.ResignResponse(game=game, receipt=receipt(step))),
                pb.PlayAnswer(tag=2**32 - 1, update=pb.GameUpdate(game=game, events=events)),
                refused,
            ]
        )
        binary, text = (
            each.response(
                [
                    each.result(1, "moved", answer),
                    each.result(0, "resigned", answer),
                    each.update(2**32 - 1, Update(update)),
                    each.answer(refused),
                ]
            )
            for each in (PROTOBUF, JSON)
        )
        assert pb.PlayResponse.FromString(binary) == expected
        assert json.loads(text) == json.loads(ConnectJson().encode(expected))


def test_an_update_can_start_inside_a_step():
    cached = CachedGame(GAME_ID)
    cached.log = random_game(0).log
    [update] = cached.updates_from(cached.log.last_number)
    assert (update.first_number, update.events) == (cached.log.last_number, [cached.log.entries[-1].event])


@pytest.mark.parametrize(
    "terms", [{"size": 4}, {"size": 8, "rated": True}, {"size": 11, "players": ('%b"', "é")}]
)
def test_the_quick_json_view_is_what_protobuf_would_write(terms):
    game = LocalGame(**terms).play("b1", "swap", "c1")
    game.do(Credit(game.now, game.now + 3_001), after=1)
    steps = game.play_out(random.Random(1)).log.steps
    quick = [step for step in steps if json_view(step)]
    assert quick == steps[3:-1]
    for step in quick:
        assert json.loads(json_view(step)) == json.loads(ConnectJson().encode(game_view(step)))
