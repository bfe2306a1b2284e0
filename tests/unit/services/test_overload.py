"""When new games are refused, and how long a batch waits to fill."""

import asyncio
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest

from t3hex import Refusal
from t3hex_gateway.new_games import NewGames
from t3hex_runtime.limits import admission as admissions
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.play import window as windows
from t3hex_runtime.play.window import BatchWindow
from t3hex_runtime.settings import ServiceSettings
from tests.support.calls import refused


async def overloaded_after(waits, monkeypatch):
    """Whether it is overloaded after each sample of how long commands wait."""
    monkeypatch.setattr(admissions, "_SAMPLE_SECONDS", 0)
    monkeypatch.setattr(admissions, "time", SimpleNamespace(monotonic=lambda: 0))
    admission = Admission(ServiceSettings(listen="127.0.0.1:1"))
    samples, found = iter(waits), []

    def sample():
        found.append(admission.overloaded())
        if (seconds := next(samples, None)) is None:
            raise asyncio.CancelledError
        return seconds

    admission.queue_seconds = sample
    await asyncio.wait([asyncio.create_task(admission._sample_delays())])
    return found[1:], admission


async def test_one_long_pause_is_not_overload(monkeypatch):
    assert (await overloaded_after([0, 5, 0, 0], monkeypatch))[0] == [False] * 4


async def test_while_commands_keep_waiting_a_new_game_is_refused_with_a_time_to_retry(monkeypatch):
    found, admission = await overloaded_after([0.1] * 4, monkeypatch)
    assert found == [False, False, True, True]
    with refused("OVERLOADED") as caught:
        admission.shed_new_game()
    assert caught.value.retry_seconds == 1
    admission.shed_load()  # Other calls are still served.


async def test_overload_ends_once_commands_stop_waiting(monkeypatch):
    assert (await overloaded_after([0.1] * 20 + [0] * 4, monkeypatch))[0][-2:] == [True, False]


@pytest.mark.parametrize(("games", "seconds"), [(1, 0), (8, 0), (12, 0.001), (5000, 0.01)])
def test_a_batch_waits_only_while_many_games_are_moving(monkeypatch, games, seconds):
    monkeypatch.setattr(windows, "time", SimpleNamespace(monotonic=lambda: 0.1))
    window = BatchWindow()
    for number in range(3 * games):
        window.count(str(number % games))
    assert window.seconds() == pytest.approx(seconds)


def test_new_games_that_have_no_answer_yet_are_bounded_and_one_address_cannot_take_all_the_places():
    new_games = NewGames(Admission(ServiceSettings(listen="127.0.0.1:1")))

    def places_for(address):
        taken = 0
        with suppress(Refusal):
            while True:
                held.enter_context(new_games.until_answered(address))
                taken += 1
        return taken

    for _ in range(2):
        with ExitStack() as held:
            assert [places_for(f"192.0.2.{number}") for number in range(5)] == [32, 32, 32, 32, 0]
