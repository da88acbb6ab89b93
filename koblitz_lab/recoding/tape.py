"""Compiling an expansion to a tape of point operations.

The first base is evaluated by Horner's rule. The digits and the powers of any further bases go
into the table, so that every term is one mixed addition. A row is the terms that share their
exponents of the further bases, and rows are joined in one of three ways:

- "interleaved": all rows share one run of Horner's rule;
- "rows": each has its own, and their sums are added, as in Algorithm 1 of Dimitrov et al.;
- "horner": for the bases τ and τ − μ, by a doubling for each, so the table has the digits alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import groupby

from koblitz_lab._native.tapes import Op, Step, TableTape
from koblitz_lab.recoding.terms import Number, Term, parts
from koblitz_lab.ztau.plans import TablePlan
from koblitz_lab.ztau.ring import ZTau, tau

EVALUATIONS = ("interleaved", "rows", "horner")

_RESULT, _SAVED, _SCRATCH, _ROWS = range(4)  # accumulators


def compile_terms(
    bases: Sequence[Number],
    terms: Sequence[Term],
    points: int,
    evaluation: str = "interleaved",
    degree: int = 0,
) -> tuple[TableTape, list[Step]]:
    """The table and the steps. Only "horner" needs the field's degree."""
    tabulated = 1 if evaluation == "horner" else len(bases)
    entries = [Term(digit, exponents[:tabulated]) for digit, exponents in terms]
    table, refs = term_table(bases[:tabulated], entries, points)
    return table, term_steps(bases, terms, refs, evaluation, degree)


def term_steps(
    bases: Sequence[Number],
    terms: Sequence[Term],
    refs: Sequence[int],
    evaluation: str,
    degree: int,
) -> list[Step]:
    """The steps that add up the terms, given each one's table entry."""
    entries = [(term.exponents, ref) for term, ref in zip(terms, refs, strict=True)]
    if evaluation == "interleaved":
        return horner(bases[0], [(exponents[0], ref) for exponents, ref in entries])
    if evaluation == "horner":
        return _horner_over_rows(entries, degree)
    steps = []
    for _, row in groupby(entries, key=lambda entry: entry[0][1:]):
        steps += horner(bases[0], [(exponents[0], ref) for exponents, ref in row])
        steps += [Step(Op.ADD_ACCUMULATOR, _ROWS, _RESULT + 1), Step(Op.CLEAR, _RESULT)]
    return [*steps, *_move(_RESULT, _ROWS)]


def _horner_over_rows(entries: Sequence[tuple[tuple[int, ...], int]], m: int) -> list[Step]:
    """τ^a (τ − μ)^b = (−2)^b τ^(a − b), and τ^m fixes every point.

    So one accumulator goes round the powers of τ once for each row, and every addition is mixed.
    """
    places = [(b, (a - b) % m, -ref if b % 2 else ref) for (a, b), ref in entries]
    places.sort(reverse=True)
    steps = []
    for (b, a, ref), (next_b, next_a, _) in zip(places, [*places[1:], (0, 0, 0)], strict=False):
        steps += [Step(Op.ADD_ENTRY, _RESULT, ref), *times_power(2, b - next_b)]
        steps.append(Step(Op.FROBENIUS, _RESULT, (a - next_a) % m))
    return steps


def term_table(
    bases: Sequence[Number], terms: Sequence[Term], points: int
) -> tuple[TableTape, list[int]]:
    """A table with each term's point, less its power of the first base, and their references."""
    plan = TablePlan(points)
    rows = defaultdict(list)
    for index, (digit, exponents) in enumerate(terms):
        for point, part in enumerate(parts(digit), start=1):
            if part:
                rows[point, exponents[1:]].append((index, part))

    shares: list[list[int]] = [[] for _ in terms]
    for (source, exponents), row in rows.items():
        for base, exponent in reversed(list(zip(bases[1:], exponents, strict=True))):
            for _ in range(exponent):
                source = _times_base(plan, source, base, bases[0])
        multiples = plan.multiples(source, [part for _, part in row])
        for (index, _), ref in zip(row, multiples, strict=True):
            shares[index].append(ref)
    return plan.finish([reduce(plan.add, refs) for refs in shares])


def _times_base(plan: TablePlan, source: int, base: Number, first_base: Number) -> int:
    if base == -3 and isinstance(first_base, ZTau) and first_base == tau(first_base.mu):
        image = plan.frobenius(source)  # −3 = τ² − μτ − 1, which needs no doubling
        return plan.add(plan.add(plan.frobenius(image), -first_base.mu * image), -source)
    return plan.multiples(source, [base])[0]


def horner(base: Number, entries: Sequence[tuple[int, int]]) -> list[Step]:
    """The steps for Σ base^exponent · entry, over pairs of an exponent and a table reference."""
    ordered = sorted(entries, key=lambda entry: -entry[0])
    steps = []
    for (exponent, ref), (below, _) in zip(ordered, [*ordered[1:], (0, 0)], strict=False):
        steps += [Step(Op.ADD_ENTRY, _RESULT, ref), *times_power(base, exponent - below)]
    return steps


def times_power(base: Number, exponent: int) -> list[Step]:
    """The steps that multiply the result by base^exponent."""
    a, b = (base.a, base.b) if isinstance(base, ZTau) else (base, 0)
    if exponent == 0:
        return []
    if (a, b) == (0, 1):
        return [Step(Op.FROBENIUS, _RESULT, exponent)]
    if b == 0 and a > 0 and a.bit_count() == 1:
        return [Step(Op.DOUBLE, _RESULT, a.bit_length() - 1)] * exponent

    steps = [*_move(_SAVED, _RESULT), *_add_multiple(_RESULT, b)]
    if b:
        steps.append(Step(Op.FROBENIUS, _RESULT, 1))
    steps += [Step(Op.CLEAR, _SCRATCH), *_add_multiple(_SCRATCH, a)]
    return [*steps, Step(Op.ADD_ACCUMULATOR, _RESULT, _SCRATCH + 1)] * exponent


def _move(target: int, source: int) -> list[Step]:
    copy = Step(Op.ADD_ACCUMULATOR, target, source + 1)
    return [Step(Op.CLEAR, target), copy, Step(Op.CLEAR, source)]


def _add_multiple(target: int, n: int) -> list[Step]:
    """An empty accumulator becomes n times the saved one, by doubling and adding."""
    add = Step(Op.ADD_ACCUMULATOR, target, _SAVED + 1 if n > 0 else -_SAVED - 1)
    double = Step(Op.DOUBLE, target, 1)
    return [step for bit in f"{abs(n):b}" for step in ([double, add] if bit == "1" else [double])]
