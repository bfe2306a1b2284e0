"""`t3hex up`."""

import asyncio
import os
import re
from pathlib import Path

import click
from click.core import ParameterSource

from t3hex.client.rpc.transport import DEFAULT_PORT, split_address
from t3hex.refusals import Refusal
from t3hex_cli.launcher.certificates import Certificate
from t3hex_cli.launcher.embedded.caddy import HTTPS_PORT, PublicHost
from t3hex_cli.launcher.folders import default_data_folder
from t3hex_cli.launcher.ports import EVERY_HOST, HOST, Endpoint, require_free, why_unusable
from t3hex_cli.launcher.signals import unless_stopped
from t3hex_cli.launcher.stack import Stack
from t3hex_cli.operators import credential_left_for
from t3hex_cli.options import asynchronous
from t3hex_cli.output import note, say
from t3hex_runtime.errors import StartError

_PORT = click.IntRange(1, 65535)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_WEB_PORT_OFFSET = 1000
_METRICS_PORT = 9464

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    callback=lambda _context, _option, folder: folder or default_data_folder(),
    help="Where games, keys and logs are kept.",
)


def _host(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    host = text.strip().lower().removeprefix("https://").rstrip("/.")
    if not re.fullmatch(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\]", host):
        raise click.BadParameter(
            "It must be a name in ASCII or an IP address, with no port, like hex.example.org."
        )
    return host


@click.command()
@data_option
@click.option("--public", metavar="HOST", callback=_host, help="Serve other machines at this name, with TLS.")
@click.option("--cert", type=_FILE, envvar="T3HEX_TLS_CERT", help="Your own certificate chain, as PEM.")
@click.option("--key", type=_FILE, envvar="T3HEX_TLS_KEY", help="The certificate's key.")
@click.option("--port", type=_PORT, default=DEFAULT_PORT, show_default=True, help="The gRPC port.")
@click.option(
    "--web-port",
    type=_PORT,
    help="The port of the page and the JSON API.  [default: 443 if public, or the gRPC port + 1000 if free]",
)
@click.option("--replicas", type=click.IntRange(1, 4), default=1, help="Processes for each service.")
@asynchronous
async def up(
    data: Path,
    public: str | None,
    cert: Path | None,
    key: Path | None,
    port: int,
    web_port: int | None,
    replicas: int,
) -> None:
    """Run the whole server on this machine, until Ctrl-C."""
    if (cert is None) != (key is None):
        raise click.UsageError("--cert and --key go together, as do T3HEX_TLS_CERT and T3HEX_TLS_KEY.")
    certificate = Certificate(cert, key) if cert and key else None
    port_given = click.get_current_context().get_parameter_source("port") is not ParameterSource.DEFAULT
    grpc = _chosen(
        "T3HEX_LISTEN", "--port", port if port_given else None, EVERY_HOST if public else HOST, DEFAULT_PORT
    )
    metrics = _if_chosen_or_free("T3HEX_METRICS_LISTEN", None, _METRICS_PORT if public else 0)
    if public:
        host = PublicHost(
            public,
            grpc,
            _chosen("T3HEX_WEB_LISTEN", "--web-port", web_port, EVERY_HOST, HTTPS_PORT),
            certificate,
        )
        stack = Stack(data, public=host, metrics=metrics, replicas=replicas, say=note)
        address, web_url = host.address, host.web_url
    else:
        # A browser keeps a sign-in for one port, so the default is the same at every start.
        web = _if_chosen_or_free("T3HEX_WEB_LISTEN", web_port, grpc.port + _WEB_PORT_OFFSET)
        if web and web.port == grpc.port:
            raise click.UsageError("--port and --web-port must differ.")
        tls = {"T3HEX_TLS_CERT": str(cert), "T3HEX_TLS_KEY": str(key)} if certificate else {}
        stack = Stack(data, grpc=grpc, web=web, metrics=metrics, replicas=replicas, settings=tls, say=note)
        address, web_url = stack.address, stack.web_url

    async def run() -> None:
        async with stack:
            with credential_left_for(address, stack.secrets.credentials["operator"], stack.address):
                say(f"ready on {address} and {web_url} (data and logs in {stack.folder})")
                server = "" if address == f"{HOST}:{DEFAULT_PORT}" else f" --server {address}"
                note(f"Open {web_url} in a browser, or in another terminal: t3hex play --vs master{server}")
                if stack.caddy and (root := stack.caddy.authority):
                    note(
                        f"No public authority signs {public}. Have browsers trust {root}, and name it in T3HEX_TLS_CA."
                    )
                if metrics:
                    note(f"Metrics are at http://{metrics.from_here}/metrics")
                await asyncio.Future()

    await unless_stopped(run())
    note("stopped")


def _chosen(setting: str, option: str, port: int | None, usual_host: str, usual_port: int) -> Endpoint:
    """Where to listen: as the setting says, but on the option's port if that is given."""
    text = os.environ.get(setting)
    try:
        endpoint = Endpoint(*split_address(text)) if text else Endpoint(usual_host, usual_port)
    except Refusal:
        raise StartError(f"{setting} is wrong: it must be HOST:PORT.") from None
    endpoint = endpoint._replace(port=port or endpoint.port)
    require_free(endpoint, setting if text and not port else option)
    return endpoint


def _if_chosen_or_free(setting: str, port: int | None, usual_port: int) -> Endpoint | None:
    if port or os.environ.get(setting) or why_unusable(usual_port) is None:
        return _chosen(setting, "--web-port", port, HOST, usual_port)
    return None
