"""`precompute`: a point's table, built once for many products."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import prod
from typing import Any, NamedTuple, Protocol, runtime_checkable

from koblitz_lab._checks import integer_in
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point, Scalar, common_curve, wrap
from koblitz_lab._methods.kleinian import KleinianMethod
from koblitz_lab._methods.method import setting_at
from koblitz_lab._methods.registry import resolve_method
from koblitz_lab._native.backends import current_backend
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.fastest import RadixTable
from koblitz_lab._native.points import RawPoint
from koblitz_lab._native.schemes import Product
from koblitz_lab._native.tables import table_multiplier
from koblitz_lab._native.tapes import TableTape
from koblitz_lab.recoding.kleinian import kleinian_bases
from koblitz_lab.recoding.registry import MAX_SCALAR_BITS, checked_scalar
from koblitz_lab.recoding.tape import term_steps
from koblitz_lab.recoding.terms import Digit, Number
from koblitz_lab.ztau.digits import MAX_WIDTH
from koblitz_lab.ztau.ring import ZTau, in_ring

_DEFAULT_WIDTH = 8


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
class _SchemeTable(PointTable):
    _method: RunsInTheCore

    def _build(self) -> _Built:
        (product,) = self._method.products([0], [self.point]) or []
        return _Built(product.scheme.rows * product.scheme.tape.digits, table_multiplier(product))


@dataclass(frozen=True, repr=False)
class _KleinianTable(PointTable):
    """Each digit's multiple in each row; for the evaluation "horner", in the first row alone."""

    _method: KleinianMethod

    def _build(self) -> _Built:
        curve, setting = self.point.curve, setting_at([self.point])
        recoder, evaluation = self._method.recoder, self._method.evaluation
        bases, degree = kleinian_bases(setting.mu), curve.field.order.bit_length() - 1
        tabulated = 0 if evaluation == "horner" else recoder.bases - 1
        refs: dict[tuple[Digit, tuple[int, ...]], int] = {}
        entries = []
        for row in dict.fromkeys(row[:tabulated] for row in recoder.rows(degree + 1)):
            power = prod(map(pow, bases[1:], row), start=ZTau(1, 0, setting.mu))
            for digit in recoder.digits(setting.mu):
                entries.append((self.point * (power * digit))._raw)
                refs[digit, row], refs[-digit, row] = len(entries), -len(entries)
        tape = TableTape([], entries=len(entries), digits=len(entries))
        run = partial(curve._engine().run_tape, entries, tape)

        def multiply(k: int) -> RawPoint:
            terms = recoder.recode(k, setting).terms
            used = [refs[digit, exponents[1 : 1 + tabulated]] for digit, exponents in terms]
            steps = term_steps(bases, terms, used, evaluation, degree)
            return run(steps, curve._coordinates(self._method.coordinates))

        return _Built(len(entries), multiply)


@dataclass(frozen=True, repr=False)
class _RadixTable(PointTable):
    _width: int

    def _build(self) -> _Built:
        fastest, order = self.point.curve._fastest(), self.point.curve.order
        table = RadixTable(fastest.engine, self.point._raw, order, self._width)
        return _Built(
            (order.bit_length() // self._width + 1) << (self._width - 1),
            lambda k: table.multiply((k % order).to_bytes(fastest.scalar_bytes, "little")),
        )


def precompute(P: Point, *, method: str | None = None, **options: Any) -> PointTable:
    """A table of multiples of P, whose `multiply(k)` gives kP for every integer k.

    `method` and the options are those of `multiply`. Without a method it is the fastest and largest
    kind, which `k * G` uses: a point for every digit in signed radix 2^`w`, in every place. That
    needs a finite point of G's subgroup, and any other point gets `comb-2`.

    >>> G = kl.curve("K-283").G
    >>> table = kl.precompute(G, method="tau-comb", w=8)
    >>> table
    <table for tau-comb (w=8) on K-283: 255 points, 20,400 bytes>
    >>> table.multiply(12345) == 12345 * G
    True
    """
    common_curve([P])
    table = _fastest_table(P, options) if method is None else _named_table(P, method, options)
    table._on_this_backend()
    return table


def _fastest_table(point: Point, options: dict[str, Any]) -> PointTable:
    if unknown := [option for option in options if option != "w"]:
        raise TypeError(f"the option {unknown[0]!r} needs a named method; pass method=")
    width = integer_in(options.get("w", _DEFAULT_WIDTH), "the window width w", 2, MAX_WIDTH)
    if point.is_infinity or _order_bits(point.curve) <= width or not point.in_subgroup():
        return _named_table(point, "comb-2", {"w": width})
    return _RadixTable(point, f"signed radix 2^{width}", width)


def _order_bits(curve: Curve) -> int:
    """Of G's order; zero if there is no G."""
    try:
        return curve.order.bit_length()
    except ValueError:
        return 0


def _named_table(point: Point, name: str, options: dict[str, Any]) -> PointTable:
    if callable(name):
        raise TypeError("precompute takes a method's name: a callable's digits are not known ahead")
    method = resolve_method(name, options)
    method.check(point.curve, 1)
    given = ", ".join(f"{option}={value}" for option, value in options.items())
    label = f"{name} ({given})" if given else name
    if isinstance(method, KleinianMethod):
        return _KleinianTable(point, label, method)
    if isinstance(method, RunsInTheCore) and method.products([0], [point]):
        return _SchemeTable(point, label, method)
    raise ValueError(f"{name} has no table to precompute; try comb, comb-2 or a window method")
