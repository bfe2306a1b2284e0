"""`t3hex demo`: two games through the public API, shown and checked."""

import asyncio
import random
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from t3hex.audit import Finding, audit_log
from t3hex.client import Client, Game
from t3hex.rules import SWAP, Position, Zen
from t3hex.rules.rating import LOSS, START, WIN
from t3hex_cli.launcher.signals import unless_stopped
from t3hex_cli.launcher.stack import Stack
from t3hex_cli.options import asynchronous, named_server, server_option
from t3hex_cli.output import EXIT_WRONG, complain, note, say
from t3hex_cli.terminal.screens import TextScreen
from t3hex_runtime.services import SERVICES

_BANK_MINUTES = 60  # The pool that real players are least likely to be waiting in.
_PATIENCE_SECONDS = 120
_THROW_AWAY = {
    "T3HEX_POSTGRES_URL": "",
    "T3HEX_REDIS_URL": "",
    "T3HEX_GUESTS": "true",
    "T3HEX_ZEN_SECONDS": "0.2",
}


class _Wrong(Exception):
    pass


@click.command()
@server_option
@asynchronous
async def demo() -> None:
    """Play a rated game and a Zen game, and check both.

    Starts a throw-away server unless one is named.
    """
    server = named_server()
    try:
        finished = await unless_stopped(_play_both(server) if server else _on_a_throw_away_stack())
    except (_Wrong, TimeoutError) as wrong:
        complain(f"The demo failed: {str(wrong) or f'it was not done in {_PATIENCE_SECONDS} s'}.")
        finished = False
    if not finished:
        raise click.exceptions.Exit(EXIT_WRONG)
    say("\nAll is well." + ("" if server else " To play, run 't3hex up', and then 't3hex play --vs master'."))


async def _on_a_throw_away_stack() -> None:
    say(f"Starting PostgreSQL, Redis and the services: {', '.join(sorted(SERVICES))} ...")
    with tempfile.TemporaryDirectory(prefix="t3hex-demo-") as folder:
        async with Stack(Path(folder), settings=_THROW_AWAY, say=note) as stack:
            await _play_both(stack.address)


async def _play_both(server: str) -> None:
    async with asyncio.timeout(_PATIENCE_SECONDS), Client(server) as first, Client(server) as second:
        await _rated_game(first, second)
        await _zen_game(first)


async def _rated_game(*clients: Client) -> None:
    names = [(await client.me()).display_name for client in clients]
    say(f"\n1. {names[0]} and {names[1]} each seek a rated game on 6x6.")
    games = await asyncio.gather(*(client.seek(size=6, minutes=_BANK_MINUTES) for client in clients))
    _check(games[0].game_id == games[1].game_id, "the two were paired with others who were waiting")
    say(f"They are paired in game {games[0].game_id}.")
    ends = await asyncio.gather(
        _play_out(clients[0], games[0], narrate=True), _play_out(clients[1], games[1])
    )
    _check(ends[0].message == ends[1].message, "the players saw different games")
    _check(ends[0].moves[1:2] == [SWAP], "the swap is not in the game")
    await _show_and_audit(clients[0], ends[0])
    for client, name, end in zip(clients, names, ends, strict=True):
        await client.rating_change(end)
        rating = (await client.ratings())[6].rating
        say(f"{name}: rating {START} -> {rating}")
        _check(rating == START + (WIN if end.winner == end.you else LOSS), f"{name}'s rating is wrong")


async def _zen_game(client: Client) -> None:
    say(f"\n2. {(await client.me()).display_name} opens against Zen Master, which is perfect on 4x4.")
    end = await _play_out(client, await client.play_zen(Zen.MASTER, size=4, side="soldiers"), narrate=True)
    await _show_and_audit(client, end)
    _check(end.winner == "t3rminators", "Zen Master did not win, though the swap gives it a forced win")


async def _play_out(client: Client, game: Game, *, narrate: bool = False) -> Game:
    start = game
    async for game in client.follow(start, from_event=1):
        if narrate:
            click.echo(f" {game.moves[-1]}" if game.moves else "Moves:", nl=game.over)
        if game.my_turn:
            await asyncio.sleep(0.08)  # Slow enough to watch.
            await client.move(game, _choose(game.position))
    return game


def _choose(position: Position) -> str:
    """Swaps if it may, wins if it can, and otherwise plays anywhere."""
    side, moves = position.to_move, position.legal_moves
    if SWAP in moves:
        return SWAP
    return random.choice([move for move in moves if side is not None and position.wins(side, move)] or moves)


async def _show_and_audit(client: Client, game: Game) -> None:
    (await TextScreen.open(client, game, prompts=False)).show(replace(game, viewer_id=""))
    receipts = [receipt] if (receipt := client.receipt(game)) else []
    verdict = audit_log(game.game_id, await client.log(game), await client.log_keys(), receipts)
    _check(verdict.finding is Finding.SOUND, f"the log is not sound: {verdict.why}")
    _check(
        verdict.state is not None and verdict.state.outcome == game.outcome, "the log gives another result"
    )
    say(f"Its log of {game.message.event_number} events is sealed, and replays to the same result.")


def _check(condition: bool, fault: str) -> None:
    if not condition:
        raise _Wrong(fault)
