"""What all curves share: making points, and reaching the core."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import SupportsIndex

from koblitz_lab._checks import integer, one_of
from koblitz_lab._curves import sec1
from koblitz_lab._curves.fastest import Fastest
from koblitz_lab._curves.point import Point, wrap
from koblitz_lab._native.backends import current_backend
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.points import RawPoint, raw_coordinates, raw_point
from koblitz_lab.fields.field import Element, Field
from koblitz_lab.ztau.ring import ZTau

_MOST_POINTS_LISTED = 2**20


class Curve(ABC):
    """An elliptic curve. `kl.curve`, `kl.koblitz_curve` and `kl.prime_curve` make one."""

    _coordinate_systems: Sequence[str]  # the default first

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def field(self) -> Field: ...

    @property
    @abstractmethod
    def order(self) -> int:
        """The order of G."""

    @property
    @abstractmethod
    def cofactor(self) -> int: ...

    @cached_property
    def G(self) -> Point:
        """The generator of the subgroup of prime order."""
        generator = wrap(self, raw_point(self._generator()))
        generator._is_generator = generator._in_subgroup = True
        return generator

    @cached_property
    def infinity(self) -> Point:
        return wrap(self, raw_point(None))

    def point(self, x: SupportsIndex | Element, y: SupportsIndex | Element) -> Point:
        """The point (x, y), checked to be in range and on the curve."""
        coordinates = self.field._encoding(x, "x"), self.field._encoding(y, "y")
        raw = raw_point(coordinates)
        if not self._engine().contains(raw):
            place = ", ".join(map(hex, coordinates))
            raise ValueError(f"({place}) is not on the curve {self.name}")
        return self._recognise(raw)

    def lift_x(self, x: SupportsIndex | Element) -> list[Point]:
        """The points with this x, by increasing y: two, none, or one of order 2."""
        abscissa = self.field._encoding(x, "x")
        with uncounted():
            ordinates = sorted({int(y) for y in self._ordinates(self.field(abscissa))})
        return [self._recognise(raw_point((abscissa, y))) for y in ordinates]

    def from_bytes(self, encoding: bytes) -> Point:
        """The point with this SEC 1 encoding: compressed, uncompressed, hybrid or infinity's."""
        return sec1.decode(self, encoding)

    def points(self) -> list[Point]:
        """Every point of a small curve, infinity first."""
        if self.field.order > _MOST_POINTS_LISTED:
            raise ValueError(
                f"{self.name} has too many points to list; the limit is a field of 2^20 elements"
            )
        return [self.infinity, *(p for x in range(self.field.order) for p in self.lift_x(x))]

    def random_point(self, seed: int | None = None) -> Point:
        """A finite point of G's subgroup. The same seed gives the same point."""
        random = Random(None if seed is None else f"point {integer(seed, 'the seed'):x}")
        with uncounted():
            while True:
                if lifts := self.lift_x(random.randrange(self.field.order)):
                    point = self._into_subgroup(random.choice(lifts))
                    if not point.is_infinity:
                        return point

    def __str__(self) -> str:
        return self.name

    @abstractmethod
    def _generator(self) -> tuple[int, int]: ...

    @property
    @abstractmethod
    def _standard_generator(self) -> tuple[int, int] | None:
        """G, if a standard gives it, so that it costs nothing to know."""

    @property
    @abstractmethod
    def _sampling_bound(self) -> int:
        """Random scalars lie below this: the order of G, or a stand-in where there is no G."""

    @abstractmethod
    def _ordinates(self, x: Element) -> Sequence[Element]: ...

    @abstractmethod
    def _compression_bit(self, x: Element, y: Element) -> int: ...

    @abstractmethod
    def _into_subgroup(self, point: Point) -> Point: ...

    @abstractmethod
    def _in_subgroup(self, point: Point) -> bool: ...

    @abstractmethod
    def _acts_as_zero(self, scalar: int | ZTau, *, in_subgroup: bool) -> bool:
        """Whether the scalar takes every point, or every point of the subgroup, to infinity."""

    @abstractmethod
    def _open(self, backend: str) -> Fastest: ...

    def _fitted(self, k: int, point: Point) -> tuple[int, Point]:
        """The same product, with a scalar that `Fastest.scalar` takes."""
        return k, point

    def _frobenius_mu(self, need: str) -> int:
        """μ, for something that needs the Frobenius map."""
        raise ValueError(f"{need} needs a Koblitz curve, and {self.name} is not one")

    def _coordinates(self, name: str | None) -> str:
        if name is None:
            return self._coordinate_systems[0]
        return one_of(name, f"system of coordinates for {self.name}", self._coordinate_systems)

    def _recognise(self, raw: RawPoint) -> Point:
        """A point from outside. G comes back as itself, with its table."""
        is_standard = self._standard_generator and raw_coordinates(raw) == self._standard_generator
        return self.G if is_standard else wrap(self, raw)

    @cached_property
    def _opened(self) -> dict[str, Fastest]:
        return {}

    def _on(self, backend: str) -> Fastest:
        return self._opened.get(backend) or self._opened.setdefault(backend, self._open(backend))

    def _fastest(self) -> Fastest:
        return self._on(current_backend())

    def _engine(self) -> Engine:
        return self._fastest().engine
