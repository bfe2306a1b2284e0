"""Calling the web port over plain HTTP, with nothing of connectrpc on this side."""

import asyncio
import json
import struct
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from t3hex import Refusal


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes


@asynccontextmanager
async def _response(url, body, headers, method=None, tls=None):
    parts = urlsplit(url)
    connection = HTTPSConnection(parts.netloc, context=tls) if tls else HTTPConnection(parts.netloc)
    with closing(connection):
        await asyncio.to_thread(
            connection.request, method or ("GET" if body is None else "POST"), parts.path, body, headers
        )
        with await asyncio.to_thread(connection.getresponse) as response:
            yield response


async def fetch(url, body=None, headers=None, **options):
    async with _response(url, body, headers or {}, **options) as response:
        return Answer(response.status, response.headers, await asyncio.to_thread(response.read))


def method_url(stack, name):
    return f"{stack.web_url}/t3hex.v1.{name.replace('.', 'Service/')}"


def _headers(content_type, token):
    return {"content-type": content_type} | ({"authorization": f"Bearer {token}"} if token else {})


def _refusal(error):
    info = error["details"][0]["debug"]
    refusal = Refusal(info["reason"], error["message"], info.get("metadata"))
    refusal.status = error["code"].upper()
    return refusal


def _encoded(request):
    return request if isinstance(request, bytes) else json.dumps(request).encode()


async def post(stack, token, name, request=b"{}", headers=None):
    """A plain call, such as `Game.GetGame`."""
    answer = await fetch(
        method_url(stack, name), _encoded(request), _headers("application/json", token) | (headers or {})
    )
    if answer.status != 200:
        raise _refusal(json.loads(answer.body))
    return json.loads(answer.body)


@asynccontextmanager
async def stream(stack, token, name, *requests):
    """Gives the responses as they come. Leaving the block drops the connection."""

    async def messages(response):
        while True:
            flags, length = struct.unpack(">BI", await asyncio.to_thread(response.read, 5))
            message = json.loads(await asyncio.to_thread(response.read, length))
            if "error" in message:
                raise _refusal(message["error"])
            if flags:
                return
            yield message

    body = b"".join(struct.pack(">BI", 0, len(each)) + each for each in map(_encoded, requests))
    async with _response(
        method_url(stack, name), body, _headers("application/connect+json", token)
    ) as response:
        yield messages(response)
