"""Compiling an expansion to a tape of point operations.

The first base is evaluated by Horner's rule. The digits and the powers of any further bases go
into the table, so that every term is one mixed addition.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

from koblitz_lab._native.tapes import Op, Step, TableTape
from koblitz_lab.recoding.terms import Number, Term, parts
from koblitz_lab.ztau.plans import TablePlan
from koblitz_lab.ztau.ring import ZTau

_RESULT, _SAVED, _SCRATCH = range(3)  # accumulators


def compile_terms(
    bases: Sequence[Number], terms: Sequence[Term], points: int
) -> tuple[TableTape, list[Step]]:
    table, refs = term_table(bases, terms, points)
    return table, horner(bases[0], [(t.exponents[0], r) for t, r in zip(terms, refs, strict=True)])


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
        for base, exponent in zip(bases[1:], exponents, strict=True):
            for _ in range(exponent):
                (source,) = plan.multiples(source, [base])
        multiples = plan.multiples(source, [part for _, part in row])
        for (index, _), ref in zip(row, multiples, strict=True):
            shares[index].append(ref)
    return plan.finish([reduce(plan.add, refs) for refs in shares])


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
