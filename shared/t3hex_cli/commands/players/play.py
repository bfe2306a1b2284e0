"""The commands that play or watch a game."""

import asyncio
from contextlib import suppress
from typing import Any

import click

from t3hex.client import Client, Game
from t3hex.refusals import Reason, Refusal
from t3hex.rules import VARIANTS, Zen, variant_named
from t3hex.rules.offers import in_words
from t3hex.setups import Setup
from t3hex.v1.matchmaker_pb2 import Waiting
from t3hex_cli.links import unlinked
from t3hex_cli.options import given, json_option, with_client
from t3hex_cli.output import emit, note, printable, say
from t3hex_cli.terminal.screens import JsonScreen, TextScreen
from t3hex_cli.terminal.session import INSTRUCTIONS, GameSession

PATIENCE_SECONDS = 3600  # A game survives an outage, so the client keeps retrying.

_variant_option = click.option(
    "--variant",
    type=click.Choice(list(VARIANTS), case_sensitive=False),
    default="t3",
    help="T-3 Hex, the default, or Dice Hex.",
)


@click.command()
@click.option(
    "--vs", type=click.Choice(["calm", "master", "player"], case_sensitive=False), help="The opponent."
)
@click.option(
    "--size", type=int, help="The board: 4 (against Zen), 6, 8, or another that 'pools' lists. Default: 6."
)
@_variant_option
@click.option(
    "--minutes", type=int, help="Each player's bank: 10, 15, 30, 60, or another that 'pools' lists."
)
@click.option("--side", help="Against Zen: soldiers or t3rminators, or red or blue. Default: at random.")
@click.option("--resume", type=unlinked, metavar="GAME_ID", help="Rejoin a game.")
@json_option
@with_client
async def play(
    client: Client, /, vs: str | None, side: str | None, resume: str | None, as_json: bool, **setup: Any
) -> None:
    """Play one game, against Zen or a person.

    Type a cell such as c3, or swap, or resign.
    """
    if (vs is None) == (resume is None):
        raise click.UsageError("Give either --vs calm|master|player, or --resume GAME_ID.")
    if resume is not None:
        if given("side", *setup):
            raise click.UsageError("That game is set up already, so --resume takes only its id.")
        game = await client.game(resume)
        if game.you is None:
            raise Refusal(Reason.NOT_A_PLAYER, f"You are not playing in that game. Try: t3hex watch {resume}")
    elif vs == "player":
        if side is not None:
            raise click.UsageError("Between two people the sides are drawn at random, so leave out --side.")
        game = await client.seek(
            **setup, on_waiting=lambda _: note("Looking for an opponent. Ctrl-C gives up.")
        )
    else:
        game = await client.play_zen(Zen(vs), side=side, **setup)
    await run_session(client, game, as_json)


@click.command()
@click.argument("player", required=False)
@click.option("--size", type=int, help="The board, from 5 to 19. Default: 6.")
@_variant_option
@click.option("--minutes", type=float, help="Each player's bank, up to 120. Default: 10.")
@click.option("--move-seconds", type=int, help="The limit for one move, up to 7200. Default: the server's.")
@json_option
@with_client
async def challenge(client: Client, /, player: str | None, as_json: bool, **setup: Any) -> None:
    """Challenge a player or a bot by name, or get a code for a friend. The game is unrated."""

    def share(waiting: Waiting) -> None:
        if as_json:
            emit({"code": waiting.code})
        elif player:
            say(printable(f"Waiting for {player} to accept. Ctrl-C gives up."))
        else:
            say(f"Waiting for your friend to run: t3hex accept {waiting.code}")

    if player is None:
        game = await client.challenge(share, **setup)
    else:
        game = await client.challenge_player(player, on_waiting=share, **setup)
    await run_session(client, game, as_json)


@click.command()
@click.argument("code", type=unlinked)
@json_option
@with_client
async def accept(client: Client, code: str, as_json: bool) -> None:
    """Take up a friend's challenge, by its code or its link."""
    await run_session(client, await client.accept(code), as_json)


@click.command()
@click.argument("game_id", type=unlinked)
@json_option
@with_client
async def rematch(client: Client, game_id: str, as_json: bool) -> None:
    """Play the same person again, unrated and with the sides exchanged, once they ask too."""
    game = await client.rematch(game_id, on_waiting=lambda _: note("Waiting for your opponent to ask too."))
    await run_session(client, game, as_json)


@click.command()
@click.argument("game_id", type=unlinked)
@json_option
@with_client
async def watch(client: Client, game_id: str, as_json: bool) -> None:
    """Follow a game until it ends."""
    await run_session(client, await client.game(game_id), as_json, playing=False)


async def run_session(client: Client, game: Game, as_json: bool, *, playing: bool = True) -> Game:
    """Returns the game as it was when it ended, or when the player left it."""
    client.patience = PATIENCE_SECONDS
    if as_json:
        await (session := GameSession(client, game, JsonScreen())).run(playing=playing)
        return session.game
    message = game.message
    kind = "rated" if message.rated else "unrated"
    say(
        f"Game {game.game_id}: {variant_named(message.variant).display_name}, {message.size}x{message.size}, {kind}."
    )
    say(_clocks_in_words(Setup.of(message)))
    if message.unrated_reason:
        say(printable(message.unrated_reason))
    if message.HasField("void_ruling"):
        say(printable(f"An operator has voided it: {message.void_ruling.reason}"))
    if playing and not game.over:
        edges = "top and bottom" if game.you == message.top_bottom.side_name else "left and right"
        say(f"You play {str(game.you).capitalize()}, and join {edges}.\n{INSTRUCTIONS}")
    session = GameSession(client, game, await TextScreen.open(client, game, prompts=playing))
    try:
        await session.run(playing=playing)
    finally:
        if playing and not session.game.over:
            note(f"\nThe clocks are still running. To rejoin: t3hex play --resume {game.game_id}")
    if playing and message.rated and session.game.winner:
        await _show_rating_change(client, session.game)
    return session.game


def _clocks_in_words(setup: Setup) -> str:
    bank = "No time bank" if setup.bank is None else f"{in_words(setup.bank)} each"
    return f"{bank}, and at most {in_words(setup.move_limit or 0)} for one move."


async def _show_rating_change(client: Client, game: Game) -> None:
    size = game.message.size
    with suppress(TimeoutError, Refusal):
        async with asyncio.timeout(3):
            change = await client.rating_change(game)
            say(f"Your {size}x{size} rating: {change.rating} ({change.change:+}).")
