"""Fixed-base combs: Lim and Lee's, with one table or two, and the τ-comb of Hanser and Wagner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from koblitz_lab._checks import integer, integer_in
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point, wrap
from koblitz_lab._methods.cached_tables import generator_table
from koblitz_lab._methods.method import Method, setting_at
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.schemes import Product, Scheme, sum_products
from koblitz_lab._native.tapes import TableOp, TableStep, TableTape
from koblitz_lab._plugins import settle
from koblitz_lab.recoding.recoder import Setting, TauAdicRecoder
from koblitz_lab.recoding.terms import Number
from koblitz_lab.ztau.digits import MAX_WIDTH, unsigned_byte_window


@dataclass(frozen=True)
class Comb(Method):
    """The bits of k fill `w` rows of d columns, and a table has a point for each nonzero column.

    d is ⌈t/w⌉ for an order of t bits. Digits beyond the w·d places lengthen the last row. G has a
    cached table; any other point gets one for each product, unless it comes from `precompute`.
    """

    name = "comb"
    tables: ClassVar[int] = 1

    w: int = 6
    coordinates: str | None = None

    def __post_init__(self) -> None:
        width = integer_in(self.w, "the width w, whose table has 2^w points,", 1, MAX_WIDTH)
        settle(self, w=width)

    def check(self, curve: Curve, scalars: int) -> None:
        curve._coordinates(self.coordinates)

    def multiply(self, k: Number, point: Point) -> Point:
        return wrap(point.curve, sum_products(self.products([k], [point])))

    def multiply_add(self, k: Number, p: Point, l: Number, q: Point) -> Point:
        return wrap(p.curve, sum_products(self.products([k, l], [p, q])))

    def products(self, scalars: Sequence[Number], points: Sequence[Point]) -> list[Product]:
        """The work as the core takes it."""
        products = []
        for k, point in zip(scalars, points, strict=True):
            scheme = _scheme(self, point.curve._engine(), point.curve, setting_at([point]))
            scalar = integer(k, f"{self.name}'s scalar")
            products.append(Product(scheme, scalar, point._raw, generator_table(scheme, point)))
        return products

    def columns(self, curve: Curve) -> int:
        return max(-(-curve._sampling_bound.bit_length() // self.w), self.tables)

    def recoder(self, setting: Setting, shape: tuple[int, int, int]) -> NativeRecoder:
        return NativeRecoder("comb", options=shape)

    def times_base(self, target: int, source: int) -> list[TableStep]:
        """Steps that put the base's multiple of one entry into another, both by reference."""
        return [TableStep(TableOp.SUM, target - 1, source, source), _SHARE_INVERSION]


@dataclass(frozen=True)
class TwoTableComb(Comb):
    """A second table serves the upper half of the columns, which halves the doublings."""

    name = "comb-2"
    tables = 2


@dataclass(frozen=True)
class TauComb(Comb):
    """The comb on the unsigned τ-adic digits of k, with Frobenius maps for doublings."""

    name = "tau-comb"

    def check(self, curve: Curve, scalars: int) -> None:
        curve._frobenius_mu("tau-comb, being τ-adic,")
        super().check(curve, scalars)

    def recoder(self, setting: Setting, shape: tuple[int, int, int]) -> NativeRecoder:
        modulus = TauAdicRecoder.modulus(setting)
        return NativeRecoder("tau_comb", unsigned_byte_window(setting.mu), modulus, shape)

    def times_base(self, target: int, source: int) -> list[TableStep]:
        return [TableStep(TableOp.FROBENIUS, target - 1, source)]


_SHARE_INVERSION = TableStep(TableOp.SHARE_INVERSION)


@lru_cache(maxsize=128)
def _scheme(comb: Comb, engine: Engine, curve: Curve, setting: Setting) -> Scheme:
    columns = comb.columns(curve)
    per_table = -(-columns // comb.tables)
    return Scheme(
        engine,
        comb.recoder(setting, (comb.w, columns, per_table)),
        _table_tape(comb, columns, per_table),
        coordinates=curve._coordinates(comb.coordinates),
    )


def _table_tape(comb: Comb, columns: int, per_table: int) -> TableTape:
    """Column u of table j has the reference j (2^w − 1) + u. No entry is scratch."""
    size = 2**comb.w - 1
    steps: list[TableStep] = []
    source, reached = 1, 0
    for row in range(comb.w):
        for table in range(comb.tables):
            start, exponent = table * size, row * columns + table * per_table
            alone = start + 2**row
            for _ in range(exponent - reached):
                steps += comb.times_base(alone, source)
                source = alone
            reached = exponent
            steps += [
                TableStep(TableOp.SUM, alone + lower - 1, alone, start + lower)
                for lower in range(1, 2**row)
            ]
            steps.append(_SHARE_INVERSION)
    return TableTape(steps, entries=comb.tables * size, digits=comb.tables * size)


METHODS = [Comb, TwoTableComb, TauComb]
