"""Traces and logs."""

import json

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from t3hex.v1.game_internal_pb2 import PublishedBatch
from t3hex_runtime.messaging.event_streams import TURNS
from tests.support.calls import call, claim, player_id, refused
from tests.support.stacks import eventually, platform


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = {}

    async def Export(self, request, context):
        for group in request.resource_spans:
            [service] = [
                item.value.string_value for item in group.resource.attributes if item.key == "service.name"
            ]
            self.spans |= {
                span.span_id: (service, span) for scope in group.scope_spans for span in scope.spans
            }
        return trace_service_pb2.ExportTraceServiceResponse()

    def paths(self):
        """Each span with its ancestors, from the root down."""
        return {self._path(span_id) for span_id in self.spans}

    def _path(self, span_id):
        if span_id not in self.spans:
            return ""
        service, span = self.spans[span_id]
        return f"{self._path(span.parent_span_id)} > {service.removeprefix('t3hex-')}: {span.name}"


async def test_a_trace_follows_one_move_across_grpc_and_the_streams_and_the_logs_name_it(
    servers, guests, monkeypatch
):
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "100")
    collector, server = Collector(), grpc.aio.server()
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, server)
    endpoint = f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    async with platform(servers, replicas=1, otlp_endpoint=endpoint, log_level="debug") as stack:
        [client] = await guests(stack, 1)
        game = await client.play_zen("calm", side="soldiers")
        move = " > gateway: MakeMove > game: MakeMove"
        zen = f"{move} > bot: bot follows > bot: Zen thinks > game: MakeMove"
        await eventually(lambda: stack.deadline_held(game.game_id))
        await call(
            stack.address,
            await client.access_token(),
            "Game.MakeMove",
            game_id=game.game_id,
            ply=1,
            move="c3",
        )
        await eventually(
            lambda: collector.paths() >= {f"{move} > clock: clock follows", f"{zen} > clock: clock follows"}
        )

        lines = map(json.loads, stack.replicas["game"][0].log.read_text().splitlines())
        line, _ = [line for line in lines if line.get("method") == "MakeMove"]
        assert (line["game_id"], line["player_id"]) == (game.game_id, await player_id(client))
        assert line["trace_id"] in {
            span.trace_id.hex() for _, span in collector.spans.values() if span.name == "Zen thinks"
        }

        other = await client.play_zen("calm", side="soldiers")
        await client.move(other, "c3")
        await eventually(lambda: sum(span.name == "MakeMove" for _, span in collector.spans.values()) == 6)
        await eventually(
            lambda: {path for path in collector.paths() if path.endswith("game: MakeMove")} == {move, zen}
        )

        with refused("GAME_NOT_FOUND"):
            await claim(stack, "a" * 16)
        lines = map(json.loads, stack.replicas["game"][0].log.read_text().splitlines())
        assert [line["game_id"] for line in lines if line.get("reason") == "GAME_NOT_FOUND"] == ["a" * 16]
    await server.stop(None)


async def test_with_tracing_off_no_trace_context_is_made_or_published(stack, guests):
    [client] = await guests(stack, 1)
    game = await client.play_zen("calm", side="soldiers")
    [(_, batch), *_] = await eventually(lambda: stack.stream_entries(game.game_id, TURNS))
    assert {each.traceparent for each in PublishedBatch.FromString(batch).events} == {""}
