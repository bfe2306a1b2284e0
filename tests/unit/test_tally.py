import time

from t3hex_cli.load.tally import Tally


def test_a_move_counts_from_when_it_was_due_and_one_that_never_arrives_is_not_hidden():
    tally, now = Tally(), time.monotonic()
    for move, seconds_ago in (("late", 100), ("stuck", 200), ("refused", 300)):
        tally.sent(move, now - seconds_ago)
    tally.seen("late")
    tally.seen("late")
    tally.refused("refused")
    summary = tally.summary()
    assert (summary["moves"], summary["p50_ms"] // 100_000, summary["slowest_ms"] // 100_000) == (1, 1, 2)
