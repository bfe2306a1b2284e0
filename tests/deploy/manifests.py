"""Rendered manifests, and what Kubernetes would make of them."""

import base64
import os
import tempfile
from functools import cache
from pathlib import Path

import yaml

from tests.deploy.programs import DEPLOY, kubectl

KUBERNETES = DEPLOY / "kubernetes"
OPTIONAL_COMPONENTS = ("tls", "oidc", "webhooks", "tracing")


class Manifests:
    def __init__(self, objects):
        self.objects = objects

    def __add__(self, other):
        return Manifests(self.objects + other.objects)

    def of_kind(self, kind):
        return {each["metadata"]["name"]: each for each in self.objects if each["kind"] == kind}

    @property
    def pods(self):
        """Each workload's pod template."""
        lasting = self.of_kind("Deployment") | self.of_kind("StatefulSet")
        jobs = {name: each["spec"]["jobTemplate"] for name, each in self.of_kind("CronJob").items()}
        return {name: each["spec"]["template"] for name, each in (lasting | jobs).items()}

    def container(self, workload):
        [container] = self.pods[workload]["spec"]["containers"]
        return container

    def environment(self, workload):
        container, variables = self.container(workload), {}
        for source in container.get("envFrom", []):
            if "configMapRef" in source:
                variables |= self.of_kind("ConfigMap")[source["configMapRef"]["name"]]["data"]
            else:
                encoded = self.of_kind("Secret")[source["secretRef"]["name"]]["data"]
                variables |= {name: base64.b64decode(value).decode() for name, value in encoded.items()}
        return variables | {each["name"]: each["value"] for each in container.get("env", [])}

    def behind(self, service, port):
        """The workload, and its port, that a Service's port leads to."""
        spec = self.of_kind("Service")[service]["spec"]
        [workload] = [name for name in self.pods if self._selects({"matchLabels": spec["selector"]}, name)]
        [target] = [each["targetPort"] for each in spec["ports"] if each["port"] == port]
        [number] = [
            each["containerPort"] for each in self.container(workload)["ports"] if each["name"] == target
        ]
        return workload, number

    def open_calls(self):
        """Every caller, callee and port that the network policies allow between the workloads."""
        return {
            (caller, callee, port["containerPort"])
            for caller in self.pods
            for callee in self.pods
            for port in self.container(callee).get("ports", [])
            if self.allows("Egress", caller, callee, port["containerPort"])
            and self.allows("Ingress", callee, caller, port["containerPort"])
        }

    def allows(self, direction, workload, peer, port):
        """A peer of None is outside the cluster."""
        specs = [each["spec"] for each in self.of_kind("NetworkPolicy").values()]
        specs = [
            s for s in specs if direction in s["policyTypes"] and self._selects(s["podSelector"], workload)
        ]
        rules = [rule for spec in specs for rule in spec.get(direction.lower(), [])]
        return not specs or any(self._admits(rule, peer, port) for rule in rules)

    def _admits(self, rule, peer, port):
        ports, peers = rule.get("ports"), rule.get("from") or rule.get("to")
        if ports and all(each["port"] != port for each in ports):
            return False
        selectors = [each["podSelector"] for each in peers or [] if each.keys() == {"podSelector"}]
        return not peers or (peer is not None and any(self._selects(each, peer) for each in selectors))

    def _selects(self, selector, workload):
        labels = self.pods[workload]["metadata"]["labels"]
        expressions = selector.get("matchExpressions", [])
        assert all(each["operator"] == "In" for each in expressions)
        return selector.get("matchLabels", {}).items() <= labels.items() and all(
            labels.get(each["key"]) in each["values"] for each in expressions
        )


def render(folder):
    return Manifests(list(yaml.safe_load_all(kubectl("kustomize", folder).stdout)))


@cache
def overlay(name, *components):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        kustomization = {
            "namespace": "t3hex",
            "resources": [os.path.relpath(KUBERNETES / name, folder)],
            "components": [os.path.relpath(KUBERNETES / "components" / each, folder) for each in components],
        }
        (folder / "kustomization.yaml").write_text(yaml.safe_dump(kustomization))
        return render(folder if components else KUBERNETES / name)
