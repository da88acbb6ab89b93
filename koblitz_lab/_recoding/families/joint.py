"""Recoders of several scalars at once, for sums such as kP + lQ."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache, lru_cache, reduce
from itertools import islice
from operator import mul
from typing import Any, ClassVar

from koblitz_lab._algebra.bases import canonical, units
from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._checks import integer, integer_in, listed
from koblitz_lab._native.passes import Columns
from koblitz_lab._plans.planner import Native
from koblitz_lab._plugins import settle
from koblitz_lab._recoding import adaptive, machines
from koblitz_lab._recoding.columns import (
    BIT_PAIRS,
    BITS,
    MOST_JOINT_POINTS,
    SIGNED_BITS,
    Pair,
    columns_of,
    stored_columns,
)
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.families.binary import Binary, Naf, WindowNaf
from koblitz_lab._recoding.passes import Compiled, compile_passes
from koblitz_lab._recoding.recoder import Recoder, Setting, TauAdicRecoder, checked_width
from koblitz_lab._recoding.terms import MAX_DIGITS
from koblitz_lab._recoding.transducer import Transducer

_MAX_BLOCK = 5
_MOST_POINTS_FUSED = 8  # passes of one direction run quicker as one, whose table soon grows large
_MOST_EXACT_WIDTHS = 16  # of all the wNAFs in one machine, whose states multiply
_MOST_EXACT_NAFS = 5
_MOST_SPARSE_FORMS = 6


class JointRecoder(Recoder):
    """Passes of transducers in base 2. The core feeds the first one bits with their sign."""

    scalars = 2
    reduces = False

    @abstractmethod
    def passes(self, alphabet: Sequence[Any]) -> list[Transducer]: ...

    @property
    def stored(self) -> Sequence[Pair]:
        """The table: A, B, and one of ±(xA + yB) for each other digit (x, y)."""
        return adaptive.SINGLE_COLUMNS

    def transducer(self, mu: int) -> Transducer:
        return reduce(Transducer.then, self.passes(columns_of(BITS, self.scalars)))

    def native(self, setting: Setting) -> Native:
        return _in_core(self)

    def compiled(self) -> Compiled:
        stages: Sequence[Transducer] = self.passes(columns_of(SIGNED_BITS, self.scalars))
        if len(self.stored) <= _MOST_POINTS_FUSED:
            stages = reduce(Transducer.then, stages)._passes
        return compile_passes(stages, self.stored, Columns.SIGNED)

    def expand(self, k: tuple[int, ...]) -> Expansion:
        recoder, digits, *_ = _in_core(self)
        signs = [-1 if n < 0 and not recoder.signed else 1 for n in k]
        opposite = [-sign for sign in signs]
        terms = (
            (tuple(map(mul, signs if ref > 0 else opposite, digits[abs(ref) - 1])), (exponent,))
            for exponent, ref in recoder.recode(k)
        )
        return Expansion._trusted((2,), terms, self.scalars)


@lru_cache(maxsize=64)
def _in_core(recoder: JointRecoder) -> Native:
    return recoder.compiled().native()


@dataclass(frozen=True)
class _ForAnyNumber(JointRecoder):
    """Shamir's trick, for any number of scalars: every column of their digits is stored."""

    alone: ClassVar[Recoder]
    column_digits: ClassVar[tuple[int, ...]]
    scalars: int = field(default=2, init=False)

    def taking(self, scalars: int) -> Recoder:
        if scalars == 1:
            return super().taking(scalars)
        settle(other := copy(self), scalars=scalars)
        return other

    def dealt(self, scalars: int) -> Sequence[Recoder]:
        return [self.alone if scalars == 1 else self.taking(scalars)]

    def check(self, setting: Setting) -> None:
        _in_core(self)

    @property
    def stored(self) -> Sequence[Any]:
        return stored_columns(self.column_digits, self.scalars, self.name)


class _ColumnByColumn(_ForAnyNumber):
    """Each scalar has the digits that it would have alone."""

    reads: ClassVar[Columns]

    def compiled(self) -> Compiled:
        stored = self.stored
        passes = [machines.copying(columns_of(self.column_digits, self.scalars))]
        return compile_passes(passes, stored, self.reads)


class JointBinary(_ColumnByColumn):
    """The bits of all scalars. It reads magnitudes, so that the table can do without A − B."""

    name = "joint-binary"
    alone, reads, column_digits = Binary(), Columns.UNSIGNED, BITS

    def passes(self, alphabet: Sequence[Any]) -> list[Transducer]:
        return [machines.copying(alphabet)]


