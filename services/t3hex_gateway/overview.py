"""OperationsService for the whole platform: asks every service, and puts the answers together."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import Any

from t3hex.client.rpc.transport import open_channel
from t3hex.refusals import Refusal
from t3hex.v1 import operations_pb2 as pb
from t3hex.v1.operations_pb2_grpc import OperationsServiceStub
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.errors import Outage
from t3hex_runtime.operations import Operations, page_of_actions
from t3hex_runtime.rpc.paging import page_size
from t3hex_runtime.rpc.peers import Peer, addresses_behind
from t3hex_runtime.services import CONSUMERS


class Overview:
    """Fans operators' calls out to the services, with the operator's credential since its own only sends heartbeats."""

    def __init__(self, own: Operations, own_address: str, addresses: Mapping[str, str]) -> None:
        self._own = own
        self._own_address = own_address
        self._addresses = addresses

    async def get_status(self, request: pb.GetStatusRequest, caller: Caller) -> pb.GetStatusResponse:
        answer = await self._own.get_status(request, caller)
        answer.replicas[0].address = self._own_address
        replicas = [
            (name, replica)
            for name, address in self._addresses.items()
            for replica in await addresses_behind(address)
        ]
        answer.replicas.extend(
            await asyncio.gather(*(self._status(*replica, caller) for replica in replicas))
        )
        return answer

    async def list_set_aside_entries(
        self, request: pb.ListSetAsideEntriesRequest, caller: Caller
    ) -> pb.ListSetAsideEntriesResponse:
        answers, unreachable = await self._ask_each(CONSUMERS, "ListSetAsideEntries", request, caller)
        return pb.ListSetAsideEntriesResponse(
            entries=[entry for answer in answers for entry in answer.entries], unreachable=unreachable
        )

    async def retry_set_aside_entries(self, request: pb.RetrySetAsideEntriesRequest, caller: Caller) -> Any:
        if request.service not in CONSUMERS:
            # Its refusal says which services have any.
            return await self._own.retry_set_aside_entries(request, caller)
        return await self._ask(request.service, "RetrySetAsideEntries", request, caller)

    async def list_actions(self, request: pb.ListActionsRequest, caller: Caller) -> pb.ListActionsResponse:
        answers, unreachable = await self._ask_each(self._addresses, "ListActions", request, caller)
        page = page_of_actions(
            (action for answer in answers for action in answer.actions),
            page_size(request.page_size),
            more=any(answer.next_page_token for answer in answers),
        )
        page.unreachable.extend(unreachable)
        return page

    async def _status(self, name: str, replica: str, caller: Caller) -> pb.ReplicaStatus:
        try:
            status: pb.ReplicaStatus = (
                await self._ask(name, "GetStatus", pb.GetStatusRequest(), caller, replica)
            ).replicas[0]
        except Refusal:
            status = pb.ReplicaStatus(
                service=name, troubles=["It does not answer, or does not take this credential."]
            )
        status.address = replica
        return status

    async def _ask_each(
        self, names: Iterable[str], method: str, request: object, caller: Caller
    ) -> tuple[list[Any], list[str]]:
        """Calls each service. Returns the answers, and the names of the unreachable services."""
        answers, unreachable = [], []
        for name in names:
            try:
                answers.append(await self._ask(name, method, request, caller))
            except Outage:
                unreachable.append(name)
        return answers, unreachable

    async def _ask(
        self, name: str, method: str, request: object, caller: Caller, only: str | None = None
    ) -> Any:
        async with open_channel(self._addresses[name], only=only) as channel:
            return await Peer(name, channel, caller.credential).call(
                getattr(OperationsServiceStub(channel), method), request
            )
