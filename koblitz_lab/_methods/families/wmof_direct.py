"""The wMOF on direct doublings, by Darweesh and Saleh."""

from dataclasses import dataclass

from koblitz_lab._checks import integer, one_of
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point, wrap
from koblitz_lab._curves.prime import PrimeCurve
from koblitz_lab._methods.method import Method, RecoderMethod
from koblitz_lab._native.direct import multiply_direct
from koblitz_lab._native.schemes import Product
from koblitz_lab._plugins import settle
from koblitz_lab.recoding.families.binary import WindowMof
from koblitz_lab.recoding.terms import Number


@dataclass(frozen=True)
class WindowMofDirect(Method):
    """Algorithm 3.2: affine points, and one direct 2^n2 (2^n1 R + γP) for each window.

    The zeros between windows are plain affine doublings, as in the paper.
    """

    name = "wmof-direct"

    w: int = 4
    coordinates: str | None = None

    def __post_init__(self) -> None:
        settle(self, w=WindowMof(self.w).w)
        if self.coordinates is not None:
            one_of(self.coordinates, "system of coordinates for wmof-direct", ["affine"])

    def check(self, curve: Curve, scalars: int) -> None:
        if not isinstance(curve, PrimeCurve):
            raise ValueError(f"wmof-direct needs a prime curve, and {curve.name} is not one")

    def multiply(self, k: Number, point: Point) -> Point:
        product = self.product(integer(k, "wmof-direct's scalar"), point)
        return wrap(point.curve, multiply_direct(product))

    def product(self, k: int, point: Point) -> Product:
        """The work as the core takes it."""
        products = RecoderMethod(WindowMof(self.w), "affine").products([k], [point])
        assert products
        return products[0]


METHODS = [WindowMofDirect]