class JointNaf(_ColumnByColumn):
    """The NAFs of all scalars."""

    name = "joint-naf"
    alone, reads, column_digits = Naf(), Columns.NAF, SIGNED_BITS

    def passes(self, alphabet: Sequence[Any]) -> list[Transducer]:
        if self.scalars > _MOST_EXACT_NAFS:
            raise ValueError(
                f"above {_MOST_EXACT_NAFS} scalars, {self.name} has too many states; its density"
                " for n is 1 − (2/3)^n"
            )
        rule = machines.side_by_side([2] * self.scalars, apart=False)
        return [machines.from_rule(rule, 2, alphabet)]


class JointSparseForm(_ForAnyNumber):
    """The fewest nonzero columns with digits 0 and ±1. For two scalars it is Solinas's form, and
    for three to six the simple one of Grabner, Heuberger and Prodinger.
    """

    name = "jsf"
    alone, column_digits = Naf(), SIGNED_BITS

    @property
    def stored(self) -> Sequence[Any]:
        return adaptive.SINGLE_COLUMNS if self.scalars == 2 else super().stored

    def passes(self, alphabet: Sequence[Any]) -> list[Transducer]:
        if self.scalars > _MOST_SPARSE_FORMS:
            raise ValueError(
                f"{self.name} takes at most {_MOST_SPARSE_FORMS} scalars, got {self.scalars};"
                " try interleave or pippenger"
            )
        is_pair = self.scalars == 2
        rule = machines.joint_sparse_rule if is_pair else machines.simple_joint_sparse_rule
        return [machines.from_rule(rule, 2, alphabet)]

    def compiled(self) -> Compiled:
        if self.scalars == 2:
            return super().compiled()
        stored = self.stored  # it reads magnitudes, since signed columns would be too many
        return compile_passes(self.passes(columns_of(BITS, self.scalars)), stored, Columns.UNSIGNED)


@dataclass(frozen=True)
class TauJointSparseForm(TauAdicRecoder):
    """The joint sparse form in base τ, of Ciet, Lange, Sica and Quisquater."""

    name = "tau-jsf"
    scalars = 2

    def transducer(self, mu: int) -> Transducer:
        return _tau_form(mu)

    def expand(self, k: tuple[ZTau, ZTau]) -> Expansion:
        return _tau_form(k[0].mu)(k)

    def native(self, setting: Setting) -> Native | None:
        modulus = self.modulus(setting)
        return _tau_passes(setting.mu).native(modulus) if modulus else None


@cache
def _tau_form(mu: int) -> Transducer:
    return machines.from_rule(machines.joint_sparse_rule, tau(mu), BIT_PAIRS)


@cache
def _tau_passes(mu: int) -> Compiled:
    return compile_passes([_tau_form(mu)], adaptive.SINGLE_COLUMNS)


@dataclass(frozen=True)
class Interleave(Recoder):
    """A wNAF for each scalar, with shared doublings. `w` is one width, or one for each."""

    name = "interleave"
    reduces = False
    w: int | tuple[int, ...] = 3

    def __post_init__(self) -> None:
        if not isinstance(self.w, Iterable):
            settle(self, w=checked_width(self.w))
        elif len(widths := tuple(map(checked_width, islice(self.w, MOST_JOINT_POINTS)))) < 2:
            raise ValueError(
                f"w must be one width, or one for each scalar, got {len(widths)} widths"
            )
        else:
            settle(self, w=widths)

    @property
    def scalars(self) -> int:  # type: ignore[override]
        return len(self._widths)

    def taking(self, scalars: int) -> Recoder:
        if isinstance(self.w, int) and scalars > 1:
            return Interleave((self.w,) * scalars)
        return super().taking(scalars)

    def dealt(self, scalars: int) -> list[Recoder]:
        if isinstance(self.w, int):
            return [WindowNaf(self.w)] * scalars
        if scalars != len(self.w):
            raise ValueError(f"w has {len(self.w)} widths, for {scalars} scalar(s)")
        return [WindowNaf(w) for w in self.w]

    def transducer(self, mu: int) -> Transducer:
        if sum(self._widths) > _MOST_EXACT_WIDTHS or self.scalars > _MOST_EXACT_NAFS:
            raise ValueError(
                f"with widths that add up to over {_MOST_EXACT_WIDTHS}, or over {_MOST_EXACT_NAFS}"
                " scalars, interleave has too many states; its density is the sum of its wnafs'"
            )
        rule = machines.side_by_side(self._widths, apart=True)
        return machines.from_rule(rule, 2, columns_of(BITS, self.scalars))

    def expand(self, k: tuple[int, ...]) -> Expansion:
        terms = [
            (tuple(digit * x for x in unit), exponents)
            for own, n, unit in zip(self.dealt(len(k)), k, units(len(k)), strict=True)
            for digit, exponents in own.expand(n).terms
        ]
        return Expansion._trusted((2,), sorted(terms, key=lambda t: t[1]), len(k))

    def weights(self, scalars: Sequence[Any], setting: Setting) -> list[int]:
        dealt = enumerate(self.dealt(self.scalars))
        apart = (own.weights([k[i] for k in scalars], setting) for i, own in dealt)
        return list(map(sum, zip(*apart, strict=True)))

    @property
    def _widths(self) -> tuple[int, ...]:
        return (self.w, self.w) if isinstance(self.w, int) else self.w


