"""The web port's settings, and how its parts fit together."""

import re
from collections.abc import Mapping
from typing import Annotated

from google.protobuf.descriptor import MethodDescriptor
from pydantic import AfterValidator, Field
from pydantic_settings import NoDecode

from t3hex_gateway.web.api import Api
from t3hex_gateway.web.ledger_files import READ_FILE, LedgerFiles
from t3hex_gateway.web.play_socket import Sockets
from t3hex_gateway.web.server import WebServer
from t3hex_gateway.web.site import Site
from t3hex_gateway.web.upgrades import Upgrades
from t3hex_runtime.host import Host
from t3hex_runtime.limits.connections import connection_quota
from t3hex_runtime.rpc.methods import RpcHandler
from t3hex_runtime.settings import Address, CommaList, ServiceSettings


def _origin(text: str) -> str:
    """Normalizes an origin to the form that browsers send, since origins are compared as text."""
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?", origin):
        raise ValueError("each must be like https://hex.example, with no path, or be *")
    return origin.removesuffix({"http": ":80", "https": ":443"}.get(origin.partition(":")[0], ""))


class WebSettings(ServiceSettings):
    is_gateway = True

    web_listen: Address | None = None
    web_origins: Annotated[list[Annotated[str, AfterValidator(_origin)]], NoDecode, CommaList] = Field(
        default_factory=list
    )
    web_proxy_hops: int = Field(0, ge=0)
    web_connections: int = Field(40_000, ge=1)

    @property
    def connections_on_all_ports(self) -> int:
        return self.connections + (self.web_connections if self.web_listen else 0)


def serve_web(
    settings: WebSettings, host: Host, handlers: Mapping[MethodDescriptor, RpcHandler], sockets: Sockets
) -> None:
    if settings.web_listen is not None:
        ledger = LedgerFiles(handlers[READ_FILE], settings.web_proxy_hops)
        site = Site(Api(handlers, settings.web_proxy_hops), ledger, settings.web_origins)
        upgrades = Upgrades(sockets, settings.web_origins, settings.web_proxy_hops)
        quota = connection_quota(settings, settings.web_connections)
        host.server.sweeper.other_files = lambda: quota.total
        server = WebServer(site, upgrades, settings.web_listen, quota, settings.web_proxy_hops, settings)
        host.run(server.serve_until_cancelled)
