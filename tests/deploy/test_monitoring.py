import re
from pathlib import Path

import yaml

from tests.deploy.monitoring import ALERTS, MONITORING, dashboard_queries
from tests.deploy.programs import promtool, run
from tests.support.games import REPOSITORY

CASES = Path(__file__).with_name("alert_cases.yaml")


def test_prometheus_accepts_the_configuration_and_the_alerts(tmp_path):
    config = yaml.safe_load((MONITORING / "prometheus.yaml").read_text())
    config["rule_files"] = [str(MONITORING / name) for name in config["rule_files"]]
    del config["scrape_configs"][0]["kubernetes_sd_configs"]  # Debian builds promtool without it.
    (tmp_path / "prometheus.yaml").write_text(yaml.safe_dump(config))
    said = run(promtool(), "check", "config", tmp_path / "prometheus.yaml").stdout
    assert f"{len(ALERTS)} rules found" in said


def test_each_alert_fires_when_it_should_and_not_before():
    run(promtool(), "test", "rules", CASES)
    assert set(re.findall(r"T3hex\w+", CASES.read_text())) == ALERTS.keys()


def test_every_query_in_the_dashboard_parses(tmp_path):
    rules = [{"record": f"query_{n}", "expr": query} for n, query in enumerate(dashboard_queries())]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump({"groups": [{"name": "dashboard", "rules": rules}]}))
    run(promtool(), "check", "rules", tmp_path / "rules.yaml")


def test_each_alert_says_what_to_do_and_is_in_the_manual():
    manual = (REPOSITORY / "docs/kubernetes.md").read_text()
    assert set(re.findall(r"^\| `(T3hex\w+)`", manual, re.MULTILINE)) == ALERTS.keys()
    assert all(alert["annotations"]["action"] for alert in ALERTS.values())


async def test_every_command_that_an_alert_names_exists(shell):
    actions = " ".join(alert["annotations"]["action"] for alert in ALERTS.values())
    commands = set(re.findall(r"`t3hex ([a-z -]+)", actions))
    assert commands
    for command in commands:
        await shell().succeed(*command.split(), "--help")
