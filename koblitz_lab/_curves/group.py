"""Curves and their points, each of which makes or needs the other."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, SupportsIndex

from koblitz_lab._algebra.bases import HALVING, Number, scalar_form
from koblitz_lab._algebra.fields.field import Element, Field
from koblitz_lab._algebra.ring import Endomorphism, ZPhi, ZTau
from koblitz_lab._checks import integer, one_of
from koblitz_lab._curves import sec1
from koblitz_lab._curves.kernels.tuning import Kernels
from koblitz_lab._native._point_type import NativePoint
from koblitz_lab._native.counting import is_counting, uncounted
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.points import RawPoint, raw_coordinates, raw_point
from koblitz_lab._native.recoders import Modulus
from koblitz_lab._native.routes import Routes, are_equal, bytes_of, raw_of
from koblitz_lab._native.systems import Coordinates, Runner
from koblitz_lab._native.tapes import Op
from koblitz_lab._sharing import built_once
from koblitz_lab._stored import as_call

Scalar = SupportsIndex | ZTau


class _Unlisted(ABCMeta):
    """Keeps what the two interfaces below declare out of `dir`, and so out of users' way."""

    def __dir__(cls) -> Iterable[str]:
        return _for_users(super().__dir__())


def _for_users(names: Iterable[str]) -> list[str]:
    unlisted = {*vars(PointInterface), *vars(CurveInterface)}
    return [name for name in names if name.startswith("_") or name not in unlisted]


