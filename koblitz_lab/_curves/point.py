"""Points of a curve."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from koblitz_lab._checks import integer
from koblitz_lab._curves import sec1
from koblitz_lab._native._point_type import NativePoint
from koblitz_lab._native.points import RawPoint, raw_coordinates
from koblitz_lab._native.routes import Routes, bytes_of, leave_route, raw_of
from koblitz_lab.ztau.ring import ZTau, in_ring

if TYPE_CHECKING:
    from koblitz_lab._curves.curve import Curve

Scalar = SupportsIndex | ZTau


class Point(NativePoint):
    """A point of a curve. Curves make them, as `E.G`, `E.point(x, y)` or `E.from_bytes(…)`.

    >>> E = kl.curve("K-283")
    >>> 5 * E.G - 2 * E.G == 3 * E.G
    True
    >>> (3 * E.G).to_bytes(compressed=True).hex()[:12]
    '03015dccc30a'
    """

    # The base class keeps the coordinates in the core's form, and has `k * P`.
    __slots__ = ("_in_subgroup",)
    _curve: "Curve"
    _in_subgroup: bool  # unset until known

    __array_ufunc__ = None  # so that numpy's integers leave the product to this class

    @property
    def curve(self) -> "Curve":
        return self._curve

    @property
    def is_infinity(self) -> bool:
        return not self._is_finite

    @property
    def x(self) -> Any:
        return self._coordinate(0)

    @property
    def y(self) -> Any:
        return self._coordinate(1)

    def in_subgroup(self) -> bool:
        """Whether the point lies in G's subgroup. The answer is kept, and never counted."""
        if not hasattr(self, "_in_subgroup"):
            self._in_subgroup = self._curve._in_subgroup(self)
        return self._in_subgroup

    def frobenius(self) -> "Point":
        """τP = (x², y²), on a Koblitz curve."""
        self._curve._frobenius_mu("the Frobenius map")
        return wrap(self._curve, self._curve._engine().frobenius(self._raw))

    def to_bytes(self, compressed: bool = False) -> bytes:
        """The SEC 1 encoding."""
        return sec1.encode(self, compressed=compressed)

    def __add__(self, other: "Point") -> "Point":
        if not isinstance(other, Point):
            return NotImplemented
        curve = common_curve([self, other])
        return wrap(curve, curve._engine().add(self._raw, other._raw))

    def __radd__(self, other: int) -> "Point":
        """Lets `sum` start from its 0."""
        return self if type(other) is int and other == 0 else NotImplemented

    def __neg__(self) -> "Point":
        return wrap(self._curve, self._curve._engine().negate(self._raw))

    def __sub__(self, other: "Point") -> "Point":
        return self + -other if isinstance(other, Point) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point):
            return NotImplemented
        same_place = raw_coordinates(self._raw) == raw_coordinates(other._raw)
        return same_place and self._curve == other._curve

    def __hash__(self) -> int:
        return hash(raw_coordinates(self._raw) or ())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._curve.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        place = "infinity" if self.is_infinity else f"({self.x:#x}, {self.y:#x})"
        return f"<{place} on {self._curve.name}>"

    def _coordinate(self, index: int) -> Any:
        coordinates = raw_coordinates(self._raw)
        if coordinates is None:
            raise ValueError("the point at infinity has no coordinates")
        return self._curve.field._element(coordinates[index])

    @property
    def _raw(self) -> RawPoint:
        return raw_of(self)

    def _multiply(self, k: Scalar) -> "Point":
        """`k * P`, wherever the base class has no short cut."""
        curve = self._curve
        if isinstance(k, ZTau):
            z = in_ring(k, curve._frobenius_mu("a scalar in Z[τ]"))
            return self * z.a + self.frobenius() * z.b
        scalar, fastest = integer(k, "the scalar"), curve._fastest()
        if self._is_generator:
            product = fastest.generator_table.multiply(fastest.scalar(scalar % curve.order))
        else:
            scalar, point = curve._fitted(scalar, self)
            product = fastest.products.multiply(point._raw, fastest.scalar(scalar))
        open_short_cut(curve)
        return wrap(curve, product)


def wrap(curve: "Curve", raw: RawPoint) -> Point:
    """A point that is known to be on the curve."""
    return Point._make(curve, _routes(curve), bytes_of(raw))


def open_short_cut(curve: "Curve") -> None:
    """Let the base class use whatever the curve has built so far on this back end."""
    fastest = curve._fastest()
    products, table = fastest.built.get("products"), fastest.built.get("table")
    leave_route(
        _routes(curve),
        fastest.engine,
        products,
        table,
        scalar_bytes=fastest.scalar_bytes,
        table_bits=curve.order.bit_length() if table else 0,
    )


def _routes(curve: "Curve") -> Routes:
    routes: Routes = vars(curve).setdefault("_routes", {})
    return routes


def common_curve(points: Sequence[object]) -> "Curve":
    """The one curve of the given points."""
    curves = []
    for point in points:
        if not isinstance(point, Point):
            raise TypeError(f"expected a point of a curve, got {type(point).__name__}")
        curves.append(point._curve)
        if point._curve != curves[0]:
            raise ValueError(
                f"the points are on different curves: {curves[0].name} and {point._curve.name}"
            )
    return curves[0]
