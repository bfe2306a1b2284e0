"""The Python client, with its moves, watches and seeks on a WebSocket as the page has them."""

import asyncio
import random
from contextlib import aclosing

import grpc
from google.protobuf import json_format
from grpc_status import rpc_status
from websockets.exceptions import WebSocketException

from t3hex import Reason, Refusal
from t3hex.client import Client
from t3hex.client.rpc.play_stream import PlayStream, _accepted
from t3hex.v1 import game_pb2 as pb
from t3hex_runtime.rpc.statuses import status_of
from tests.support.sockets import socket_to

_SILENT_SECONDS = 5


class SocketClient(Client):
    def __init__(self, server, web_urls, **options):
        super().__init__(server, **options)
        self._web_urls = web_urls
        self._stream = PlayStream(self, self._identity.authorise)

    def Play(self, requests, metadata):
        return _SocketCall(random.choice(self._web_urls), metadata[0][1].removeprefix("Bearer "), requests)

    async def _matched(self, _method, request, _on_waiting):
        async def answers():
            call, inbox = await self._stream._open(), asyncio.Queue()
            seek = pb.PlaySeek(request_id=request.request_id, setups=request.setups)
            tag = call.send(pb.PlayRequest(seek=seek), inbox.put_nowait)
            try:
                while True:
                    yield _accepted(await inbox.get())
            finally:
                call.stop_watch(tag)
                call.forget(tag)

        async with aclosing(self._calls.resumed(answers)) as resumed:
            async for answer in resumed:
                if answer.HasField("matched"):
                    return self._as_game(answer.matched)
        raise AssertionError("a seek ended with no game")


class _SocketCall:
    """Imitates a gRPC call of `Play`."""

    def __init__(self, web_url, token, requests):
        self._responses = asyncio.Queue()
        self._task = asyncio.create_task(self._run(web_url, token, requests))

    def cancel(self):
        self._task.cancel()
        self._end(Refusal(Reason.UNAVAILABLE, "The socket has closed."))

    async def __aiter__(self):
        while isinstance(response := await self._responses.get(), pb.PlayResponse):
            yield response
        raise response

    async def _run(self, web_url, token, requests):
        try:
            async with socket_to(web_url, token, open_timeout=_SILENT_SECONDS, close_timeout=0) as socket:
                await socket.send(0, heartbeat={})
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._write(socket, requests))
                    await self._read(socket)
        except* (OSError, WebSocketException):
            self._end(Refusal(Reason.UNAVAILABLE, "The socket has broken."))

    async def _write(self, socket, requests):
        async for request in requests:
            await socket.connection.send(json_format.MessageToJson(request, indent=None))

    async def _read(self, socket):
        while True:
            async with asyncio.timeout(_SILENT_SECONDS):
                response = json_format.Parse(await socket.connection.recv(), pb.PlayResponse())
            self._responses.put_nowait(response)
            for answer in response.answers:
                if answer.HasField("heartbeat"):
                    await socket.send(0, heartbeat={})
                elif not answer.tag:
                    self._end(Refusal(answer.refused.reason, answer.refused.message, answer.refused.metadata))

    def _end(self, refusal):
        status = rpc_status.to_status(status_of(refusal))
        trailers = grpc.aio.Metadata(*status.trailing_metadata)
        self._responses.put_nowait(
            grpc.aio.AioRpcError(status.code, grpc.aio.Metadata(), trailers, status.details)
        )
