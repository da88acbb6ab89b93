"""Building the stored points xA + yB of a joint method, with few operations."""

from collections.abc import Collection, Iterable, Sequence

from koblitz_lab._native.tapes import TableTape
from koblitz_lab.recoding.columns import Pair
from koblitz_lab.ztau.plans import TablePlan

Sums = dict[Pair, tuple[Pair, Pair]]  # each point with two earlier ones, or their negatives

_INPUTS = ((1, 0), (0, 1))


def canonical(point: Pair) -> Pair:
    """The one of ±point that is stored."""
    return max(point, (-point[0], -point[1]))


def addition_chain(points: Iterable[Pair]) -> Sums:
    """Sums that lead from A and B to all the points. None is shorter if one detour is enough."""
    wanted = set(map(canonical, points))
    while True:
        sums = _reachable(wanted)
        missing = sorted(wanted - {*sums, *_INPUTS})
        if not missing:
            return sums
        known = _signed([*sums, *_INPUTS])
        detours = {canonical((x + u, y + v)) for x, y in known for u, v in known} - known - {(0, 0)}
        x, y = missing[0]
        _, _, best = min(
            (-len(_reachable(wanted | {(u, v)})), abs(x - u) + abs(y - v), (u, v))
            for u, v in detours
        )
        wanted.add(best)


def joint_table(points: Sequence[Pair]) -> TableTape:
    """The tape whose entry i is point i. The first two are A and B."""
    plan = TablePlan(2)
    refs = {(1, 0): 1, (0, 1): 2}

    def ref(point: Pair) -> int:
        return refs[point] if point in refs else -refs[canonical(point)]

    for point, (left, right) in addition_chain(points).items():
        refs[point] = plan.add(ref(left), ref(right))
    return plan.finish([ref(point) for point in points])[0]


def _reachable(wanted: Collection[Pair]) -> Sums:
    """Those that need no detour, in layers, so that each layer can share an inversion."""
    sums: Sums = {}
    while True:
        known = _signed([*sums, *_INPUTS])
        layer = {
            (x, y): ((u, v), (x - u, y - v))
            for x, y in sorted(set(wanted) - known)
            for u, v in sorted(known)
            if (x - u, y - v) in known
        }
        if not layer:
            return sums
        sums |= layer


def _signed(points: Iterable[Pair]) -> set[Pair]:
    return {(sign * x, sign * y) for x, y in points for sign in (1, -1)}
