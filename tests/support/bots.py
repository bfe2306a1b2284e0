"""Accounts with names that no other test has."""

from uuid import uuid4

PASSWORD = "not a secret"


def new_name(stem):
    return f"{stem}-{uuid4().hex[:10]}"


async def named(client, stem="Soldier", *, bot=False):
    await client.register(name := new_name(stem), PASSWORD, bot=bot)
    return name
