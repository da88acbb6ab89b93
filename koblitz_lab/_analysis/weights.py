"""What each field operation costs in products: as given, or as measured on this machine."""

import math
from collections.abc import Mapping
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from koblitz_lab._bench.rounds import best_of
from koblitz_lab._checks import one_of
from koblitz_lab._curves.group import Curve
from koblitz_lab._native.timing import operation_timer

# By counter: the core's operation, and how many of it make a run that can be timed.
_OPERATIONS = {
    "M": ("field/mul", 2000),
    "S": ("field/sqr", 2000),
    "I": ("field/invert", 50),
    "multi_squarings": ("field/multi-sqr", 500),
    "half_traces": ("field/half-trace", 500),
    "square_roots": ("field/sqrt", 1000),
}
_FREE_UNLESS_GIVEN = ("additions", "small_products")
_ROUNDS = 10
# Without the clock. A binary field's are near what a carry-less multiplier gives in GF(2^283).
USUAL_PRIME = {"S": 0.8, "I": 100.0}
USUAL_BINARY = {"S": 0.5, "I": 45, "multi_squarings": 2.5, "half_traces": 2.5, "square_roots": 2}


class Weights(NamedTuple):
    by_counter: dict[str, float]
    not_given: frozenset[str]
    origin: str  # of those

    def cost(self, counts: Mapping[str, Any]) -> Any:
        """For each sample, from an array of counts for each counter."""
        return sum(weight * counts[counter] for counter, weight in self.by_counter.items())

    def left_out(self, counts: Mapping[str, Any]) -> str | None:
        """A remark on costly operations that have no weight."""
        missing = [c for c in _OPERATIONS if c not in self.by_counter and counts[c].any()]
        amounts = " and ".join(f"{counts[c].mean():.3g} {c.replace('_', '-')}" for c in missing)
        return f"The cost leaves out {amounts}, which have no weight." if missing else None

    def __str__(self) -> str:
        return ", ".join(
            f"{counter.replace('_', '-').removesuffix('s')} = {weight:.3g} M"
            + f" ({self.origin})" * (counter in self.not_given)
            for counter in [*_OPERATIONS, *_FREE_UNLESS_GIVEN]
            if (weight := self.by_counter.get(counter)) is not None
            if counter != "M" or weight != 1
        )


def checked_weights(cost: Any) -> dict[str, float]:
    if cost is None:
        return {}
    if not isinstance(cost, Mapping):
        raise TypeError(f"cost must be a dict such as {{'S': 0.8}}, got {type(cost).__name__}")
    for counter, weight in cost.items():
        one_of(counter, "operation", [*_OPERATIONS, *_FREE_UNLESS_GIVEN])
        if not isinstance(weight, Real):
            raise TypeError(
                f"the weight of {counter} must be a number, got {type(weight).__name__}"
            )
        if not 0 <= float(weight) < math.inf:
            raise ValueError(f"the weight of {counter} must be finite and not negative")
    return {counter: float(weight) for counter, weight in cost.items()}


def weights_on(
    curve: Curve, given: Mapping[str, float], used: set[str], *, timing: bool
) -> Weights:
    """S, I and all else that is `used` are measured against M, or assumed, unless given."""
    given = {"M": 1.0, **given}
    wanted = [c for c in _OPERATIONS if c in ("S", "I", *used) and c not in given]
    usual = USUAL_BINARY if curve.field.characteristic == 2 else USUAL_PRIME
    ratios = _measure(curve, wanted) if wanted and timing else {c: usual[c] for c in wanted}
    weights = {c: given["M"] * ratio for c, ratio in ratios.items()} | given
    return Weights(weights, frozenset(ratios), "measured" if timing else "assumed")


def _measure(curve: Curve, counters: list[str]) -> dict[str, float]:
    random, engine = Random(0), curve.engine()
    p, q = ([random.randrange(1, curve.field.order) for _ in "xy"] for _ in "pq")
    timers = {}
    for counter in ["M", *counters]:
        operation, times = _OPERATIONS[counter]
        if engine.has_operation(operation):
            timers[counter] = operation_timer(engine, operation, p, q, times)
    best = best_of(timers, _ROUNDS)
    return {counter: best[counter] / best["M"] for counter in counters if counter in best}