class PointInterface(NativePoint, metaclass=_Unlisted):
    """What the other packages may ask of a point. None of it is for users.

    The base class keeps the coordinates in the core's form, and has `k * P`.
    """

    __slots__ = ("_in_subgroup",)
    _curve: "Curve"
    _in_subgroup: bool | None  # unset until tested, and None if nobody can tell

    def __dir__(self) -> Iterable[str]:
        return _for_users(super().__dir__())

    @property
    def raw(self) -> RawPoint:
        return raw_of(self)

    def surely_in_subgroup(self: Any) -> bool:
        if not (self._is_inside or hasattr(self, "_in_subgroup")):
            self._in_subgroup = self._curve._in_subgroup(self)
            self._is_inside = bool(self._in_subgroup)
        return bool(self._is_inside)

    def known_in_subgroup(self) -> bool:
        """Counts must not depend on how it was made; otherwise the test is not worth its time."""
        return self._is_inside or (is_counting() and self.surely_in_subgroup())

    def is_generator(self) -> bool:
        """Whether it equals a G whose order is known, however it was made."""
        try:
            return self._is_generator or (self._curve.G._is_generator and self == self._curve.G)
        except ValueError:  # there is no G
            return False

    def has_generator_table(self) -> bool:
        """Counts must not depend on how G was made; otherwise the test is not worth its time."""
        return self._is_generator or (is_counting() and self.is_generator())

    def require(self, endomorphism: Endomorphism) -> None:
        """Refuse an endomorphism that is not defined at this point."""
        self._curve.require(endomorphism)
        if endomorphism.is_partial and not self.surely_in_subgroup():
            raise ValueError(
                f"{endomorphism.user} holds in G's subgroup only, and the point lies outside it"
            )

    def fitted(self: Any, k: int) -> tuple[int, "Point"]:
        """The same product, with a scalar that `Kernels.scalar` takes."""
        curve, kernels = self._curve, self._curve.kernels()
        if kernels.period or 0 <= k < 1 << 8 * kernels.scalar_bytes:
            return k, self
        if self._is_generator:
            return k % curve.order, self
        if k < 0:
            return PointInterface.fitted(-self, -k)
        # Horner's rule, on digits as long as the core takes.
        size = kernels.scalar_bytes - 1
        digits = k.to_bytes(size * -(-k.bit_length() // (8 * size)), "little")
        radix, total = kernels.scalar(1 << 8 * size), raw_point(None)
        for start in reversed(range(0, len(digits), size)):
            digit = digits[start : start + size] + b"\0"
            total = kernels.products.multiply_add(None, total, radix, self.raw, digit)
        return 1, curve.wrap(total)


class Point(PointInterface):
    """A point of a curve. Curves make them, as `E.G`, `E.point(x, y)` or `E.from_bytes(…)`.

    >>> E = kl.curve("K-283")
    >>> 5 * E.G - 2 * E.G == 3 * E.G
    True
    >>> (3 * E.G).to_bytes(compressed=True).hex()[:12]
    '03015dccc30a'
    """

    __slots__ = ()
    __array_ufunc__ = None  # so that numpy's integers leave the product to this class

    @property
    def curve(self) -> "Curve":
        return self._curve

    @property
    def is_infinity(self) -> bool:
        """Whether it is the neutral element, which on an Edwards curve is (0, 1)."""
        return not self._is_finite

    @property
    def coordinates(self) -> tuple[Any, ...]:
        """Its affine coordinates, in the curve's own shape."""
        numbers = self._curve._coordinates(self)
        if numbers is None:
            which = "the" if self.is_infinity else "this"
            raise ValueError(f"{which} point at infinity has no coordinates")
        return tuple(map(self._curve.field._element, numbers))

    @property
    def x(self) -> Any:
        return self.coordinates[0]

    @property
    def y(self) -> Any:
        return self.coordinates[1]

    def weierstrass(self) -> "Point":
        """The same point, on `curve.weierstrass`."""
        model: Curve = self._curve.weierstrass
        return model._adopt(self)

    def in_subgroup(self) -> bool:
        """Whether the point lies in G's subgroup. The answer is kept, and never counted.

        On a prime curve it takes the order of G, and all of that number's prime factors.
        """
        if not self.surely_in_subgroup() and self._in_subgroup is None:
            raise ValueError(
                f"G's subgroup is not known on {self._curve.name}: that takes order=, which must"
                " be prime or have factors that can be found"
            )
        return self._is_inside

    def frobenius(self) -> "Point":
        """τP = (x², y²), on a Koblitz curve."""
        self._curve.koblitz("the Frobenius map")
        return self._curve.wrap(self._curve.engine().map(self.raw, Op.FROBENIUS))

    def halve(self) -> "Point":
        """The half within G's subgroup, on a binary curve with the cofactor 2 or 4.

        >>> G = kl.curve("K-233").G
        >>> (6 * G).halve() == 3 * G
        True
        """
        self.require(HALVING)
        return self._curve.wrap(self._curve.engine().map(self.raw, HALVING.op), is_inside=True)

    def to_bytes(self, compressed: bool = False) -> bytes:
        """The SEC 1 encoding of its coordinates. On an Edwards curve it is always RFC 8032's."""
        return self._curve._encoded(self, compressed=compressed)

    def __add__(self, other: "Point") -> "Point":
        if not isinstance(other, Point):
            return NotImplemented
        curve = common_curve([self, other])
        total = curve.engine().add(self.raw, other.raw)
        return curve.wrap(total, self._is_inside and other._is_inside)

    def __radd__(self, other: int) -> "Point":
        """Lets `sum` start from its 0."""
        return self if type(other) is int and other == 0 else NotImplemented

    def __neg__(self) -> "Point":
        return self._curve.wrap(self._curve.engine().negate(self.raw), self._is_inside)

    def __sub__(self, other: "Point") -> "Point":
        return self + -other if isinstance(other, Point) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point):
            return NotImplemented
        return are_equal(self, other)

    def __hash__(self) -> int:
        return hash(raw_coordinates(self.raw) or ())

    def __reduce__(self) -> tuple[Any, ...]:
        return as_call(point_from_bytes, self._curve, self.weierstrass().to_bytes())

    def __repr__(self) -> str:
        if numbers := self._curve._coordinates(self):
            return f"<({', '.join(map(hex, numbers))}) on {self._curve.name}>"
        place = "infinity" if self.is_infinity else "a point at infinity, not the neutral element,"
        return f"<{place} on {self._curve.name}>"

    def _multiply(self, k: Scalar) -> "Point":
        """`k * P`, wherever the base class has no short cut."""
        curve = self._curve
        a, b, generator = scalar_form(k)
        if generator:
            curve.require(generator, f"a scalar in Z[{generator.eigenvalue}]")
            image = curve.wrap(curve.engine().map(self.raw, generator.op))
            return image if (a, b) == (0, 1) else self * a + image * b
        scalar, fastest = integer(a, "the scalar"), curve.kernels()
        if self.has_generator_table():
            product = fastest.generator_table.multiply(fastest.scalar(scalar % curve.order))
        else:
            scalar, point = self.fitted(scalar)
            products = fastest.products_for([self])
            product = products.multiply(point.raw, fastest.scalar(scalar))
        fastest.open_short_cut(curve.routes)
        return curve.wrap(product, self._is_inside)


class CurveInterface(metaclass=_Unlisted):
    """What the other packages may ask of a curve. None of it is for users."""

    _systems: Sequence[str]  # of coordinates, the default first

    if TYPE_CHECKING:

        @property
        def name(self) -> str: ...
        @property
        def order(self) -> int: ...

    def __dir__(self) -> Iterable[str]:
        return _for_users(super().__dir__())

    @property
    @abstractmethod
    def sampling_bound(self) -> int:
        """Random scalars lie below this: the order of G, or a stand-in where there is no G."""

    @abstractmethod
    def known_period(self, *, in_subgroup: bool) -> int | None:
        """The order of the subgroup, or for any point the number of points, if it is known."""

    @abstractmethod
    def acts_as_zero(self, scalar: Number, *, in_subgroup: bool) -> bool:
        """Whether the scalar takes every point, or every point of the subgroup, to infinity."""

    @abstractmethod
    def kernels(self) -> Kernels:
        """The curve on the back end in use."""

    @property
    @abstractmethod
    def values(self) -> Any:
        """Its `CurveValues`, for formulas. This loads FLINT."""

    @abstractmethod
    def ladder(self) -> Runner:
        """The formulas of its default ladder."""

    def engine(self) -> Engine:
        return self.kernels().engine

    def system(self, coordinates: Coordinates | None) -> Coordinates:
        """A system of coordinates that the curve has; for None, its default."""
        if isinstance(coordinates, Runner):
            return coordinates
        name = self._systems[0] if coordinates is None else coordinates
        return one_of(name, f"system of coordinates for {self.name}", self._systems)

    def koblitz(self, user: str = "reduction in Z[τ]") -> Any:
        """The curve, for something that needs its Frobenius map."""
        raise ValueError(f"{user} needs a Koblitz curve, and {self.name} is not one")

    def annihilator(self, *, in_subgroup: bool) -> ZTau:
        """The element of Z[τ] that acts as zero on the subgroup, or on every point."""
        return self.koblitz().annihilator(in_subgroup=in_subgroup)  # type: ignore[no-any-return]

    def modulus(self, *, in_subgroup: bool) -> Modulus:
        """That element, as the core reduces by it."""
        return self.koblitz().modulus(in_subgroup=in_subgroup)  # type: ignore[no-any-return]

    def require(self, endomorphism: Endomorphism, user: str | None = None) -> None:
        """Refuse an endomorphism that this curve does not offer."""
        raise ValueError(
            f"{user or endomorphism.user} needs {endomorphism.home}, and {self.name} is not one"
        )

    def wrap(self, raw: RawPoint, is_inside: bool = False) -> Point:
        """A point that is known to be on the curve, and perhaps to lie in G's subgroup."""
        point = Point._make(self, self.routes, bytes_of(raw))
        point._is_inside = is_inside
        return point

    @built_once
    def routes(self) -> Routes:
        return {}

    @built_once
    def cached(self) -> Callable[..., Any]:
        """Calls `make(curve, ...)`. The latest few results are kept, and go when the curve does."""
        return lru_cache(128, typed=True)(lambda make, /, *a, **named: make(self, *a, **named))


class Curve(CurveInterface):
    """An elliptic curve. `kl.curve` gives a standard one, and `kl.koblitz_curve`,
    `kl.binary_curve`, `kl.prime_curve`, `kl.shaped_curve` and `kl.load_curve` make others.
    """

    field: Field

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def order(self) -> int:
        """The order of G."""

    @property
    @abstractmethod
    def cofactor(self) -> int: ...

    @property
    @abstractmethod
    def G(self) -> Point:
        """The generator of the subgroup of prime order."""

    @property
    @abstractmethod
    def shape(self) -> str:
        """Such as "weierstrass" or "twisted-edwards"."""

    @property
    @abstractmethod
    def parameters(self) -> Mapping[str, Any]:
        """Those of its shape's equation, by name."""

    @property
    @abstractmethod
    def weierstrass(self) -> Any:
        """The curve y² = x³ + ax + b or y² + xy = x³ + ax² + b that has the same group."""

    def from_weierstrass(self, point: Point) -> Point:
        """The same point as one of `weierstrass`, on this curve."""
        common_curve([self.weierstrass.infinity, point])
        return self._adopt(point)

    @built_once
    def infinity(self) -> Point:
        """The neutral element."""
        return self.wrap(raw_point(None))

    @property
    def endomorphism(self) -> ZPhi:
        """GLV's φ, on a prime curve with j = 0 or 1728. `phi(P)` is `phi.eigenvalue * P`."""
        raise ValueError(f"GLV's endomorphism needs a prime curve, and {self.name} is not one")

    @abstractmethod
    def point(self, x: SupportsIndex | Element, y: SupportsIndex | Element) -> Point:
        """The point (x, y), checked to be in range and on the curve."""

    @abstractmethod
    def lift_x(self, x: SupportsIndex | Element) -> list[Point]:
        """The points with this x, by increasing y."""

    def from_bytes(self, encoding: bytes) -> Point:
        """The point with this SEC 1 encoding: compressed, uncompressed, hybrid or infinity's."""
        size = self.field.byte_length, len(self._coordinate_names)
        prefix, numbers = sec1.decode(encoding, *size, self.name)
        if not numbers:
            return self.infinity
        x = numbers[0]
        candidates = [self.point(*numbers)] if numbers[1:] else self.lift_x(x)
        if not candidates:
            raise ValueError(f"no point on the curve {self.name} has x = {x:#x}")
        with uncounted():
            for point in candidates:
                if prefix == 4 or self._compression_bit(point) == prefix % 2:
                    return point
        raise ValueError(f"the prefix {prefix:02x} gives the wrong compression bit for x = {x:#x}")

    @abstractmethod
    def points(self) -> list[Point]:
        """Every point of a small curve, infinity first."""

    @abstractmethod
    def random_point(self, seed: int | None = None) -> Point:
        """A finite point of G's subgroup. The same seed gives the same point."""

    def __str__(self) -> str:
        return self.name

    @property
    def _coordinate_names(self) -> tuple[str, ...]:
        return "x", "y"

    @abstractmethod
    def _coordinates(self, point: Point) -> tuple[int, ...] | None: ...

    @abstractmethod
    def _compression_bit(self, point: Point) -> int: ...

    @abstractmethod
    def _in_subgroup(self, point: Point) -> bool | None: ...

    def _encoded(self, point: Point, *, compressed: bool) -> bytes:
        if point.is_infinity and not self._coordinates(point):
            return sec1.INFINITY
        with uncounted():
            bit = self._compression_bit(point) if compressed else None
        return sec1.encode(list(map(int, point.coordinates)), self.field.byte_length, bit)

    def _adopt(self, point: Point) -> Point:
        """A point of a curve with the same model, and what is known of it."""
        if point._curve is self:
            return point
        own = self.wrap(point.raw, point._is_inside)
        own._is_generator = point._is_generator
        if hasattr(point, "_in_subgroup"):
            own._in_subgroup = point._in_subgroup
        return own


def point_from_bytes(curve: Curve, encoding: bytes) -> Point:
    """The encoding is that of the point on the model."""
    return curve._adopt(curve.weierstrass.from_bytes(encoding))


def common_curve(points: Sequence[object]) -> Curve:
    """The one curve of the given points."""
    first: Any = points[0]
    for point in points:
        if not isinstance(point, Point):
            raise TypeError(f"expected a point of a curve, got {type(point).__name__}")
        if point._curve is not first._curve and point._curve != first._curve:
            raise ValueError(
                f"the points are on different curves: {first._curve.name} and {point._curve.name}"
            )
    curve: Curve = first._curve
    return curve
