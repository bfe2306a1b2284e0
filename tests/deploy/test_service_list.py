"""Holds every file that has to name the services to the one list, in t3hex_runtime/services.py.

Each fault names a file and a service, so a new entry in the list yields the list of what is left to do.
"""

import re
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import yaml

from t3hex.v1 import access_pb2, account_internal_pb2
from t3hex_runtime.rpc.methods import roles_of, service_of
from t3hex_runtime.services import SERVICES, ServiceSpec, service_named

ROOT = Path(__file__).parents[2]
KUBERNETES = "deploy/kubernetes"


def read(file):
    return (ROOT / file).read_text() if (ROOT / file).exists() else ""


def differences(file, what, found, wanted):
    yield from (f"{file}: {what} lacks {name}" for name in sorted({*wanted} - {*found}))
    yield from (f"{file}: {what} has {name}, but the list does not" for name in sorted({*found} - {*wanted}))


def matching(file, what, pattern, wanted):
    found = [name.lower() for name in re.findall(pattern, read(file), re.MULTILINE)]
    return differences(file, what, found, wanted)


def backends(services):
    return [name for name in services if name != "gateway"]


def pods_named(node):
    """The workloads that the selectors anywhere in part of a network policy name."""
    if isinstance(node, list):
        return [name for item in node for name in pods_named(item)]
    if not isinstance(node, dict):
        return []
    if "app.kubernetes.io/name" in node:
        return [node["app.kubernetes.io/name"]]
    return node.get("values") or pods_named(list(node.values()))


def policy_faults(file, policy, part, wanted):
    specs = {each["metadata"]["name"]: each["spec"] for each in yaml.safe_load_all(read(file))}
    found = pods_named(specs.get(policy, {}).get(part))
    return differences(file, f"the policy {policy}", found, wanted)


def pyproject_faults(services):
    file = "pyproject.toml"
    project = tomllib.loads(read(file))
    linter = project["tool"]["importlinter"]
    [layers] = [each["layers"] for each in linter["contracts"] if each["type"] == "layers"]
    packages = [f"t3hex_{name}" for name in services]
    shared = {path.parent.name for path in ROOT.glob("shared/*/__init__.py")}
    yield from differences(
        file, "import-linter's root_packages", {*linter["root_packages"]} - shared, packages
    )
    yield from differences(file, "import-linter's top layer", layers[0].split(" | "), packages)


def source_faults(services):
    folders = [path.parent.name.removeprefix("t3hex_") for path in ROOT.glob("services/*/wiring.py")]
    yield from differences("services/", "the set of t3hex_NAME/wiring.py", folders, services)
    for name in sorted({*services} & {*folders}):
        spec, file = services[name], f"services/t3hex_{name}/wiring.py"
        fields = service_named(name).settings.model_fields
        needs = {
            "postgres_url": spec.has_schema,
            "redis_url": spec.uses_redis,
            "credential": spec.calls,
            **{f"{callee}_address": True for callee in spec.calls},
            **{f"{kind}_keys": True for kind in spec.keys},
        }
        pattern = r"postgres_url|redis_url|credential|\w+_address|\w+_keys"
        found = [
            each for each, field in fields.items() if field.is_required() and re.fullmatch(pattern, each)
        ]
        yield from differences(file, "Settings", found, [each for each in needs if needs[each]])
        if ("host.consume(" in read(file)) != spec.consumes:
            yield f"{file}: the list says that {name} has consumes={spec.consumes}"
        if spec.has_schema != (ROOT / file).with_name("migrations").is_dir():
            yield f"services/t3hex_{name}/migrations: the list says that {name} has has_schema={spec.has_schema}"


def proto_faults(services):
    for name, spec in services.items():
        for proto in spec.protos:
            if find_spec(f"t3hex.v1.{proto}_pb2") is None:
                yield f"proto/t3hex/v1/{proto}.proto: {name} needs it, and then 'make proto'"
    callers = [name for name in services if services[name].calls]
    roles = {number: name.removeprefix("ROLE_").lower() for name, number in access_pb2.Role.items()}
    of_people = {"unspecified", "anyone", "player", "operator", "site"}
    yield from differences("proto/t3hex/v1/access.proto", "Role", {*roles.values()} - of_people, callers)
    allowed = roles_of(service_of(account_internal_pb2).methods_by_name["GetAccessRules"])
    yield from differences(
        "proto/t3hex/v1/account_internal.proto",
        "GetAccessRules' allow",
        [roles[number] for number in allowed],
        [name for name in backends(services) if "account" in services[name].calls],
    )


