"""Montgomery's ladder."""

from collections.abc import Sequence
from dataclasses import dataclass

from koblitz_lab._curves.group import Curve
from koblitz_lab._methods.interface import Counted, Method, Plan, Points, Scalars, Timers
from koblitz_lab._methods.taped import InCore
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.systems import Coordinates, system_of
from koblitz_lab._native.tapes import Op
from koblitz_lab._plans.planner import Native, Recipe
from koblitz_lab._recoding.recoder import Setting


@dataclass(frozen=True)
class Ladder(Method):
    """An addition and a doubling for each bit. This one is not constant-time.

    By default it works on x alone on a binary or Montgomery curve, on y alone on an Edwards curve,
    and on a prime one by co-Z additions without Z. `formulas` may be a step on one coordinate, the
    two co-Z additions, or an addition and a doubling. `coordinates` gives a ladder on whole points.
    """

    name = "ladder"
    takes_formulas = True

    coordinates: Coordinates | None = None

    def check(self, curve: Curve, scalars: int) -> None:
        system = system_of(curve.system(self.coordinates))
        if not system.is_for_a_ladder:
            system.require([Op.ADD_ACCUMULATOR, Op.DOUBLE])

    def plan(self, curve: Curve, settings: Sequence[Setting]) -> Plan:
        """Where a ladder's own formulas fail, the curve's default system takes over."""
        system = system_of(self.coordinates) if self.coordinates else curve.ladder()
        recipe = Recipe(rungs=system) if system.is_for_a_ladder else Recipe(coordinates=system)
        natives = [Native(NativeRecoder("binary"), [1])] * len(settings)
        plan = _Ladders.of(self.name, curve, recipe, natives, settings)
        plan.stored_points = None
        return plan


class _Ladders(InCore):
    """It reads the scalar's bits, and has neither a table nor a tape."""

    evaluator = "sum_ladders"

    def keeping(self, points: Points) -> "_Ladders":
        return Plan.keeping(self, points)  # type: ignore[return-value]

    def count(self, scalars: Scalars, points: Points) -> Counted:
        return Plan.count(self, scalars, points)

    def timers(self, trials: Sequence[Scalars], points: Points) -> Timers:
        timers = super().timers(trials, points)
        return timers._replace(recoding=None, evaluation=timers.whole)


METHODS = [Ladder]
