"""Coordinate systems, each defined by how it writes the affine point (x, y) with a given Z."""

from collections.abc import Callable
from dataclasses import dataclass

from .program import Element


@dataclass(frozen=True)
class Coordinates:
    letters: str
    encode: Callable[[Element, Element, Element, Element], tuple[Element, ...]]  # of x, y, z, a
    field: str | None  # "binary" or "prime"; None serves both
    affine_letters: str = "XY"  # of the first two coordinates when Z = 1

    @property
    def is_affine(self) -> bool:
        return "Z" not in self.letters

    def names(self, index: int) -> tuple[str, ...]:
        return tuple(f"{letter}{index}" for letter in self.letters)

    def with_unit_z(self) -> "Coordinates":
        """The form of a mixed addition's second point: Z = 1, so two coordinates say it all."""
        return Coordinates(
            self.affine_letters, lambda x, y, z, a: self.encode(x, y, z**0, a)[:2], self.field
        )


AFFINE = Coordinates("XY", lambda x, y, z, a: (x, y), field=None)

SYSTEMS = {
    "affine": AFFINE,
    "lopez-dahab": Coordinates("XYZ", lambda x, y, z, a: (x * z, y * z**2, z), "binary"),
    "lambda": Coordinates(
        "XLZ", lambda x, y, z, a: (x * z, (x + y * x**-1) * z, z), "binary", affine_letters="XL"
    ),
    "xs": Coordinates(
        "XSZT",
        lambda x, y, z, a: (x * z, (y + x**2 + a * x) * z**2, z, x * z**2),
        "binary",
        affine_letters="XS",
    ),
    "projective": Coordinates("XYZ", lambda x, y, z, a: (x * z, y * z, z), "prime"),
    "jacobian": Coordinates("XYZ", lambda x, y, z, a: (x * z**2, y * z**3, z), "prime"),
    "direct": Coordinates("ACZU", lambda x, y, z, a: (x * z**2, y * z**3, z, a * z**4), "prime"),
}
