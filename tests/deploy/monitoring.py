"""The alerts and the dashboard, and the metrics that they read."""

import json
import re

import yaml

from tests.deploy.programs import DEPLOY

MONITORING = DEPLOY / "monitoring"
ALERTS = {
    rule["alert"]: rule
    for group in yaml.safe_load((MONITORING / "alerts.yaml").read_text())["groups"]
    for rule in group["rules"]
}


def dashboard_queries():
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    return [query["expr"].replace("$__rate_interval", "5m") for panel in panels for query in panel["targets"]]


def metrics_read():
    queries = " ".join([*dashboard_queries(), *(alert["expr"] for alert in ALERTS.values())])
    bare = re.sub(r"\{.*?\}|\[.*?\]|by \(.*?\)|\b(or|unless)\b", " ", queries)
    return set(re.findall(r"\b[a-z]\w*\b(?!\(| +\()", bare))
