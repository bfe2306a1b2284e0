"""`t3hex challenges`, `t3hex decline` and `t3hex bots`."""

from contextlib import aclosing

import click

from t3hex.bot_limits import limits_in_words
from t3hex.client import Client
from t3hex.setups import Setup
from t3hex.v1.matchmaker_pb2 import IncomingChallenge
from t3hex_cli.links import unlinked
from t3hex_cli.options import json_option, with_client
from t3hex_cli.output import emit, printable, say, table
from t3hex_cli.terminal.summaries import setup_in_words


@click.command()
@click.option("--wait", is_flag=True, help="If there is none, wait for one.")
@json_option
@with_client
async def challenges(client: Client, wait: bool, as_json: bool) -> None:
    """List the challenges and rematches that are waiting for you."""
    async with aclosing(client.incoming_challenges()) as lists:
        while not (waiting := await anext(lists)) and wait:
            pass
    names = await client.names(each.player_id for each in waiting)
    for each in waiting:
        if as_json:
            emit(_fields(each, names[each.player_id]))
        else:
            answers = f"t3hex accept {each.code}, or t3hex decline {each.code}"
            answer = f"t3hex rematch {each.rematch_of}" if each.rematch_of else answers
            say(printable(f"{names[each.player_id]}: {setup_in_words(Setup.of(each.setup))}. Run {answer}"))
    if not (waiting or as_json):
        say("No challenge is waiting for you.")


def _fields(challenge: IncomingChallenge, name: str) -> dict[str, object]:
    setup = challenge.setup
    return {
        "code": challenge.code or None,
        "rematch_of": challenge.rematch_of or None,
        "player_id": challenge.player_id,
        "name": name,
        "variant": setup.variant,
        "size": setup.size,
        "bank_seconds": setup.bank.seconds,
        "move_seconds": setup.move_limit.seconds or None,
    }


@click.command()
@click.argument("code", type=unlinked)
@with_client
async def decline(client: Client, code: str) -> None:
    """Turn down a challenge that names you."""
    await client.decline(code)
    say("The challenge is declined.")


@click.command()
@json_option
@with_client
async def bots(client: Client, as_json: bool) -> None:
    """List the bots that are online, and what they play."""
    online = await client.bots()
    names = await client.names(bot.player_id for bot in online)
    if as_json:
        for bot in online:
            limits = bot.limits
            emit(
                {
                    "player_id": bot.player_id,
                    "name": names[bot.player_id],
                    "busy": bot.busy,
                    "sizes": list(limits.sizes),
                    "bank_seconds": [limits.min_bank.seconds, limits.max_bank.seconds],
                    "move_seconds": [limits.min_move_limit.seconds, limits.max_move_limit.seconds],
                }
            )
    elif online:
        rows = (
            (names[bot.player_id], "busy" if bot.busy else "free", limits_in_words(bot.limits))
            for bot in online
        )
        table(("Bot", "State", "Plays"), rows)
    else:
        say("No bot is online.")
