"""The trial overlay, run as local processes."""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from t3hex_runtime.services import SERVICES
from tests.deploy.local_pods import LocalPods
from tests.deploy.manifests import overlay, render
from tests.deploy.monitoring import metrics_read
from tests.deploy.programs import DEPLOY, run
from tests.deploy.secret_folders import variables
from tests.support.commands import Shell
from tests.support.sql import execute
from tests.support.stacks import eventually

SCHEMAS = ("account", "game", "matchmaker", "rating", "tournament")
FROM_THE_CLUSTER = {
    "up",
    "kube_cronjob_status_last_schedule_time",
    "kube_cronjob_status_last_successful_time",
}


@pytest.fixture(scope="module")
async def pods(own_secrets, compiled_zen):
    """They have played the demo."""
    with tempfile.TemporaryDirectory(prefix="t3hex-pods-") as folder:
        manifests = overlay("trial") + render(own_secrets)
        async with LocalPods(manifests, Path(folder), compiled_zen).running() as running:
            running.demo = await Shell(Path(folder, "player"), running.address("gateway")).run("demo")
            yield running


async def test_the_workloads_pass_their_probes_and_play_a_rated_game_and_a_zen_game(pods):
    assert "All is well." in pods.demo.out, pods.demo
    for name in SERVICES:
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert await pods.passes(name, probe), (name, probe)


async def test_the_operators_credential_shows_every_service_ready(pods, own_secrets, shell):
    operator = shell(T3HEX_SERVER=pods.address("gateway"), **variables(own_secrets, "operator"))
    result = await operator.run("status")
    listed = {line.split()[0] for line in result.out.splitlines() if " ready " in line}
    assert listed == set(SERVICES), result


async def test_the_audit_job_passes_and_its_next_run_starts_from_its_checkpoint(pods):
    first, second = await pods.run_job("audit"), await pods.run_job("audit")
    assert (first.returncode, second.returncode) == (0, 0), (first, second)
    assert "2 sealed" in first.stdout
    assert "earlier checkpoint" not in first.stdout
    assert "Nothing in the earlier checkpoint has changed" in second.stdout


async def test_every_metric_in_the_dashboard_and_the_alerts_is_exported(pods):
    def missing():
        pages = (text_string_to_metric_families(pods.metrics(name)) for name in SERVICES)
        return metrics_read() - {sample.name for page in pages for each in page for sample in each.samples}

    # A gauge appears once it has been measured.
    with suppress(TimeoutError):
        await eventually(lambda: missing() == FROM_THE_CLUSTER)
    assert missing() == FROM_THE_CLUSTER


@pytest.mark.parametrize("service", SCHEMAS)
async def test_a_database_role_reaches_its_own_schema_and_no_other(pods, service):
    url = pods.environment(service)["T3HEX_POSTGRES_URL"]
    await execute(url, f"SELECT FROM {service}.migrations")
    others = [f"SELECT FROM {schema}.migrations" for schema in SCHEMAS if schema != service]
    for statement in (*others, "CREATE TABLE public.more ()", "CREATE SCHEMA more"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await execute(url, statement)


async def test_a_second_login_can_stand_in_for_a_role_while_its_password_changes(pods):
    await execute(
        pods.postgres_url,
        "CREATE ROLE t3hex_game_2 LOGIN PASSWORD 'new' IN ROLE t3hex_game;"
        "ALTER ROLE t3hex_game_2 SET role = t3hex_game",
    )
    url = urlsplit(pods.postgres_url)
    second = url._replace(netloc=f"t3hex_game_2:new@{url.hostname}:{url.port}").geturl()
    await execute(second, "CREATE TABLE game.migrated ()")
    await execute(pods.environment("game")["T3HEX_POSTGRES_URL"], "DROP TABLE game.migrated")


async def test_without_postgres_a_service_is_alive_but_not_ready(pods):
    compose = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
    *_, script = compose["services"]["game"]["healthcheck"]["test"]

    def healthy_for_compose():
        return not run(sys.executable, "-c", script, env=pods.environment("game"), check=False).returncode

    async def unready():
        return not await pods.passes("game", "readinessProbe")

    assert healthy_for_compose()
    await pods.postgres.stop()
    try:
        await eventually(unready)
        assert not healthy_for_compose()
        for name in SERVICES:
            assert await pods.passes(name, "livenessProbe"), name
    finally:
        await pods.postgres.start()
    await eventually(lambda: pods.passes("game", "readinessProbe"))
