"""The tuned kernels behind `k * P`, as a method."""

from collections.abc import Sequence
from dataclasses import dataclass

from koblitz_lab._curves.group import Curve, Point, Scalar
from koblitz_lab._methods.batches import multiply_by_table
from koblitz_lab._methods.blocks import Work
from koblitz_lab._methods.families.combs import TwoTableComb
from koblitz_lab._methods.interface import Method, Plan, Points, Scalars, Timers
from koblitz_lab._methods.point_array import PointArray
from koblitz_lab._methods.registry import plan_for
from koblitz_lab._methods.sums import FixedSum, fastest_sum_of
from koblitz_lab._native.backends import on_each_backend
from koblitz_lab._native.fastest import RadixTable
from koblitz_lab._native.timing import product_timer
from koblitz_lab._recoding.recoder import Setting, Windowed


@dataclass(frozen=True)
class Fastest(Method):
    """What `k * P` runs. Its precomputed table has a point for each digit in signed radix 2^w, in
    every place; failing that, it is `comb-2`'s.
    """

    name = "fastest"
    w = 8

    def plan(self, curve: Curve, settings: Sequence[Setting]) -> Plan:
        return _Kernels(self)

    def table_label(self, point: Point) -> str:
        return f"signed radix 2^{self.w}" if self._serves(point) else f"comb-2 (w={self.w})"

    def _serves(self, point: Point) -> bool:
        try:
            is_large = point.curve.order.bit_length() > self.w
        except ValueError:  # there is no G
            return False
        return is_large and not point.is_infinity and point.surely_in_subgroup()


@dataclass(frozen=True)
class SignedRadix(Windowed, Fastest):
    """The same, with that width as an option."""

    name = "signed radix"

    w: int = Fastest.w


def fastest_sum(k: Scalar, P: Point, l: Scalar, Q: Point) -> Point:
    """kP + lQ, wherever the base class of points has no short cut."""
    if type(k) is not int or type(l) is not int:
        return P * k + Q * l
    (k, P), (l, Q) = P.fitted(k), Q.fitted(l)
    if Q.has_generator_table():
        k, P, l, Q = l, Q, k, P
    curve, fastest, table = P.curve, P.curve.kernels(), None
    if P.has_generator_table():
        table, k = fastest.generator_table, k % curve.order
    products = fastest.products_for([P, Q])
    total = products.multiply_add(table, P.raw, fastest.scalar(k), Q.raw, fastest.scalar(l))
    fastest.open_short_cut(curve.routes)
    return curve.wrap(total, P._is_inside and Q._is_inside)


class _Kernels(Plan):
    remark = (
        "The counts are those of the counting build. On this machine the tuned kernels may take"
        " other widths and do several operations at once, so compare them by time."
    )

    def __init__(self, method: Fastest) -> None:
        super().__init__(method.name)
        self._method = method

    def multiply(self, scalars: Scalars, points: Points) -> Point:
        if len(points) > 2:
            return fastest_sum_of(Work(scalars, points))
        (k, *l), (p, *q) = scalars, points
        return fastest_sum(k, p, l[0], q[0]) if q else p * k

    def keeping(self, points: Points) -> Plan:
        if len(points) > 1:
            kept = FixedSum(self.name, points)
            kept.remark = self.remark
            return kept
        if self._method._serves(points[0]):
            return _FromRadixTable(self.name, points[0], self._method.w)
        return plan_for(TwoTableComb(self._method.w), points).keeping(points)

    def timers(self, trials: Sequence[Scalars], points: Points) -> Timers:
        kernels = points[0].curve.kernels()
        if any(k >> 8 * kernels.scalar_bytes for ks in trials for k in ks):
            return super().timers(trials, points)
        scalars = b"".join(kernels.scalar(k) for ks in trials for k in ks)
        raws = [point.raw for point in points] * len(trials)
        products = kernels.products_for(points)
        return Timers(product_timer(products, raws, scalars, each=len(points)), "C")


class _FromRadixTable(Plan):
    def __init__(self, name: str, point: Point, width: int) -> None:
        super().__init__(name)
        curve = self._curve = point.curve
        self._order, self._size = curve.order, curve.kernels().scalar_bytes
        self._table = on_each_backend(
            lambda: RadixTable(curve.engine(), point.raw, curve.order, width)
        )
        self._table()
        self.stored_points = (self._order.bit_length() // width + 1) << (width - 1)

    def multiply(self, scalars: Scalars, points: Points) -> Point:
        return self._curve.wrap(self._table().multiply(self._packed(scalars)), is_inside=True)

    def multiply_many(self, ks: Sequence[int], point: Point) -> PointArray:
        return multiply_by_table(Work(ks, point), self._table())

    def timers(self, trials: Sequence[Scalars], points: Points) -> Timers:
        raws, scalars = [points[0].raw] * len(trials), self._packed([k for (k,) in trials])
        products = self._curve.kernels().products
        return Timers(product_timer(products, raws, scalars, table=self._table()), "C")

    def _packed(self, ks: Sequence[int]) -> bytes:
        return b"".join([(k % self._order).to_bytes(self._size, "little") for k in ks])


METHODS = [Fastest]
