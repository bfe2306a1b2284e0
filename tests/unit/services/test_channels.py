"""A channel that starts afresh while it cannot connect."""

import grpc

from t3hex.client.rpc.channels import RenewingChannel
from t3hex_cli.launcher.ports import free_port
from t3hex_runtime.rpc.peers import is_serving
from tests.support.stacks import eventually


async def test_a_channel_that_would_not_try_again_for_minutes_is_replaced_and_a_working_one_is_kept(stack):
    addresses = [stack.address, f"127.0.0.1:{free_port()}"]
    async with RenewingChannel(lambda: grpc.aio.insecure_channel(addresses.pop())) as channel:
        await eventually(lambda: is_serving(channel))
        channel._checked = 0
        assert await is_serving(channel)
