"""Prints figures, each the median of its rounds with their range, and remembers the targets that were missed."""

import statistics
from collections import defaultdict


class Figures:
    def __init__(self):
        self.missed = []

    def show(self, name, samples, unit="", *, at_most=None, at_least=None):
        samples = samples if isinstance(samples, list) else [samples]
        middle = statistics.median(samples)
        spread = f"({_short(min(samples))} to {_short(max(samples))})" if len(samples) > 1 else ""
        verdict = ""
        if (at_most, at_least) != (None, None):
            met = middle <= at_most if at_least is None else middle >= at_least
            target = f"at most {at_most}" if at_least is None else f"at least {at_least}"
            verdict = f"{'met' if met else 'MISSED'}: {target}"
            self.missed += [] if met else [name]
        print(f"  {name:<68}{_short(middle):>8} {unit:<6}{spread:<22}{verdict}".rstrip(), flush=True)

    def ratio(self, name, samples, references, **target):
        """Each round is compared with the reference's figure from the same round."""
        self.show(name, [a / b for a, b in zip(samples, references, strict=True)], "×", **target)

    def shares(self, rounds):
        """Takes each round's microseconds by process."""
        medians = {name: statistics.median(used[name] for used in rounds) for name in rounds[0]}
        shares = sorted(medians.items(), key=lambda item: -item[1])
        print(
            "    " + ", ".join(f"{name} {share:,.0f}" for name, share in shares if share >= 0.5), flush=True
        )


async def interleaved(rounds, measures):
    """Each measure's results. Every other round goes backwards, so that a drift favours none."""
    results = defaultdict(list)
    for number in range(rounds):
        for name in reversed(measures) if number % 2 else measures:
            results[name].append(await measures[name]())
    return results


def _short(number):
    return f"{number:,.0f}" if abs(number) >= 100 or number == int(number) else f"{number:.3g}"
