"""Methods that an item counts and times side by side, to find the best of each family."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from koblitz_lab._analysis.weights import USUAL_BINARY
from koblitz_lab._bench.rounds import warm
from koblitz_lab._curves.group import Point
from koblitz_lab._methods.interface import Plan
from koblitz_lab._methods.registry import plan_for
from koblitz_lab._native.counting import Cost
from koblitz_lab._native.timing import Timer
from koblitz_lab.papers._statistics import mean_of
from koblitz_lab.report import Sampled

# In M. They are fixed, so that the counts and their winners are the same on every machine.
PRICES = {"M": 1, **USUAL_BINARY}


class Entrant(NamedTuple):
    """A method with its options on a point, whose table is built beforehand if `keep`."""

    name: str
    options: Mapping[str, Any]
    point: Point
    keep: bool

    @property
    def settings(self) -> str:
        return ", ".join(f"{option} = {value}" for option, value in self.options.items())

    def costs(self, scalars: Sequence[int]) -> tuple[list[Cost], int | None]:
        """The cost of each product, and the number of stored points."""
        plan = self._plan()
        return [plan.count((k,), (self.point,)).cost for k in scalars], plan.stored_points

    def _plan(self) -> Plan:
        plan = plan_for(self.name, [self.point], **self.options)
        return plan.keeping((self.point,)) if self.keep else plan

    def timer(self, scalars: Sequence[int], *, with_recoding: bool = False) -> Timer:
        """Some methods recode in Python, so a comparison with them leaves the recoding out."""
        timers = self._plan().timers([[k] for k in scalars], (self.point,))
        timer = timers.whole if with_recoding else timers.evaluation
        assert timer
        return warm(timer)


def priced(costs: Sequence[Cost]) -> Sampled:
    totals = [sum(price * getattr(cost, op) for op, price in PRICES.items()) for cost in costs]
    return mean_of(totals, places=0)


def counted(costs: Sequence[Cost], *counters: str) -> Sampled:
    """The mean of these counters' sum."""
    return mean_of([sum(getattr(cost, op) for op in counters) for cost in costs], places=1)
