"""Points of a curve."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from koblitz_lab._checks import integer
from koblitz_lab._curves import sec1
from koblitz_lab._native.backends import overriding_backend
from koblitz_lab._native.points import RawPoint, raw_coordinates
from koblitz_lab.ztau.ring import ZTau, in_ring

if TYPE_CHECKING:
    from koblitz_lab._curves.curve import Curve

Scalar = SupportsIndex | ZTau

_new = object.__new__
_to_bytes = int.to_bytes


class Point:
    """A point of a curve. Curves make them, as `E.G`, `E.point(x, y)` or `E.from_bytes(…)`.

    >>> E = kl.curve("K-283")
    >>> 5 * E.G - 2 * E.G == 3 * E.G
    True
    >>> (3 * E.G).to_bytes(compressed=True).hex()[:12]
    '03015dccc30a'
    """

    # Coordinates stay in the core's form until asked for: that keeps `k * P` cheap.
    __slots__ = ("_curve", "_in_subgroup", "_is_generator", "_raw")
    _curve: "Curve"
    _raw: RawPoint
    _is_generator: bool
    _in_subgroup: bool  # unset until known

    __array_ufunc__ = None  # so that numpy's integers leave the product to this class

    def __init__(self, *arguments: object) -> None:
        raise TypeError("a curve makes its points: use E.point(x, y) or E.from_bytes(encoding)")

    @property
    def curve(self) -> "Curve":
        return self._curve

    @property
    def is_infinity(self) -> bool:
        return not self._raw.finite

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

    def __mul__(self, k: Scalar) -> "Point":
        # Every call in here would show in the benchmark, so `wrap` and `_fastest` are written out.
        curve = self._curve
        fastest = curve._fastest() if overriding_backend() else curve._usual
        if type(k) is not int:
            return self._times_other(k)
        product = _new(Point)
        product._curve = curve
        product._is_generator = False
        if self._is_generator:
            scalar = _to_bytes(k % curve.order, fastest.scalar_bytes, "little")
            product._raw = fastest.generator_table.multiply(scalar)
            return product
        try:
            scalar = _to_bytes(k, fastest.scalar_bytes, "little")
        except OverflowError:
            scalar = fastest.scalar(k)
        product._raw = fastest.products.multiply(self._raw, scalar)
        return product

    __rmul__ = __mul__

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

    def _times_other(self, k: Scalar) -> "Point":
        if not isinstance(k, ZTau):
            return self * integer(k, "the scalar")
        z = in_ring(k, self._curve._frobenius_mu("a scalar in Z[τ]"))
        return self * z.a + self.frobenius() * z.b


def wrap(curve: "Curve", raw: RawPoint) -> Point:
    """A point that is known to be on the curve."""
    point = _new(Point)
    point._curve = curve
    point._raw = raw
    point._is_generator = False
    return point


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
