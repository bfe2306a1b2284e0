"""Commands and events are values of distinct types."""

from dataclasses import FrozenInstanceError
from typing import get_args

import pytest

from t3hex.log import Abort, ClaimTimeout, Credit, Event, Moved, codec, decide, evolve
from t3hex.v1 import events_pb2
from tests.support.games import FIRST, GAME_ID, START, LocalGame


def test_commands_with_no_fields_are_true_and_differ_by_type():
    assert ClaimTimeout() and Abort()
    assert ClaimTimeout() != Abort()
    assert len({ClaimTimeout(), Abort(), Abort()}) == 2


def test_a_value_equals_only_one_of_its_own_type_with_the_same_fields():
    assert Credit(1, 2) == Credit(1, 2) != Credit(1, 3)
    assert Credit(1, 2) != (1, 2)
    assert Moved(START, FIRST, "a1") != (START, FIRST, "a1")


def test_an_event_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Moved(START, FIRST, "a1").move = "b1"


def test_an_unknown_command_or_event_is_an_error_and_not_ignored():
    class Unknown:
        time = START

    state = LocalGame().state
    with pytest.raises(AssertionError):
        decide(state, Unknown(), START)
    with pytest.raises(AssertionError):
        evolve(state, Unknown())
    with pytest.raises(AssertionError):
        codec.encode(GAME_ID, 2, Unknown())


def test_every_event_has_a_field_of_its_name_in_the_proto():
    fields = events_pb2.Event.DESCRIPTOR.oneofs_by_name["kind"].fields
    assert {field.name.replace("_", "") for field in fields} == {
        kind.__name__.lower() for kind in get_args(Event)
    }