def deploy_faults(services):
    base, tls = f"{KUBERNETES}/base", f"{KUBERNETES}/components/tls"
    routed, compose = backends(services), "deploy/compose.yaml"
    yield from matching(compose, "services", r"command: \[t3hex, serve, (\w+)\]", services)
    yield from matching(compose, "env_file", r"^ +- \S+/(?!trusted)(\w+)\.env$", services)
    for file in (compose, f"{base}/kustomization.yaml", f"{tls}/kustomization.yaml"):
        yield from matching(file, "T3HEX_NAME_ADDRESS", r"T3HEX_(\w+)_ADDRESS", routed)
    resources = r"^  - (?!namespace|audit|network)(\w+)\.yaml$"
    yield from matching(f"{base}/kustomization.yaml", "resources", resources, services)
    for name in services:
        yield from matching(f"{base}/{name}.yaml", "a Deployment", r"\[t3hex, serve, (\w+)\]", [name])
    protos = [name for spec in services.values() for name in spec.protos if not name.endswith("_admin")]
    public = r"service: t3hex\.v1\.(\w+)Service"
    yield from matching(f"{KUBERNETES}/components/route/route.yaml", "the rule", public, protos)
    alert = r'absent\(t3hex_ready\{service="(\w+)"'
    yield from matching("deploy/monitoring/alerts.yaml", "T3hexServiceDown", alert, services)


def network_faults(services):
    for callee in backends(services):
        file = f"{KUBERNETES}/base/network.yaml"
        callers = [name for name, spec in services.items() if callee in spec.calls]
        yield from policy_faults(file, f"into-{callee}", "ingress", callers)
        yield from policy_faults(file, f"out-to-{callee}", "podSelector", callers)
    for server, field in (("postgres", "has_schema"), ("redis", "uses_redis")):
        users = [name for name, spec in services.items() if getattr(spec, field)]
        yield from policy_faults(f"{KUBERNETES}/trial/network.yaml", f"into-{server}", "ingress", users)
        for overlay in ("trial", "production"):
            file = f"{KUBERNETES}/{overlay}/network.yaml"
            yield from policy_faults(file, f"out-to-{server}", "podSelector", users)


def faults(services):
    checks = pyproject_faults, source_faults, proto_faults, deploy_faults, network_faults
    return [fault for check in checks for fault in check(services)]


def test_every_file_agrees_with_the_list_of_services():
    found = faults(SERVICES)
    assert not found, "\n".join(["These disagree with shared/t3hex_runtime/services.py:", *found])


def test_a_new_service_is_missed_in_every_file_that_names_them_all():
    chat = ServiceSpec(("chat",), calls=("account",), has_schema=True, uses_redis=True)
    gateway = SERVICES["gateway"]._replace(calls=(*SERVICES["gateway"].calls, "chat"))
    found = faults(SERVICES | {"chat": chat, "gateway": gateway})
    assert all("chat" in fault for fault in found)
    files = [ROOT / "pyproject.toml", *(file for file in (ROOT / "deploy").rglob("*") if file.is_file())]
    naming = {str(file.relative_to(ROOT)) for file in files if "matchmaker" in file.read_text()}
    assert naming - {fault.partition(":")[0] for fault in found} == {f"{KUBERNETES}/base/matchmaker.yaml"}


def test_a_service_that_has_left_the_list_is_found_in_the_files():
    found = faults({name: spec for name, spec in SERVICES.items() if name != "bot"})
    assert "deploy/compose.yaml: services has bot, but the list does not" in found


def test_importing_the_list_loads_no_library():
    code = "import sys, t3hex_runtime.services; assert not {'t3hex', 'grpc', 'pydantic'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