@dataclass(frozen=True)
class AdaptiveWindow(JointRecoder):
    """A scan from the high end of a joint form, for blocks of up to `w` columns that are stored.

    The `registers` hold A, B, A ± B and the likeliest blocks: by default one, 2A + B. Or they
    hold those four and the pairs in `digits`. By default w is the least that will do.
    """

    form: ClassVar[JointRecoder]

    registers: int | None = None
    w: int | None = None
    digits: tuple[Pair, ...] | None = None

    def __post_init__(self) -> None:
        widths = range(2, _MAX_BLOCK + 1)
        if self.w is not None:
            widths = range(w := checked_width(self.w, most=_MAX_BLOCK), w + 1)
        registers = None if self.registers is None else integer_in(self.registers, "registers", 4)
        if self.digits is None:
            width, stored = self._likeliest(registers or 5, widths)
        else:
            width, stored = self._given(self.digits, widths)
        if registers not in (None, len(stored)):
            raise ValueError(
                f"with A, B and A ± B, the digits take {len(stored)} registers, not {registers}"
            )
        settle(self, registers=len(stored), w=width, digits=stored)

    @property
    def stored(self) -> Sequence[Pair]:
        assert self.digits
        return self.digits

    def passes(self, alphabet: Sequence[Pair]) -> list[Transducer]:
        assert self.w
        return [*self.form.passes(alphabet), adaptive.scan(self.stored, self.w)]

    def _likeliest(self, registers: int, widths: range) -> tuple[int, tuple[Pair, ...]]:
        for width in widths:
            points = (*adaptive.SINGLE_COLUMNS, *_likeliest_blocks(self.form, width))
            if len(points) >= registers:
                return width, points[:registers]
        raise ValueError(f"blocks of w={width} columns fill at most {len(points)} registers")

    def _given(self, digits: Any, widths: range) -> tuple[int, tuple[Pair, ...]]:
        given = listed(digits, "the digits", MAX_DIGITS)
        try:
            pairs = [(integer(x, "a digit"), integer(y, "a digit")) for x, y in given]
        except (TypeError, ValueError):
            raise TypeError("the digits must be a sequence of pairs of integers") from None
        nonzero = (canonical(pair) for pair in pairs if any(pair))
        stored = tuple(dict.fromkeys([*adaptive.SINGLE_COLUMNS, *nonzero]))
        size = max(abs(part).bit_length() for pair in stored for part in pair)
        if size > widths[-1]:
            raise ValueError(f"a block of w={widths[-1]} columns cannot reach a {size}-bit digit")

        def occurring(width: int) -> int:
            return len(set(stored) & set(_likeliest_blocks(self.form, width)))

        enough = (w for w in widths if occurring(w) == len(stored) - len(adaptive.SINGLE_COLUMNS))
        return next(enough, None) or max(size, max(widths, key=occurring)), stored


@cache
def _likeliest_blocks(form: JointRecoder, width: int) -> list[Pair]:
    return adaptive.likeliest_blocks(form.transducer(1), width)


class AdaptiveNaf(AdaptiveWindow):
    """The adaptive window on the two NAFs."""

    name = "adaptive-naf"
    form = JointNaf()


class AdaptiveRules(AdaptiveWindow):
    """The adaptive window on the two NAFs, once rules A1 to A8 have rewritten them."""

    name = "adaptive-rules"
    form = JointNaf()

    def passes(self, alphabet: Sequence[Pair]) -> list[Transducer]:
        form, scan = super().passes(alphabet)
        return [form, adaptive.rewriting(), scan]


class AdaptiveJsf(AdaptiveWindow):
    """The adaptive window on the joint sparse form."""

    name = "adaptive-jsf"
    form = JointSparseForm()


RECODERS = [
    JointBinary,
    JointNaf,
    JointSparseForm,
    TauJointSparseForm,
    Interleave,
    AdaptiveNaf,
    AdaptiveRules,
    AdaptiveJsf,
]
