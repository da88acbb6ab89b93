"""Tables of a point's multiples, a kind for each way that a method runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import prod
from typing import Any, NamedTuple, Protocol, runtime_checkable

from koblitz_lab._curves.point import Point, Scalar, wrap
from koblitz_lab._methods.families.wmof_direct import WindowMofDirect
from koblitz_lab._methods.method import setting_at
from koblitz_lab._native.backends import current_backend
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.fastest import RadixTable
from koblitz_lab._native.points import RawPoint
from koblitz_lab._native.schemes import Product
from koblitz_lab._native.tables import table_multiplier
from koblitz_lab._native.tapes import TableTape
from koblitz_lab.recoding.recoder import Recoder
from koblitz_lab.recoding.registry import MAX_SCALAR_BITS, checked_scalar
from koblitz_lab.recoding.tape import term_steps
from koblitz_lab.recoding.terms import Digit, Number
from koblitz_lab.ztau.ring import ZTau, in_ring


class _Built(NamedTuple):
    """A table on one back end."""

    points: int
    multiply: Callable[[int], RawPoint]


@runtime_checkable
class RunsInTheCore(Protocol):
    """A method whose products, if the core can do them, come with a scheme for a table."""

    def products(
        self, scalars: Sequence[Number], points: Sequence[Point]
    ) -> list[Product] | None: ...


@dataclass(frozen=True, repr=False)
class PointTable(ABC):
    """Multiples of `point`. `kl.precompute` makes one, and threads may share it."""

    point: Point
    _label: str = field(compare=False)
    _built: dict[str, _Built] = field(default_factory=dict, compare=False, kw_only=True)

    @property
    def points(self) -> int:
        """The number of points that are stored."""
        return self._on_this_backend().points

    @property
    def nbytes(self) -> int:
        """The size of their coordinates, each in whole words of 64 bits."""
        words = -(-(self.point.curve.field.order - 1).bit_length() // 64)
        return self.points * 2 * 8 * words

    def multiply(self, k: Scalar) -> Point:
        """k times the point."""
        curve = self.point.curve
        if type(k) is not int or k.bit_length() > MAX_SCALAR_BITS:
            k = checked_scalar(k)
            if isinstance(k, ZTau):
                z = in_ring(k, curve._frobenius_mu("a scalar in Z[τ]"))
                return self.multiply(z.a) + self.multiply(z.b).frobenius()
        return wrap(curve, self._on_this_backend().multiply(k))

    def __repr__(self) -> str:
        size = f"{self.points:,} point{'s' * (self.points != 1)}, {self.nbytes:,} bytes"
        return f"<table for {self._label} on {self.point.curve.name}: {size}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_built": {}}

    @abstractmethod
    def _build(self) -> _Built: ...

    def _on_this_backend(self) -> _Built:
        """Engines share no tables, so `counting` gets one of its own."""
        backend = current_backend()
        if backend not in self._built:
            with uncounted():
                self._built[backend] = self._build()
        return self._built[backend]


@dataclass(frozen=True, repr=False)
class SchemeTable(PointTable):
    """For a method that runs wholly in the core."""

    _method: RunsInTheCore

    def _build(self) -> _Built:
        (product,) = self._method.products([0], [self.point]) or []
        return _Built(product.scheme.rows * product.scheme.tape.digits, table_multiplier(product))


@dataclass(frozen=True, repr=False)
class DirectTable(PointTable):
    """The wMOF's table, for direct doublings."""

    _method: WindowMofDirect

    def _build(self) -> _Built:
        product = self._method.product(0, self.point)
        multiply = table_multiplier(product, direct=True)
        return _Built(product.scheme.tape.digits, multiply)


@dataclass(frozen=True, repr=False)
class TapeTable(PointTable):
    """For a recoder that has no scheme: each digit's multiple in each row, as a tape's inputs."""

    _recoder: Recoder
    _coordinates: str | None
    _digits: tuple[Number, ...]
    _rows: tuple[tuple[int, ...], ...] = ((),)  # exponents of the bases after the first
    _evaluation: str = "interleaved"

    def _build(self) -> _Built:
        curve, setting = self.point.curve, setting_at([self.point])
        bases = self._recoder.recode(1, setting).bases
        refs: dict[tuple[Digit, tuple[int, ...]], int] = {}
        entries = []
        for row in self._rows:
            power = prod(base**exponent for base, exponent in zip(bases[1:], row, strict=False))
            for digit in self._digits:
                if (digit, row) not in refs:
                    entries.append((self.point * (power * digit))._raw)
                    refs[digit, row], refs[-digit, row] = len(entries), -len(entries)
        tape = TableTape([], entries=len(entries), digits=len(entries))
        run = partial(curve._engine().run_tape, entries, tape)
        tabulated, degree = slice(1, 1 + len(self._rows[0])), curve.field.order.bit_length() - 1

        def multiply(k: int) -> RawPoint:
            terms = self._recoder.recode(k, setting).terms
            used = [refs[digit, exponents[tabulated]] for digit, exponents in terms]
            steps = term_steps(bases, terms, used, self._evaluation, degree)
            return run(steps, curve._coordinates(self._coordinates))

        return _Built(len(entries), multiply)


@dataclass(frozen=True, repr=False)
class SignedRadixTable(PointTable):
    """For a finite point of G's subgroup, whose order is above 2^width."""

    _width: int

    def _build(self) -> _Built:
        fastest, order = self.point.curve._fastest(), self.point.curve.order
        table = RadixTable(fastest.engine, self.point._raw, order, self._width)
        return _Built(
            (order.bit_length() // self._width + 1) << (self._width - 1),
            lambda k: table.multiply((k % order).to_bytes(fastest.scalar_bytes, "little")),
        )
