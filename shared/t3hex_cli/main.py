"""The command's entry point: finds each subcommand, and turns errors into a sentence and an exit status."""

import gc
import importlib
import io
import os
import sys
from difflib import get_close_matches

import click

from t3hex.refusals import Refusal
from t3hex_cli.options import server_option
from t3hex_cli.output import EXIT_UNUSABLE, complain, report_refusal
from t3hex_runtime.errors import StartError

# A command's module is imported when it runs, so that a player's command loads nothing of the server.
_MODULES = {
    "play": "players.play",
    "challenge": "players.play",
    "accept": "players.play",
    "challenges": "players.challenges",
    "decline": "players.challenges",
    "bots": "players.challenges",
    "connect": "players.connect",
    "rematch": "players.play",
    "watch": "players.play",
    "games": "players.lists",
    "pools": "players.lists",
    "rating": "players.ratings",
    "leaderboard": "players.ratings",
    "tournament": "tournaments.group",
    "report": "players.report",
    "register": "players.account",
    "sign-in": "players.account",
    "sign-out": "players.account",
    "change-password": "players.account",
    "recover": "players.account",
    "rename": "players.account",
    "export-account": "players.account",
    "delete-account": "players.account",
    "whoami": "players.account",
    "token": "players.account",
    "export": "studies.export",
    "replay": "studies.replay",
    "audit": "studies.audit",
    "verify": "studies.verify",
    "keys": "studies.export",
    "analyse": "studies.analyse",
    "review": "studies.review",
    "mine-puzzles": "studies.puzzles",
    "gtp": "studies.gtp",
    "match": "studies.match",
    "demo": "players.demo",
    "load": "operators.load",
    "up": "operators.up",
    "backup": "operators.backup",
    "restore-backup": "operators.backup",
    "serve": "operators.serve",
    "compile": "operators.compile",
    "status": "operators.status",
    "admin": "operators.admin",
    "secrets": "operators.secrets",
    "restore": "operators.restore",
    "rebuild": "operators.rebuild",
    "shard": "operators.shard",
}
_KNOWN_ELSEWHERE_AS = {
    "help": "--help",
    "login": "sign-in",
    "logout": "sign-out",
    "signup": "register",
    "join": "accept",
    "resume": "play --resume",
}


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Suggests a command for a typo. click's own suggestions cover only loaded commands, and ours load lazily."""
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:
            word = error.command_name.lower()
            close = next(iter(get_close_matches(word, _MODULES)), None)
            if meant := _KNOWN_ELSEWHERE_AS.get(word.replace("-", ""), close):
                ctx.fail(f"{error.message} Did you mean {meant!r}?")
            raise

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"t3hex_cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="t3hex")
@server_option
def t3hex() -> None:
    """Play Hex online, or run the server."""


def main() -> None:
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    # gRPC's own log lines would only confuse. Real failures still arrive as exceptions.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        for argument in sys.argv[1:]:
            argument.encode()
        t3hex(prog_name="t3hex", color=False if os.environ.get("NO_COLOR") else None)
    except Refusal as refusal:
        report_refusal(refusal, as_json="--json" in sys.argv)
    except UnicodeEncodeError:
        complain("An argument is not valid text in this terminal's encoding.")
    except (StartError, OSError) as error:
        complain(str(error))
    sys.exit(EXIT_UNUSABLE)
