"""The manifests and the Compose file against what the services' own settings say that they need."""

import json
import re
from importlib.metadata import version

import pytest

from t3hex_runtime.services import SERVICES, service_named
from tests.deploy.manifests import OPTIONAL_COMPONENTS, overlay, render
from tests.deploy.programs import DEPLOY, from_conda, run
from tests.deploy.secret_folders import variables
from tests.support.games import REPOSITORY

SETTINGS = {name: service_named(name).settings.model_fields for name in SERVICES}
SERVER_PORTS = {"postgres": 5432, "redis": 6379}

SERVICE_CALLS = {(a, b, 7733) for a in SERVICES for b in SERVICES if f"{b}_address" in SETTINGS[a]}
SERVER_CALLS = {
    (a, b, port) for a in SERVICES for b, port in SERVER_PORTS.items() if f"{b}_url" in SETTINGS[a]
}
AUDIT_CALLS = {("audit", "gateway", 7733)}


def names(fields):
    return {f"T3HEX_{name.upper()}" for name in fields}


def test_the_trial_opens_exactly_the_calls_that_exist():
    assert overlay("trial").open_calls() == SERVICE_CALLS | SERVER_CALLS | AUDIT_CALLS


def test_production_opens_exactly_the_calls_that_exist():
    production = overlay("production")
    assert production.open_calls() == SERVICE_CALLS | AUDIT_CALLS
    assert {
        (name, server, port)
        for name in production.pods
        for server, port in {**SERVER_PORTS, "the web": 443}.items()
        if production.allows("Egress", name, None, port)
    } == SERVER_CALLS | {("gateway", "the web", 443)}  # For its own public addresses.


@pytest.mark.parametrize(("component", "service"), [("oidc", "account"), ("webhooks", "game")])
def test_a_component_lets_only_its_own_service_out_to_the_web(component, service):
    manifests = overlay("production", component)
    assert [name for name in manifests.pods if manifests.allows("Egress", name, None, 443)] == [
        service,
        "gateway",
    ]


def test_the_route_sends_each_public_service_to_the_gateways_and_exposes_no_other():
    production = overlay("production")
    routed = {
        match["method"]["service"]: production.behind(backend["name"], backend["port"])
        for rule in production.of_kind("GRPCRoute")["t3hex"]["spec"]["rules"]
        for match in rule["matches"]
        for backend in rule["backendRefs"]
    }
    protos = "".join(file.read_text() for file in (REPOSITORY / "proto/t3hex/v1").glob("*.proto"))
    offered = re.findall(r"^service (\w+)Service", protos, re.MULTILINE)
    public = [name for name in offered if not name.endswith(("Admin", "Internal", "Operations", "Batch"))]
    assert {name: to for name, to in routed.items() if not name.startswith("grpc.")} == {
        f"t3hex.v1.{name}Service": ("gateway", 7733) for name in public
    }


def test_the_two_routes_share_one_listener_under_hosts_of_their_own():
    production = overlay("production")
    routes = production.of_kind("GRPCRoute") | production.of_kind("HTTPRoute")
    assert [route["spec"]["hostnames"] for route in routes.values()] == [["api.example"], ["play.example"]]
    assert len(production.of_kind("Gateway")["t3hex"]["spec"]["listeners"]) == 1


def test_the_page_is_routed_to_where_the_gateway_listens():
    production = overlay("production")
    route = production.of_kind("HTTPRoute")["t3hex-web"]["spec"]
    [backend] = route["rules"][0]["backendRefs"]
    workload, port = production.behind(backend["name"], backend["port"])
    [settings] = [each["data"] for each in production.of_kind("ConfigMap").values()]
    assert (workload, settings["T3HEX_WEB_LISTEN"]) == ("gateway", f"0.0.0.0:{port}")
    assert settings["T3HEX_WEB_PROXY_HOPS"] == "1"


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_is_given_only_its_own_secrets_and_reads_them_all(own_secrets, service):
    sources = overlay("production").container(service)["envFrom"]
    given = {source["secretRef"]["name"] for source in sources if "secretRef" in source}
    assert given <= {"t3hex-trusted", f"t3hex-{service}"}
    secrets = render(own_secrets).of_kind("Secret")
    assert {name for secret in given for name in secrets[secret]["data"]} <= names(SETTINGS[service])


def test_every_setting_in_the_manifests_is_one_that_is_read():
    [settings] = overlay("production", *OPTIONAL_COMPONENTS).of_kind("ConfigMap").values()
    read = names(name for fields in SETTINGS.values() for name in fields)
    read_by_the_client_library = {"T3HEX_SERVER", "T3HEX_TLS_CA"}
    assert settings["data"].keys() - read == read_by_the_client_library


@pytest.mark.parametrize("name", ["trial", "production"])
def test_an_overlay_runs_this_version_with_a_read_only_root(name):
    manifests = overlay(name)
    for container in map(manifests.container, [*SERVICES, "audit"]):
        assert container["image"].endswith(f"t3hex:{version('t3hex')}")
        assert container["securityContext"]["readOnlyRootFilesystem"]


def test_compose_gives_each_service_its_command_its_settings_and_its_own_secrets(own_secrets):
    argv = [from_conda("docker-compose"), "-f", DEPLOY / "compose.yaml", "config", "--format=json"]
    result = run(*argv, env={"T3HEX_SECRETS": str(own_secrets), "HOME": str(own_secrets)})
    assert result.stderr == ""
    services = json.loads(result.stdout)["services"]
    for name in SERVICES:
        service = services[name]
        assert service["command"] == overlay("trial").container(name)["args"]
        assert service["image"] == overlay("trial").container(name)["image"]
        required = names(setting for setting, field in SETTINGS[name].items() if field.is_required())
        assert required <= service["environment"].keys()
        own = variables(own_secrets, name) if name != "gateway" else {}
        assert own.items() <= service["environment"].items()
    published = {
        name: [port["host_ip"] for port in each["ports"]]
        for name, each in services.items()
        if "ports" in each
    }
    assert published == {"gateway": ["127.0.0.1", "127.0.0.1"]}
