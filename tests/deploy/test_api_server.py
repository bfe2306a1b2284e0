"""The overlays against a real kube-apiserver."""

import os
import secrets
from contextlib import AsyncExitStack

import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.ports import HOST, free_port
from tests.deploy.manifests import OPTIONAL_COMPONENTS, overlay, render
from tests.deploy.programs import from_conda, kubectl, run

# No package has the Gateway API's schemas. Name a file or folder of them here to have its kinds checked too.
GATEWAY_API_CRDS = os.environ.get("GATEWAY_API_CRDS")


@pytest.fixture(scope="module")
async def apply(tmp_path_factory):
    """Applies objects as a dry run, with warnings as errors."""
    folder = tmp_path_factory.mktemp("api-server")
    etcd, peer, port = f"http://{HOST}:{free_port()}", f"http://{HOST}:{free_port()}", free_port()
    _write_credentials(folder, port)

    def call(*arguments, **options):
        return kubectl(f"--cache-dir={folder}/cache", *arguments, kubeconfig=folder / "kubeconfig", **options)

    async def etcd_ready():
        etcdctl = f"{from_conda('etcd')}ctl"
        return not run(etcdctl, f"--endpoints={etcd}", "endpoint", "health", check=False).returncode

    async def api_ready():
        return not call("get", "--raw=/readyz", check=False).returncode

    etcd_options = {
        "data-dir": folder / "etcd",
        "listen-client-urls": etcd,
        "advertise-client-urls": etcd,
        "listen-peer-urls": peer,
    }
    api_options = {
        "etcd-servers": etcd,
        "bind-address": HOST,
        "advertise-address": HOST,
        "endpoint-reconciler-type": "none",
        "secure-port": port,
        "cert-dir": folder,
        "token-auth-file": folder / "tokens.csv",
        "authorization-mode": "RBAC",
        "service-account-issuer": "https://localhost",
        "service-account-key-file": folder / "accounts.key",
        "service-account-signing-key-file": folder / "accounts.key",
        "service-cluster-ip-range": "192.0.2.0/24",
    }
    async with AsyncExitStack() as running:
        for name, options, ready in (
            ("etcd", etcd_options, etcd_ready),
            ("kube-apiserver", api_options, api_ready),
        ):
            argv = [from_conda(name), *(f"--{option}={value}" for option, value in options.items())]
            child = Child(name, argv, env={}, log=folder / f"{name}.log", say=print)
            running.push_async_callback(child.kill)
            await child.start(ready)
        call("apply", "-f-", input=yaml.safe_dump(overlay("trial").of_kind("Namespace")["t3hex"]))
        if GATEWAY_API_CRDS:
            call("apply", "--server-side", "-f", GATEWAY_API_CRDS)
            call("wait", "--for=condition=Established", "crd", "--all")

        def dry_run(objects):
            known = [each for each in objects if GATEWAY_API_CRDS or "gateway." not in each["apiVersion"]]
            strictly = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"]
            return call("apply", *strictly, "-f-", input=yaml.safe_dump_all(known), check=False)

        yield dry_run


def _write_credentials(folder, port):
    key, token = ec.generate_private_key(ec.SECP256R1()), secrets.token_hex()
    pem, layout = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
    (folder / "accounts.key").write_bytes(key.private_bytes(pem, layout, serialization.NoEncryption()))
    (folder / "tokens.csv").write_text(f"{token},test,test,system:masters\n")
    cluster = {"server": f"https://{HOST}:{port}", "certificate-authority": str(folder / "apiserver.crt")}
    kubeconfig = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "kubeconfig").write_text(yaml.safe_dump(kubeconfig))


@pytest.mark.parametrize(
    "parts", [["trial"], ["production"], ["production", *OPTIONAL_COMPONENTS]], ids="+".join
)
def test_the_api_server_accepts_an_overlay_without_a_warning(apply, parts):
    result = apply(overlay(*parts).objects)
    assert (result.returncode, result.stderr) == (0, "")
    assert "deployment.apps/game created" in result.stdout


def test_the_api_server_accepts_the_secrets(apply, own_secrets):
    result = apply(render(own_secrets).objects)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("runAsNonRoot: true", "runAsNonRoot: false", "restricted"),
        ("readinessProbe:", "readyProbe:", "unknown field"),
    ],
)
def test_the_api_server_would_refuse_a_mistake(apply, right, wrong, complaint):
    game = yaml.safe_dump(overlay("production").of_kind("Deployment")["game"])
    result = apply([yaml.safe_load(game.replace(right, wrong))])
    assert result.returncode != 0
    assert complaint in result.stderr
