"""Serves the metrics of all the launcher's replicas at one address."""

from collections.abc import Iterable, Sequence
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

from prometheus_client import Metric
from prometheus_client.metrics_core import GaugeMetricFamily
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from t3hex_cli.launcher.ports import Endpoint

_SCRAPE_SECONDS = 1


class Target(NamedTuple):
    service: str
    instance: str
    endpoint: Endpoint


class ReplicaMetrics(Collector):
    """Adds the labels that the alerts rely on, and `up`, as Prometheus would if it scraped each replica."""

    def __init__(self, targets: Sequence[Target]) -> None:
        self._targets = targets

    def collect(self) -> Iterable[Metric]:
        up = GaugeMetricFamily("up", "1 if the replica answered.", labels=["service", "instance"])
        families: dict[str, Metric] = {up.name: up}
        for service, instance, endpoint in self._targets:
            up.add_metric([service, instance], bool(text := _scrape(endpoint)))
            for family in text_string_to_metric_families(text):
                merged = families.setdefault(
                    family.name, Metric(family.name, family.documentation, family.type)
                )
                for sample in family.samples:
                    labels = {**sample.labels, "service": service, "instance": instance}
                    merged.add_sample(sample.name, labels, sample.value)
        return families.values()


def _scrape(endpoint: Endpoint) -> str:
    connection = HTTPConnection(*endpoint, timeout=_SCRAPE_SECONDS)
    try:
        connection.request("GET", "/metrics")
        return connection.getresponse().read().decode()
    except (OSError, HTTPException):
        return ""
    finally:
        connection.close()
