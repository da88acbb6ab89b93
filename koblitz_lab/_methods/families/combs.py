"""Fixed-base combs: Lim and Lee's, Hanser and Wagner's in base τ, and both on a width-w NAF."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from koblitz_lab._algebra.bases import Number
from koblitz_lab._algebra.ring import tau
from koblitz_lab._algebra.tau_digits import (
    MAX_WIDTH,
    native_window,
    unsigned_byte_window,
    window_digits,
)
from koblitz_lab._checks import integer_in, one_of
from koblitz_lab._curves.group import Curve
from koblitz_lab._methods.interface import Method
from koblitz_lab._methods.taped import InCore
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.systems import Coordinates, system_of
from koblitz_lab._plans.combs import CombBlocks, CombColumns
from koblitz_lab._plans.planner import Native, Recipe
from koblitz_lab._plans.table import TABLES
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.recoder import Setting, TauAdicRecoder, checked_width

_MOST_POINTS = 2**16


@dataclass(frozen=True)
class Comb(Method):
    """The bits of k fill `w` rows of d columns, and a table has a point for each nonzero column.

    d is ⌈t/w⌉ for an order of t bits. Digits beyond the w·d places lengthen the last row. G has
    a cached table, which is not counted. Any other point gets one for each product.
    """

    name = "comb"
    takes_formulas = asks_for_generator = True
    tables: ClassVar[int] = 1

    w: int = 6
    coordinates: Coordinates | None = None
    table: str = "shared"

    def __post_init__(self) -> None:
        width = integer_in(self.w, "the width w, whose table has 2^w points,", 1, MAX_WIDTH)
        settle(self, w=width, table=one_of(self.table, "table", TABLES))

    def check(self, curve: Curve, scalars: int) -> None:
        if self.asks_for_subgroup:
            curve.koblitz(f"{self.name}, being τ-adic,")
        system_of(curve.system(self.coordinates)).table_for(self.table)

    def plan(self, curve: Curve, settings: Sequence[Setting]) -> InCore:
        recipe = Recipe(coordinates=self.coordinates, table=self.table)
        natives = [curve.cached(_native, self, setting) for setting in settings]
        return InCore.of(self.name, curve, recipe, natives, settings)

    def native(self, setting: Setting, bits: int) -> Native:
        """For scalars of so many bits."""
        columns = max(-(-bits // self.w), self.tables)
        per_table = -(-columns // self.tables)
        recoder, base = self.recoder(setting, (self.w, columns, per_table))
        starts = range(0, self.tables * per_table, per_table)
        places = tuple(tuple(row * columns + start for start in starts) for row in range(self.w))
        entries = range(1, self.tables * (2**self.w - 1) + 1)
        return Native(recoder, entries, base, CombColumns(base, places))

    def recoder(self, setting: Setting, shape: tuple[int, ...]) -> tuple[NativeRecoder, Number]:
        """In the core, and its base."""
        return NativeRecoder("comb", options=shape), 2


@dataclass(frozen=True)
class TwoTableComb(Comb):
    """A second table serves the upper half of the columns, which halves the doublings."""

    name = "comb-2"
    tables = 2


@dataclass(frozen=True)
class TauComb(Comb):
    """The comb on the unsigned τ-adic digits of k, with Frobenius maps for doublings."""

    name = "tau-comb"
    asks_for_subgroup = True

    def recoder(self, setting: Setting, shape: tuple[int, ...]) -> tuple[NativeRecoder, Number]:
        window, modulus = unsigned_byte_window(setting.mu), TauAdicRecoder.modulus(setting)
        return NativeRecoder("tau_comb", window, modulus, shape), tau(setting.mu)


@dataclass(frozen=True)
class NafComb(Comb):
    """The comb of Mohamed, Hashim and Hutter, on blocks of `w` places of the width-w NAF.

    A block has at most one nonzero digit, so w·2^(w−2) points cover all its values. Each of `v`
    such tables serves one stretch of blocks, and the stretches share their doublings.
    """

    name = "naf-comb"

    w: int = 4
    v: int = field(default=4, kw_only=True)

    def __post_init__(self) -> None:
        width = checked_width(self.w)
        settle(self, w=width, v=integer_in(self.v, "v, the number of tables,", 1, _MOST_POINTS))
        if (points := self.v * width << width - 2) > _MOST_POINTS:
            raise ValueError(
                f"the limit for {self.name} is {_MOST_POINTS:,} points, and w={width} with"
                f" v={self.v} makes {points:,}"
            )
        super().__post_init__()

    def native(self, setting: Setting, bits: int) -> Native:
        blocks = bits // self.w + 1  # a NAF can be one digit longer
        per_table = -(-blocks // self.v)
        tables = -(-blocks // per_table)
        recoder, base = self.recoder(setting, (self.w, tables, per_table))
        starts = range(0, tables * per_table * self.w, per_table * self.w)
        table = CombBlocks(base, self.digits(setting), self.w, starts)
        return Native(recoder, range(1, (tables * self.w << self.w - 2) + 1), base, table)

    def digits(self, setting: Setting) -> Sequence[Number]:
        return range(1, 2 ** (self.w - 1), 2)

    def recoder(self, setting: Setting, shape: tuple[int, ...]) -> tuple[NativeRecoder, Number]:
        return NativeRecoder("naf_comb", options=shape), 2


@dataclass(frozen=True)
class TauNafComb(NafComb):
    """The same on the width-w τNAF, with Frobenius maps for doublings."""

    name = "tau-naf-comb"
    asks_for_subgroup = True

    def digits(self, setting: Setting) -> Sequence[Number]:
        return window_digits(self.w, setting.mu)

    def recoder(self, setting: Setting, shape: tuple[int, ...]) -> tuple[NativeRecoder, Number]:
        window, modulus = native_window(self.w, setting.mu), TauAdicRecoder.modulus(setting)
        return NativeRecoder("tau_naf_comb", window, modulus, shape), tau(setting.mu)


def _native(curve: Curve, comb: Comb, setting: Setting) -> Native:
    return comb.native(setting, curve.sampling_bound.bit_length())


METHODS = [Comb, TwoTableComb, TauComb, NafComb, TauNafComb]
