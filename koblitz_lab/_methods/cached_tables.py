"""The tables of G that fixed-base methods keep."""

from functools import lru_cache

from koblitz_lab._curves.point import Point
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.library import CData
from koblitz_lab._native.schemes import Scheme


def generator_table(scheme: Scheme, point: Point) -> CData | None:
    """The scheme's table if the point is G, and otherwise None."""
    return _table(scheme, point) if point._is_generator else None


@lru_cache(maxsize=32)
def _table(scheme: Scheme, point: Point) -> CData:
    with uncounted():
        return scheme.table(point._raw)
