"""Compares what the players recorded with the logs. Each violation starts with the name of its check."""

from collections import Counter

from t3hex import Zen
from t3hex.audit.everything import ServerAudit
from t3hex.log.entries import entries_in
from t3hex.log.game_log import GameLog
from t3hex.v1.events_pb2 import Event


async def violations(stack, players, faults_ended, lost):
    """Returns them, and the logs. `lost` has the events that a failover took back, by hash."""
    lost_events = list(map(Event.FromString, lost.values()))
    async with stack.operator() as operator:
        logs = {
            log.game_id: GameLog(log.game_id, entries_in(log))
            async for page in operator.logs()
            for log in page.logs
        }
        audit = ServerAudit(operator, await operator.log_keys())
        found = [
            f"audit: {problem.kind} {problem.about}: {problem.why}" async for problem in audit.problems()
        ]
    found += [f"endings: game {game_id} never ended" for game_id, log in logs.items() if not log.over]
    # Zen may miss a deadline while it is down, but must be back as soon as the faults are over.
    for game_id, state in ((game_id, log.state) for game_id, log in logs.items() if log.over):
        if (
            state.outcome.reason == "time"
            and Zen.of(state.terms.players[state.outcome.ended_by])
            and state.time > faults_ended + 2000
        ):
            found.append(f"endings: Zen ran out of time after the last fault, in game {game_id}")
    games_of = Counter(player_id for log in logs.values() for player_id in log.state.terms.players)
    for player in players:
        if games_of[player_id := (await player.client.me()).player_id] > player.starts:
            found.append(f"seeks: {player_id} asked for {player.starts} games, and got {games_of[player_id]}")
        for history in player.histories:
            log = logs.get(history.game_id) or GameLog(history.game_id)
            if taken_back := [event for event in lost_events if event.game_id == history.game_id]:
                faults = _after_loss(history, log, lost, taken_back)
            else:
                faults = (fault for check in (_moves, _watch, _ending) for fault in check(history, log))
            found += [
                f"{fault}, in game {history.game_id}{_story(history, log, taken_back)}" for fault in faults
            ]
    return found, logs


def _story(history, log, taken_back):
    def told(events):
        return " ".join(
            f"{e.number}:{e.WhichOneof('kind')}@{e.time.ToMilliseconds() % 100_000}" for e in events
        )

    answers = [(ply, move, getattr(answer, "event_number", answer)) for ply, move, answer in history.answers]
    lines = {
        "stored": told(Event.FromString(entry.event) for entry in log.entries),
        "lost": told(taken_back),
        f"side {history.side} saw": told(history.events),
        "and sent": answers,
    }
    return "".join(f"\n      {name} {line}" for name, line in lines.items())


def _moves(history, log):
    hashes, position = [entry.hash for entry in log.entries], log.state and log.state.position
    played = list(zip(position.movers, position.moves, strict=True)) if position else []
    for ply, move, answer in history.answers:
        in_log = played[ply - 1 : ply] == [(history.side, move)]
        if isinstance(answer, str):
            if in_log or answer != "GAME_OVER":
                yield f"moves: {move} at ply {ply} was refused with {answer}"
        elif not (in_log or move == "resign") or hashes[answer.event_number - 1 : answer.event_number] != [
            answer.hash
        ]:
            yield f"moves: {move} at ply {ply} was acknowledged, but is not in the log"
    sent = {(ply, move) for ply, move, _ in history.answers}
    for ply, (side, move) in enumerate(played, 1):
        if side == history.side and (ply, move) not in sent:
            yield f"moves: {move} at ply {ply} is in the log, but was never answered"


def _watch(history, log):
    if history.events != [Event.FromString(entry.event) for entry in log.entries]:
        yield f"watches: a player saw events {[event.number for event in history.events]} of {log.last_number}"


def _ending(history, log):
    outcome = log.state and log.state.outcome
    if outcome and (outcome.reason, outcome.ended_by) == ("time", history.side) and not history.walked_away:
        yield "endings: a player who was trying to move ran out of time"


def _after_loss(history, log, lost, taken_back):
    """Only the events that the standby never got may be missing, and whoever saw one must be told."""
    hashes, stored = (
        {entry.hash for entry in log.entries},
        [Event.FromString(entry.event) for entry in log.entries],
    )
    for ply, move, answer in history.answers:
        if not (isinstance(answer, str) or answer.hash in hashes or answer.hash in lost):
            yield f"moves: {move} at ply {ply} was acknowledged, but is not in the log"
    if any(event not in stored and event not in taken_back for event in history.events):
        yield "watches: a player saw an event that was never stored"
    # A credit for an earlier outage is written again, byte for byte.
    seen = [event for event in history.events if event in taken_back and event not in stored]
    if any(event.HasField("ended") for event in seen):
        return  # The player has left a game that was over.
    if seen and not history.told_of_loss:
        yield "watches: a player was not told that events had been lost"
    if history.events[-1:] != stored[-1:] and stored and stored[0] == history.events[0]:
        yield "watches: a player did not see the end"
    yield from _ending(history, log)
