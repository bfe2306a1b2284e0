"""`t3hex status`."""

import time

import click

from t3hex.client import Operator
from t3hex.v1.operations_pb2 import ReplicaStatus
from t3hex_cli.operators import with_operator
from t3hex_cli.options import json_option
from t3hex_cli.output import EXIT_WRONG, emit, printable, say, table

_SHORT_NAMES = {
    "live_games": "live games",
    "unpublished_commits": "unpublished",
    "waiting_seeks": "seeks",
    "zen_queue": "queue",
    "overdue_games": "overdue",
    "consumer_lag": "lag",
    "consumer_pending": "pending",
    "set_aside_entries": "dead letters",
}


@click.command()
@json_option
@with_operator
async def status(operator: Operator, as_json: bool) -> None:
    """For operators: every replica, its lag, and what is stuck.

    The exit status is 1 if anything is.
    """
    replicas = sorted(await operator.status(), key=lambda replica: (replica.service, replica.address))
    troubles = dict.fromkeys(
        f"{replica.service}: {trouble}" for replica in replicas for trouble in replica.troubles
    )
    if as_json:
        for replica in replicas:
            names = {name: getattr(replica, name) for name in ("service", "address", "ready", "version")}
            emit(names | {"measures": dict(replica.measures), "troubles": list(replica.troubles)})
    else:
        table(("Service", "Address", "State", "Version", "Up", "Streams", "Work"), map(_row, replicas))
        say("\n" + "\n".join(map(printable, troubles or ["Nothing is stuck."])))
    raise click.exceptions.Exit(EXIT_WRONG if troubles else 0)


def _row(replica: ReplicaStatus) -> tuple[object, ...]:
    measures = replica.measures
    work = ", ".join(
        f"{short} {measures[name]:,.0f}" for name, short in _SHORT_NAMES.items() if name in measures
    )
    state = "ready" if replica.ready else "NOT READY" if replica.version else "DOWN"
    state += ", LOW DISK" if measures.get("disk_low") else ""
    minutes = int(time.time() - replica.start_time.seconds) // 60
    up = "" if not replica.version else f"{minutes} min" if minutes < 120 else f"{minutes // 60} h"
    streams = int(measures.get("open_streams", 0))
    return replica.service, replica.address, state, replica.version, up, streams, work
