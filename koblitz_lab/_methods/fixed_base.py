"""Methods that run wholly in the core, and keep their table of G."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache

from koblitz_lab._checks import integer
from koblitz_lab._curves.point import Point, wrap
from koblitz_lab._methods.method import Method
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.library import CData
from koblitz_lab._native.schemes import Product, Scheme, sum_products
from koblitz_lab.recoding.terms import Number


class FixedBaseMethod(Method):
    """G has a cached table, which is not counted. Any other point gets one for each product."""

    @abstractmethod
    def scheme(self, point: Point, *, alone: bool) -> Scheme:
        """For the point's product, alone or in a sum of two."""

    def multiply(self, k: Number, point: Point) -> Point:
        return wrap(point.curve, sum_products(self.products([k], [point])))

    def multiply_add(self, k: Number, p: Point, l: Number, q: Point) -> Point:
        return wrap(p.curve, sum_products(self.products([k, l], [p, q])))

    def products(self, scalars: Sequence[Number], points: Sequence[Point]) -> list[Product]:
        """The work as the core takes it."""
        products = []
        for k, point in zip(scalars, points, strict=True):
            scalar = integer(k, f"{self.name}'s scalar")
            scheme = self.scheme(point, alone=len(points) == 1)
            table = _cached_table(scheme, point) if point._is_generator else None
            products.append(Product(scheme, scalar, point._raw, table))
        return products


@lru_cache(maxsize=32)
def _cached_table(scheme: Scheme, point: Point) -> CData:
    with uncounted():
        return scheme.table(point._raw)
