"""The production overlay with every component, run as local processes on servers of the operator's own."""

import base64
import ipaddress
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.redis_server import Redis
from t3hex_cli.launcher.ports import HOST
from tests.deploy.local_pods import LocalPods
from tests.deploy.manifests import OPTIONAL_COMPONENTS, Manifests, overlay, render
from tests.deploy.secret_folders import variables, write_secrets
from tests.support.sql import execute
from tests.support.stacks import eventually
from tests.support.web import fetch


@pytest.fixture
async def secrets(tmp_path):
    """The roles are made by an administrator who is no superuser, as on a managed database."""
    with tempfile.TemporaryDirectory(prefix="t3hex-servers-") as folder:
        postgres, redis = Postgres(Path(folder), say=print), Redis(Path(folder), say=print)
        try:
            await postgres.start()
            await redis.start()
            await execute(postgres.url, "CREATE ROLE manager LOGIN CREATEROLE PASSWORD 'manager'")
            await execute(postgres.url, "CREATE DATABASE hex OWNER manager")
            url = f"postgresql://manager:manager@{HOST}:{postgres.port}/hex?sslmode=disable"
            written = write_secrets(tmp_path / "secrets", "--postgres", url, "--redis", redis.url)
            await execute(url, (written / "roles.sql").read_text())
            yield written
        finally:
            await redis.stop()
            await postgres.stop()


def certificate_objects():
    """What the tls component asks the operator for. The certificate is its own authority."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1)
        )
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]), critical=False
        )
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    pair = {"tls.crt": base64.b64encode(certificate), "tls.key": base64.b64encode(private)}
    secret = {"kind": "Secret", "metadata": {"name": "t3hex-grpc-tls"}, "data": pair}
    authority = {
        "kind": "ConfigMap",
        "metadata": {"name": "t3hex-grpc-ca"},
        "data": {"ca.crt": certificate.decode()},
    }
    return Manifests([secret, authority])


async def test_production_passes_its_probes_plays_and_is_audited_over_tls(
    secrets, compiled_zen, tmp_path, shell
):
    manifests = overlay("production", *OPTIONAL_COMPONENTS) + render(secrets) + certificate_objects()
    async with LocalPods(manifests, tmp_path, compiled_zen).running() as pods:
        authority = pods.environment("gateway")["T3HEX_TLS_CA"]
        player = shell(T3HEX_SERVER=f"tls://{pods.address('gateway')}", T3HEX_TLS_CA=authority)
        await player.succeed("demo")
        trust = ssl.create_default_context(cafile=authority)
        page = await fetch(f"https://{pods.address('gateway', 'web')}/", tls=trust)
        assert (page.status, b"<title>t3hex" in page.body) == (200, True)
        operator = shell(name="operator", T3HEX_TLS_CA=authority, **variables(secrets, "operator"))

        async def nothing_is_amiss():
            return (await operator.run("status", "--server", f"tls://{pods.address('gateway')}")).status == 0

        await eventually(nothing_is_amiss)  # So the gateway reaches its public addresses, over TLS.
        audit = await pods.run_job("audit")
        assert audit.returncode == 0, audit
        assert "2 sealed" in audit.stdout
