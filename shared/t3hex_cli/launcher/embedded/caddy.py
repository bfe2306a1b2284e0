"""The embedded Caddy, which ends TLS for a public server and passes players' calls to the gateways."""

import asyncio
import json
import ssl
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from t3hex.private_files import write_private
from t3hex_cli.launcher.certificates import Certificate
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.programs import find_caddy, server_environment
from t3hex_cli.launcher.embedded.server import EmbeddedServer
from t3hex_cli.launcher.ports import HOST, Endpoint, why_unusable
from t3hex_cli.launcher.process import LaunchOptions
from t3hex_runtime.errors import StartError

HTTPS_PORT, _HTTP_PORT = 443, 80
STORAGE = "caddy"

_CERTIFICATE_SECONDS = 120
# There is no limit on the time to read a body, since that would cut two-way streams. The gateway limits the others.
_CADDYFILE = """\
{{
    admin off
    persist_config off
    skip_install_trust
    grace_period 2s
    default_sni {name}
    storage file_system {storage}
    {redirects}
    servers {{
        protocols h1 h2 h2c
        max_header_size 32KB
        timeouts {{
            read_header 10s
            idle 75s
        }}
    }}
}}
(balanced) {{
    lb_policy least_conn
    lb_try_duration 1s
}}
(routes) {{
    @operators path_regexp ^/t3hex[.]v1[.][A-Za-z]*(Admin|Operations)Service/
    @grpc protocol grpc
    route {{
        header @operators {{
            content-type application/grpc
            grpc-status 7
            grpc-message "Operators' calls are served only on the server's own machine."
        }}
        respond @operators 200
        reverse_proxy @grpc {grpc} {{
            import balanced
        }}
        reverse_proxy {web} {{
            import balanced
            transport http {{
                keepalive 60s
            }}
        }}
    }}
}}
http://{probe} {{
    bind {loopback}
    import routes
}}
"""
_SITE = """\
https://{host}:{port} {{
    {bind}
    {tls}
    import routes
}}
"""


class PublicHost(NamedTuple):
    """Both ports serve the page and gRPC alike. Without a certificate, Caddy gets one."""

    name: str
    grpc: Endpoint
    web: Endpoint
    certificate: Certificate | None

    @property
    def address(self) -> str:
        return f"tls://{self.name}:{self.grpc.port}"

    @property
    def web_url(self) -> str:
        return f"https://{self.name}" + ("" if self.web.port == HTTPS_PORT else f":{self.web.port}")


class Caddy(EmbeddedServer):
    """Its own `port` is on loopback, without TLS. The gateways probe it, so that Caddy's outages are given back."""

    name = "Caddy"

    def __init__(
        self,
        folder: Path,
        public: PublicHost,
        grpc: Sequence[Endpoint],
        web: Sequence[Endpoint],
        *,
        say: Callable[[str], None],
    ) -> None:
        super().__init__(folder, say=say)
        self._public, self._grpc, self._web = public, grpc, web

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def authority(self) -> Path | None:
        """The root of Caddy's own authority, if that signed the certificate because no public one could."""
        storage = self.folder / STORAGE
        signed = (storage / "certificates/local" / self._public.name.strip("[]").replace(":", "-")).exists()
        return storage / "pki/authorities/local/root.crt" if signed and not self._public.certificate else None

    async def _set_up(self, held: AsyncExitStack) -> Child:
        name, certificate = self._public.name, self._public.certificate
        if certificate and (fault := certificate.fault_for(name, certificate.chain)):
            raise StartError(f"The certificate {certificate.chain} cannot serve {name}: {fault}.")
        program, config, storage = (
            await find_caddy(self._say),
            self.folder / "Caddyfile",
            self.folder / STORAGE,
        )
        storage.mkdir(mode=0o700, exist_ok=True)
        write_private(config, self._caddyfile())
        if certificate is None and not (storage / "certificates").exists():
            self._say(f"Getting a certificate for {name}. A public name must lead here, on port 443 or 80.")
        return Child(
            self.name,
            [str(program), "run", "--config", str(config)],
            env=server_environment() | {"HOME": str(storage)},
            log=self.folder / "caddy.log",
            say=self._say,
            launch=LaunchOptions(cwd=self.folder),
            start_seconds=_CERTIFICATE_SECONDS,
        )

    def _caddyfile(self) -> str:
        name, grpc, web, certificate = self._public
        redirects = web.port == HTTPS_PORT and why_unusable(_HTTP_PORT, web.host) is None
        shared = _CADDYFILE.format(
            name=name.strip("[]"),
            storage=STORAGE,
            redirects="" if redirects else "auto_https disable_redirects",
            grpc=" ".join(f"h2c://{each}" for each in self._grpc),
            web=" ".join(map(str, self._web)),
            probe=f"{HOST}:{self.port}",
            loopback=HOST,
        )
        files = [json.dumps(str(file.absolute()), ensure_ascii=False) for file in certificate or ()]
        return shared + "".join(
            _SITE.format(
                host=name,
                port=each.port,
                bind=f"bind {each.host}" if each.from_here == each else "",
                tls=" ".join(["tls", *files]) if files else "",
            )
            for each in dict.fromkeys([web, grpc])
        )

    async def _ready(self) -> bool:
        """Whether it has a certificate to show, whoever signed it."""
        tls, (host, port) = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), self._public.web.from_here
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        try:
            _, writer = await asyncio.open_connection(
                host.strip("[]"), port, ssl=tls, server_hostname=self._public.name.strip("[]")
            )
        except OSError:
            await asyncio.sleep(0.1)
            return False
        writer.transport.abort()
        return True
