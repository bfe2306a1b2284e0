"""`t3hex secrets`."""

from pathlib import Path
from urllib.parse import SplitResult, quote, urlsplit

import click

from t3hex_cli.output import say
from t3hex_cli.provisioning.folder import ROLES_FILE, add_new_services, write_folder
from t3hex_runtime.settings import servers_in


class Url(click.ParamType[SplitResult]):
    name = "url"

    def __init__(self, *schemes: str) -> None:
        self._schemes = schemes

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> SplitResult:
        try:
            # Escaped, since Compose would act on a quote, a dollar or a hash in an env file.
            url = urlsplit(quote(value, safe="%/:@?&=[]+,"))
            servers = servers_in(url)
            if url.scheme in self._schemes and all(each.hostname and each.port != 0 for each in servers):
                return url
        except ValueError:
            pass
        raise click.BadParameter(f"It must be like {self._schemes[0]}://HOST:PORT/DATABASE.", ctx, param)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--postgres",
    type=Url("postgresql", "postgres"),
    envvar="T3HEX_POSTGRES_URL",
    show_envvar=True,
    help="Your database. Each service's own role and password replace any in the URL.",
)
@click.option(
    "--redis",
    type=Url("redis", "rediss"),
    envvar="T3HEX_REDIS_URL",
    show_envvar=True,
    help="Your Redis, with its password.",
)
def secrets(folder: Path, postgres: SplitResult | None, redis: SplitResult | None) -> None:
    """Write the secrets of a new deployment into FOLDER, for Kubernetes or Compose.

    With no URLs they suit the servers that the trial overlay and the Compose file start.
    A folder from an earlier release gains the secrets of any new service.
    """
    if folder.exists() and any(folder.iterdir()):
        if not (added := add_new_services(folder, postgres, redis)):
            raise click.UsageError(f"{folder} is not empty. Keys are never written over: name a new folder.")
        say(f"Added the secrets of {', '.join(added)} to {folder}. Back it up, and restart every service.")
        for script in filter(Path.exists, (folder / f"roles-{name}.sql" for name in added)):
            say(f"First, create the new database role: psql ADMIN_URL -f {script}")
        return
    write_folder(folder, postgres, redis)
    say(f"Wrote the secrets to {folder}. Back it up apart from the database: the keys are nowhere else.")
    if postgres:
        say(f"Next, create the database roles: psql ADMIN_URL -f {folder / ROLES_FILE}")
