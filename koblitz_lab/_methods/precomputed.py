"""`precompute`: a table for one point or for many, built once for many products."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

from koblitz_lab._algebra.bases import form
from koblitz_lab._checks import integer_in
from koblitz_lab._curves.group import Point, Scalar, common_curve
from koblitz_lab._methods.batches import checked_threads
from koblitz_lab._methods.blocks import checked_points, integers
from koblitz_lab._methods.families.fastest import SignedRadix
from koblitz_lab._methods.interface import Method, Plan
from koblitz_lab._methods.point_array import PointArray
from koblitz_lab._methods.registry import (
    MethodLike,
    label_of,
    plan_for,
    planner_for,
    refuse_options,
    single_planner,
)
from koblitz_lab._methods.sums import TABLE_BYTES, FixedSum, too_large
from koblitz_lab._recoding.registry import MAX_SCALAR_BITS, checked_scalar
from koblitz_lab._sharing import built_once
from koblitz_lab._stored import stored


@stored
class _Table:
    """It is pickled without its plan, which is built again when it is needed."""

    _plan: Plan

    @property
    def points(self) -> int:
        """The number of points that are stored."""
        return self._plan.stored_points or 0

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_plan"}


@dataclass(frozen=True, repr=False)
class PointTable(_Table):
    """Multiples of `point`. `kl.precompute` makes one, and threads may share it."""

    point: Point
    _label: str = field(compare=False)
    _method: Method

    @property
    def nbytes(self) -> int:
        """The size of their coordinates, each in whole words of 64 bits."""
        return self._plan.table_bytes(self.point.curve)

    def multiply(self, k: Scalar) -> Point:
        """k times the point."""
        if type(k) is not int or k.bit_length() > MAX_SCALAR_BITS:
            k, b, generator = form(checked_scalar(k))
            if generator:
                self.point.curve.require(generator, "a scalar in Z[τ]")
                return self.multiply(k) + self.multiply(b).frobenius()
        return self._plan.multiply((k,), (self.point,))

    def multiply_many(self, ks: Iterable[Any]) -> PointArray:
        """Each integer times the point, as a batch like that of `kl.multiply_many`."""
        return self._plan.multiply_many(integers(ks), self.point)

    def __repr__(self) -> str:
        size = f"{self.points:,} point{'s' * (self.points != 1)}, {self.nbytes:,} bytes"
        return f"<table for {self._label} on {self.point.curve.name}: {size}>"

    @built_once
    def _plan(self) -> Plan:
        return plan_for(self._method, [self.point]).keeping((self.point,))


@dataclass(frozen=True, repr=False)
class SumTable(_Table):
    """A table for sums over fixed points. `kl.precompute` makes one, and threads may share it."""

    _points: Sequence[Point]
    _label: str = field(compare=False)
    _method: Method | None  # or else the fastest
    _most_bytes: int

    @property
    def nbytes(self) -> int:
        """Their size, which is at most the `max_bytes` of `precompute`."""
        return self._plan.table_bytes(self._points[0].curve)

    def multiply(self, ks: Iterable[Any], *, threads: int = 1) -> Point:
        """Σ kᵢPᵢ, for a scalar for each of the points."""
        return self._plan.add_up(ks, self._points, checked_threads(threads))

    def __repr__(self) -> str:
        sums = f"sums of {len(self._points):,} on {self._points[0].curve.name}"
        return f"<table for {self._label}, {sums}: {self.points:,} points, {self.nbytes:,} bytes>"

    @built_once
    def _plan(self) -> Plan:
        if self._method is None:
            return FixedSum(self._label, self._points, self._most_bytes)
        points = tuple(self._points)
        plan = plan_for(self._method, points).settled()
        if (nbytes := plan.table_bytes(points[0].curve)) > self._most_bytes:
            raise too_large(nbytes, self._most_bytes)
        return plan.keeping(points)


@overload
def precompute(P: Point, *, method: MethodLike | None = None, **options: Any) -> PointTable: ...
@overload
def precompute(
    P: Iterable[Point], *, method: MethodLike | None = None, **options: Any
) -> SumTable: ...
def precompute(
    P: Point | Iterable[Point], *, method: MethodLike | None = None, **options: Any
) -> PointTable | SumTable:
    """A table of multiples of P, whose `multiply(k)` gives kP for every integer k.

    `method` and the options are those of `multiply`. Without a method it is the fastest and largest
    kind, which `k * G` uses: a point for every digit in signed radix 2^`w`, in every place. That
    needs a finite point of G's subgroup, and any other point gets `comb-2`.

    A function without `digits=` gets the digits that it writes for a seeded sample of scalars. A
    product that needs another builds a table of its own, which is counted.

    For a sequence of points, `multiply(ks)` gives Σ kᵢPᵢ. That table takes at most `max_bytes=`, by
    default 256 MiB, and without a method it uses as much of them as makes its sums quicker.

    >>> G = kl.curve("K-283").G
    >>> table = kl.precompute(G, method="tau-comb", w=8)
    >>> table
    <table for tau-comb (w=8) on K-283: 255 points, 20,400 bytes>
    >>> table.multiply(12345) == 12345 * G
    True
    >>> kl.precompute([G, 10 * G, 100 * G]).multiply([3, 2, 1]) == 123 * G
    True
    """
    if isinstance(P, Iterable) and not isinstance(P, str | bytes):
        return _for_sums(checked_points(P), method, **options)
    curve = common_curve([P])
    assert isinstance(P, Point)
    if method is None:
        refuse_options({option: value for option, value in options.items() if option != "w"})
        method, options = SignedRadix(**options), {}
    chosen = single_planner(method, options, curve).method
    table = PointTable(P, chosen.table_label(P) or label_of(method, chosen, options), chosen)
    table._plan  # noqa: B018 (built now, so that a refusal comes now)
    return table


def _for_sums(
    points: Sequence[Point],
    method: MethodLike | None,
    /,
    max_bytes: Any = TABLE_BYTES,
    **options: Any,
) -> SumTable:
    most_bytes = integer_in(max_bytes, "max_bytes", 1, 2**48)
    if method is None or method == "fastest":
        refuse_options(options)
        table = SumTable(points, "fastest", None, most_bytes)
    else:
        chosen = planner_for(method, options, points[0].curve, len(points)).method
        table = SumTable(points, label_of(method, chosen, options), chosen, most_bytes)
    table._plan  # noqa: B018
    return table
