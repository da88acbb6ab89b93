"""What a method's table holds, and the scheme that follows from that.

The first base is evaluated by Horner's rule. The digits go into the table, and for the evaluations
in TABULATING the powers of any further bases too, so that every term is one addition. A row is the
exponents of those further bases; that of φ is the image of a finished row. With buckets, the table
has only the points themselves in each row. csrc/recode/compile.c has the evaluations.
"""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import chain, compress
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from koblitz_lab._algebra.bases import (
    Digit,
    canonical,
    form,
    negative,
    parts,
    size_order,
    steps_for,
    units,
)
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.schemes import Scheme, Terms
from koblitz_lab._native.systems import Coordinates, Runner, system_of
from koblitz_lab._native.tapes import Buckets, Op, Step, TableTape
from koblitz_lab._plans.buckets import BUCKETS, HALVE_AND_ADD, buckets_by, buckets_for
from koblitz_lab._plans.joint import joint_multiples, needs_no_detour
from koblitz_lab._plans.multiples import multiples
from koblitz_lab._plans.table import TablePlan
from koblitz_lab._stored import stored

EVALUATIONS = ("interleaved", "rows", "horner", "chain", HALVE_AND_ADD, *BUCKETS)
TABULATING = ("interleaved", "rows", *BUCKETS)

Entry = tuple[Digit, tuple[int, ...]]  # a digit in a row

_LARGEST_SEARCHED = 31  # for a part of a joint digit; beyond it each point's multiples come first
_SEARCHED_SIZE = 2**15  # joint digits, times four for each scalar
_FEWEST_FOR_LAYERS = 128  # integer digits, from which affine layers beat one projective run
_ONE_FROBENIUS = (Step(Op.FROBENIUS, 0, 1),)
_UNITS_PERIOD = 12  # φ has the order 3 or 4


class TableMaker(Protocol):
    """A plan that is not the planner's own: a user's, or a comb's."""

    def __hash__(self) -> int: ...
    def replay(self, plan: TablePlan, sources: Sequence[int]) -> Mapping[Digit, int]: ...


class Layout(NamedTuple):
    """All that decides a table's plan. Methods with equal layouts have equal counts."""

    bases: tuple[Any, ...]
    evaluation: str
    entries: tuple[Entry, ...]  # one of each ± pair, in the order of the table
    inputs: int
    table: str
    coordinates: Coordinates
    maker: TableMaker | None = None
    once: bool = False  # for one expansion, and so not worth a search
    rows: int = 1  # above 1, the table is repeated under τ^row_length
    row_length: int = 0
    rungs: Runner | None = None

    def tables(self) -> "Tables":
        rows = has_rows(self.bases, self.evaluation)
        if self.evaluation not in (HALVE_AND_ADD, *BUCKETS):
            return Tables(*_planned_table(self), Buckets(), rows)
        if self.maker and self.evaluation == HALVE_AND_ADD:
            backwards, refs = _planned_table(self._replace(table="layered"))
            return Tables(TablePlan().finish([])[0], refs, buckets_by(backwards), rows)
        if self.maker:
            raise ValueError("buckets take the place of a table, so they do not go with its plan")
        own, used = units(self.inputs), sorted({row for _, row in self.entries})
        points = self._replace(entries=tuple((unit, row) for row in used for unit in own))
        tape, at = _planned_table(points)
        buckets = buckets_for(
            (digit, [at[(unit, row) if rows else unit] for unit in own])
            for digit, row in self.entries
        )
        return Tables(tape, _signed_refs(self, range(1, len(self.entries) + 1)), buckets, rows)

    def scheme(self, engine: Engine, tables: "Tables", recoder: NativeRecoder | None) -> Scheme:
        return Scheme(
            engine,
            tables.tape,
            recoder,
            bases=[steps_for(base) for base in self.bases],
            evaluation=self.evaluation,
            coordinates=self.coordinates,
            rows=self.rows,
            row_length=self.row_length,
            buckets=tables.buckets,
            rungs=self.rungs,
        )


@stored
class Columns(NamedTuple):
    """Terms side by side, in which form Python can work on them without a loop of its own."""

    digits: Sequence[Any]
    places: Sequence[Sequence[int]]  # for each base, the terms' exponents

    @classmethod
    def of(cls, terms: Sequence[tuple[Digit, Sequence[int]]], bases: int) -> "Columns":
        places = list(zip(*map(itemgetter(1), terms), strict=True))
        return cls(list(map(itemgetter(0), terms)), places or [()] * bases)

    def keys(self, *, rows: bool) -> Iterable[Any]:
        """By which a table knows each term."""
        return (
            zip(self.digits, zip(*self.places[1:], strict=True), strict=True)
            if rows
            else self.digits
        )

    def entries(self, *, rows: bool) -> frozenset[Entry]:
        keys = frozenset(self.keys(rows=rows))
        return keys if rows else frozenset((digit, ()) for digit in keys)


class Tables(NamedTuple):
    tape: TableTape
    refs: Mapping[Any, int]  # of both signs: by entry, or where there are no rows by digit
    buckets: Buckets
    has_rows: bool

    def terms(self, columns: Columns) -> Terms:
        """As the core takes them. A KeyError tells of one that the table lacks."""
        first, *further = columns.places
        pairs = [0] * (2 * len(first))
        pairs[::2] = first
        pairs[1::2] = map(self.refs.__getitem__, columns.keys(rows=self.has_rows))
        return Terms(array("i", pairs), array("i", chain(*further)))


