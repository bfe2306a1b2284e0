"""A channel that starts afresh while it cannot connect.

gRPC's resolver has a backoff that no option bounds. After a name has had no addresses for a few minutes, as a
Kubernetes Service with no ready pod has none, a channel can take two more minutes to look it up again.
"""

import time
from collections.abc import Callable
from typing import Any, Self

import grpc

_RENEW_SECONDS = 2


class RenewingChannel(grpc.aio.Channel):
    def __init__(self, open_one: Callable[[], grpc.aio.Channel]) -> None:
        self._open_one = open_one
        self._channel = open_one()
        self._checked = time.monotonic()
        self._closed = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close(None)

    async def close(self, grace: float | None = None) -> None:
        self._closed = True
        await self._channel.close(grace)

    def get_state(self, try_to_connect: bool = False) -> grpc.ChannelConnectivity:
        return self._channel.get_state(try_to_connect)

    async def wait_for_state_change(self, last_observed_state: grpc.ChannelConnectivity) -> None:
        await self._channel.wait_for_state_change(last_observed_state)

    async def channel_ready(self) -> None:
        await self._channel.channel_ready()

    def unary_unary(self, *arguments: Any, **options: Any) -> Any:
        return self._method("unary_unary", arguments, options)

    def unary_stream(self, *arguments: Any, **options: Any) -> Any:
        return self._method("unary_stream", arguments, options)

    def stream_unary(self, *arguments: Any, **options: Any) -> Any:
        return self._method("stream_unary", arguments, options)

    def stream_stream(self, *arguments: Any, **options: Any) -> Any:
        return self._method("stream_stream", arguments, options)

    def _method(self, kind: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        return lambda *request, **call: getattr(self._current(), kind)(*arguments, **options)(
            *request, **call
        )

    def _current(self) -> grpc.aio.Channel:
        """The old channel is not closed, since streams on a retired connection may still be using it."""
        if not self._closed and (now := time.monotonic()) - self._checked > _RENEW_SECONDS:
            self._checked = now
            if self._channel.get_state() is grpc.ChannelConnectivity.TRANSIENT_FAILURE:
                self._channel = self._open_one()
        return self._channel
