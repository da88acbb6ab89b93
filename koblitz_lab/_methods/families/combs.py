"""Fixed-base combs: Lim and Lee's, with one table or two, and the τ-comb of Hanser and Wagner."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from koblitz_lab._checks import integer_in
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point
from koblitz_lab._methods.fixed_base import FixedBaseMethod
from koblitz_lab._methods.method import setting_at
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.schemes import Scheme
from koblitz_lab._native.tapes import TableOp, TableStep, TableTape
from koblitz_lab._plugins import settle
from koblitz_lab.recoding.recoder import Setting, TauAdicRecoder
from koblitz_lab.ztau.digits import MAX_WIDTH, unsigned_byte_window


@dataclass(frozen=True)
class Comb(FixedBaseMethod):
    """The bits of k fill `w` rows of d columns, and a table has a point for each nonzero column.

    d is ⌈t/w⌉ for an order of t bits. Digits beyond the w·d places lengthen the last row.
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

    def scheme(self, point: Point, *, alone: bool) -> Scheme:
        return _scheme(self, point.curve._engine(), point.curve, setting_at([point]))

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
    columns = max(-(-curve._sampling_bound.bit_length() // comb.w), comb.tables)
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
