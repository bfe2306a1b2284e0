from tests.faults.chaos import run


async def test_one_short_seed_of_chaos_loses_nothing():
    report = await run(seed=1, games=18, faults=5)
    assert report.violations == []
    assert min(report.moves, report.credits) > 10
