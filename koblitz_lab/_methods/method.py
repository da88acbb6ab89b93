"""What a named method is, and a recoder as one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point, wrap
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.schemes import Product, Scheme, joint_product, sum_products
from koblitz_lab.recoding.joint_table import joint_table
from koblitz_lab.recoding.recoder import Recoder, Setting
from koblitz_lab.recoding.registry import setting_for
from koblitz_lab.recoding.terms import Number
from koblitz_lab.ztau.plans import digit_table


class Method(ABC):
    """A method with its options set: a frozen dataclass whose fields are those options."""

    name: ClassVar[str]

    def check(self, curve: Curve, scalars: int) -> None:  # noqa: B027
        """Refuse a curve, or a number of scalars, that this method cannot serve."""

    @abstractmethod
    def multiply(self, k: Number, point: Point) -> Point: ...

    def multiply_add(self, k: Number, p: Point, l: Number, q: Point) -> Point:
        return self.multiply(k, p) + self.multiply(l, q)


@dataclass(frozen=True)
class RecoderMethod(Method):
    """Recode, build the table of the digits' multiples, and add up the terms by Horner's rule.

    With a recoder that the core has, all of that runs there, and two products share their
    doublings or Frobenius maps.
    """

    recoder: Recoder
    coordinates: str | None = None

    def check(self, curve: Curve, scalars: int) -> None:
        curve._coordinates(self.coordinates)
        if scalars == 1 and 1 not in self.recoder.scalars:
            raise ValueError(
                f"{self.recoder.name} is a joint method, for kP + lQ: use it with multiply_add"
            )
        self.recoder.check(setting_for(curve), min(scalars, max(self.recoder.scalars)))

    def multiply(self, k: Number, point: Point) -> Point:
        if products := self.products([k], [point]):
            return wrap(point.curve, sum_products(products))
        expansion = self.recoder.recode(k, setting_at([point]))
        return expansion.apply(point, coordinates=self.coordinates)

    def multiply_add(self, k: Number, p: Point, l: Number, q: Point) -> Point:
        if products := self.products([k, l], [p, q]):
            return wrap(p.curve, sum_products(products))
        if 2 not in self.recoder.scalars:
            return super().multiply_add(k, p, l, q)
        expansion = self.recoder.recode((k, l), setting_at([p, q]))
        return expansion.apply(p, q, coordinates=self.coordinates)

    def products(self, scalars: Sequence[Number], points: Sequence[Point]) -> list[Product] | None:
        """The work as the core takes it, if the core can do all of it."""
        integers = [k for k in scalars if isinstance(k, int)]
        if len(integers) < len(scalars):
            return None
        recoders = self.recoder.apart() if len(scalars) == 2 else [self.recoder] * len(scalars)
        if not recoders:
            return self._joint_product(integers, points)
        products = []
        for recoder, k, point in zip(recoders, integers, points, strict=True):
            if not (scheme := self._scheme(recoder, [point])):
                return None
            products.append(Product(scheme, k, point._raw))
        return products

    def _joint_product(
        self, scalars: Sequence[int], points: Sequence[Point]
    ) -> list[Product] | None:
        if not (scheme := self._scheme(self.recoder, points)):
            return None
        (k, l), (p, q) = scalars, points
        if self.recoder.signs_go_to_points:
            p, q = -p if k < 0 else p, -q if l < 0 else q
        return [joint_product(scheme, k, p._raw, l, q._raw)]

    def _scheme(self, recoder: Recoder, points: Sequence[Point]) -> Scheme | None:
        setting = setting_at(points)
        if not recoder.native(setting):
            return None
        return scheme_for(points[0].curve._engine(), recoder, setting, self.coordinates)


def setting_at(points: Sequence[Point]) -> Setting:
    in_subgroup = all(point.in_subgroup() for point in points)
    return setting_for(points[0].curve)._replace(in_subgroup=in_subgroup)


@lru_cache(maxsize=256, typed=True)
def scheme_for(
    engine: Engine,
    recoder: Recoder,
    setting: Setting,
    coordinates: str | None,
    rows: int = 1,
    row_length: int = 0,
) -> Scheme:
    """The scheme of a recoder that the core has."""
    native = recoder.native(setting)
    assert native
    assert setting.curve
    return Scheme(
        engine,
        native.recoder,
        joint_table(native.digits)
        if native.recoder.passes
        else digit_table(native.digits, least_shift=2),
        coordinates=setting.curve._coordinates(coordinates),
        rows=rows,
        row_length=row_length,
    )