@lru_cache(maxsize=64)
def in_order(entries: frozenset[Entry]) -> tuple[Entry, ...]:
    """One of each ± pair, in an order that depends on nothing else."""
    stored = {(canonical(digit), row) for digit, row in entries}
    return tuple(sorted(stored, key=lambda entry: (entry[1], size_order(entry[0]))))


def has_rows(bases: Sequence[Any], evaluation: str) -> bool:
    return len(bases) > 1 and evaluation in TABULATING


@lru_cache(maxsize=128)
def _planned_table(layout: Layout) -> tuple[TableTape, dict[Any, int]]:
    table, by_row, wanted = TablePlan(layout.inputs), {}, {}  # type: ignore[var-annotated]
    last = list(map(_comes_last, layout.bases[1:]))
    for digit, row in layout.entries:
        made_in = tuple(0 if late else e for late, e in zip(last, row, strict=False))
        by_row.setdefault(made_in, []).append((digit, row))
    for row, entries in sorted(by_row.items()):
        digits = list(dict.fromkeys(digit for digit, _ in entries))
        sources = [_row_source(table, i + 1, layout.bases, row) for i in range(layout.inputs)]
        if layout.maker:
            made = layout.maker.replay(table, sources)
        else:
            made = _digit_refs(table, sources, digits, layout)
        for digit, exponents in entries:
            further = compress(zip(layout.bases[1:], exponents, strict=False), last)
            wanted[digit, exponents] = _image(table, made, digit, further)
    system = system_of(layout.coordinates)
    tape, placed = table.finish(
        [wanted[entry] for entry in layout.entries],
        system.table_for(layout.table),
        by_the_core=system.has_the_cores_law,
    )
    return tape, _signed_refs(layout, placed)


def _signed_refs(layout: Layout, placed: Iterable[int]) -> dict[Any, int]:
    refs, rows = {}, has_rows(layout.bases, layout.evaluation)
    for (digit, row), ref in zip(layout.entries, placed, strict=True):
        for signed, signed_ref in (digit, ref), (negative(digit), -ref):
            refs[(signed, row) if rows else signed] = signed_ref
    return refs


def _comes_last(base: Any) -> bool:
    a, b, generator = form(base)
    return bool(generator and generator.is_unit and (a, b) == (0, 1))


def _image(
    table: TablePlan, made: Mapping[Digit, int], digit: Any, powers: Iterable[tuple[Any, int]]
) -> int:
    """A finished multiple under powers of φ. A plan of one's own may have made the image too."""
    ref = made[digit]
    for base, exponent in powers:
        for _ in range(exponent % _UNITS_PERIOD):
            digit = tuple(base * z for z in digit) if isinstance(digit, tuple) else base * digit
            ref = made.get(digit) or table.map(steps_for(base)[0].op, ref)
    return ref


def _row_source(table: TablePlan, source: int, bases: Sequence[Any], row: Sequence[int]) -> int:
    first = form(bases[0])
    for base, exponent in reversed(list(zip(bases[1:], row, strict=False))):
        a, b, generator = form(base)
        for _ in range(exponent):
            if generator and (a, b) == (0, 1):
                source = table.map(generator.op, source)
            elif base == -3 and first.generator and steps_for(bases[0]) == _ONE_FROBENIUS:
                op, mu = first.generator.op, first.generator.eigenvalue.mu
                image = table.map(op, source)  # −3 = τ² − μτ − 1, which needs no doubling
                source = table.add(table.add(table.map(op, image), -mu * image), -source)
            else:
                (source,) = multiples(table, source, [base])
    return source


def _digit_refs(
    table: TablePlan, sources: Sequence[int], digits: Sequence[Digit], layout: Layout
) -> dict[Digit, int]:
    """Only the set of ± pairs decides the plan, and neither their signs nor their order."""
    stored = sorted(map(canonical, digits), key=size_order)
    forms = [[form(part) for part in parts(digit)] for digit in stored]
    small = all(not z.b and abs(z.a) <= _LARGEST_SEARCHED for vector in forms for z in vector)
    is_searched = len(sources) > 1 and small and len(stored) << 2 * len(sources) <= _SEARCHED_SIZE
    vectors = [tuple(z.a for z in vector) for vector in forms] if is_searched else []
    if vectors and (not layout.once or needs_no_detour(vectors)):
        refs = joint_multiples(table, sources, vectors)
    else:
        least_shift = 1 if has_rows(layout.bases, layout.evaluation) else 2
        shallow = layout.table == "shared" and len(digits) >= _FEWEST_FOR_LAYERS
        shares = []
        for source, column in zip(sources, zip(*map(parts, stored), strict=True), strict=True):
            nonzero = list(filter(None, column))
            found = multiples(table, source, nonzero, least_shift=least_shift, shallow=shallow)
            shares.append(list(map(dict(zip(nonzero, found, strict=True)).get, column)))
        refs = [reduce(table.add, filter(None, each)) for each in zip(*shares, strict=True)]
    made = dict(zip(stored, refs, strict=True))
    return made | {negative(digit): -ref for digit, ref in made.items()}
