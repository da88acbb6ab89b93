"""Expansions: sums of terms digit · Π baseᵢ^exponentᵢ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import compress, count, product, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from koblitz_lab._algebra.bases import can_go_together, generators_of
from koblitz_lab._algebra.ring import Endomorphism
from koblitz_lab._checks import integer_in, listed, one_of, shown
from koblitz_lab._curves.group import Curve, Point, common_curve
from koblitz_lab._native.schemes import Product, Products
from koblitz_lab._plans.buckets import HALVE_AND_ADD, WHAT_IT_NEEDS, can_halve_and_add
from koblitz_lab._plans.layout import EVALUATIONS, Columns, has_rows
from koblitz_lab._plans.planner import Recipe, products_of
from koblitz_lab._plans.table import TABLES
from koblitz_lab._recoding import display
from koblitz_lab._recoding.terms import (
    Digit,
    Number,
    Term,
    as_terms,
    checked_base,
    multiplier,
    parts,
    plain,
    ratio,
    total,
)
from koblitz_lab._sharing import built_once
from koblitz_lab._stored import stored

MAX_BASES = 256
MAX_EXPONENT = 2**22


@stored
class Reduction(NamedTuple):
    """An expansion of a reduced scalar stands for that scalar on one curve's subgroup only."""

    curve: Curve
    changed: tuple[bool, ...]  # for each scalar of a joint expansion


@stored
@dataclass(frozen=True, init=False, repr=False)
class Expansion:
    """Σ digit · Π baseᵢ^exponentᵢ, for bases and digits that are integers, or in Z[τ] or Z[φ].

    A term is a digit and its exponents, one for each base. In a joint expansion, of several
    scalars, the digits are tuples. Terms are kept low end first, without those whose digit is zero.

    >>> e = kl.Expansion.from_digits([-1, 0, 0, 1])
    >>> e
    <expansion of 7 in base 2, high to low: 1 0 0 -1; weight 2>
    >>> e == kl.Expansion([2], [(1, [3]), (-1, [0])])
    True
    """

    bases: tuple[Number, ...]
    terms: tuple[Term, ...]
    _arity: int | None = field(compare=False)  # of a joint expansion's digits
    _name: str = field(compare=False)
    _reduction: Reduction | None = field(compare=False)
    _width: int = field(default=0, compare=False)  # of the row of digits that it was made from
    _registers: int = field(default=0, compare=False)  # if its digits were chosen for it alone

    def __init__(self, bases: Iterable[Any], terms: Iterable[tuple[Any, Any]]) -> None:
        checked_bases = tuple(map(checked_base, listed(bases, "the bases", MAX_BASES)))
        if not checked_bases:
            raise ValueError("an expansion needs at least one base")
        given = [_term(term, len(checked_bases)) for term in listed(terms, "the terms")]
        arities = {len(d) if isinstance(d, tuple) else None for d, _ in given if d != 0}
        if len(arities) > 1:
            raise ValueError(
                "the digits must all be single, or all be pairs, or all triples and so on"
            )
        kept = [term for term in given if any(parts(term.digit))]
        kept.sort(key=lambda term: term.exponents[::-1])
        self._fill(checked_bases, kept, next(iter(arities), None))
        if not can_go_together(self._generators):
            mixed = " and ".join(sorted(repr(g.eigenvalue) for g in self._generators))
            raise ValueError(f"the bases and digits mix {mixed}, which no curve has together")

    @classmethod
    def from_digits(cls, digits: Iterable[Digit], base: Number = 2) -> Self:
        """The expansion in one base with these digits, low end first."""
        row = listed(digits, "the digits")
        if set(map(type, row)) == {int}:  # so nothing to check
            expansion = cls._trusted((checked_base(base),), ())
            del vars(expansion)["terms"]
            columns = Columns(list(filter(None, row)), [list(compress(count(), row))])
            vars(expansion)["_columns"] = columns
        else:
            expansion = cls([base], [(d, (i,)) for i, d in enumerate(row)])
        vars(expansion)["_width"] = len(row)
        return expansion

    @property
    def weight(self) -> int:
        """The number of terms, each of which is one addition."""
        return len(self._columns.digits)

    @property
    def length(self) -> int:
        """One more than the highest exponent of the first base."""
        return max(self._columns.places[0], default=-1) + 1

    @property
    def digits(self) -> list[Digit]:
        """For one base: the digits, low end first, zeros included."""
        if len(self.bases) != 1:
            raise ValueError("only an expansion in one base has a row of digits; see its terms")
        places, digits = self._columns.places[0], self._columns.digits
        if not self._arity and len(set(places)) == len(places):
            return list(
                map(dict(zip(places, digits, strict=True)).get, range(self.length), repeat(0))
            )
        columns: list[Sequence[Number]] = [(0,) * (self._arity or 1)] * self.length
        for digit, (exponent,) in self.terms:
            columns[exponent] = [
                u + v for u, v in zip(columns[exponent], parts(digit), strict=True)
            ]
        return [tuple(column) if self._arity else column[0] for column in columns]

    @built_once
    def value(self) -> Any:
        """The sum: an integer, an element of Z[τ], or a pair of them.

        In the base ½ it may have a `numerator` and a `denominator`.
        """
        digits, places = self._columns
        shares = [[d[i] for d in digits] for i in range(self._arity)] if self._arity else [digits]
        zero = sum(0 * g.eigenvalue for g in self._generators if not g.is_partial)
        bases = list(map(plain, self.bases))
        sums = [total(bases, share, places) for share in shares]
        sums = [zero + each if ratio(each)[1] == 1 else each for each in sums]
        return tuple(sums) if self._arity else sums[0]

    def apply(
        self,
        *points: Point,
        coordinates: str | None = None,
        evaluation: str | None = None,
        table: str = "shared",
    ) -> Point:
        """The value times a point; for a joint expansion, the sum of the products.

        The options and their defaults are those of `multiply`, for a function that returns this.
        """
        curve = self._check_points(points)
        chosen = None if evaluation is None else one_of(evaluation, "evaluation", EVALUATIONS)
        recipe = Recipe(
            coordinates=coordinates, evaluation=chosen, table=one_of(table, "table", TABLES)
        )
        return curve.wrap(Products(self._products(recipe, range(len(points)), points)).evaluate())

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """`from_digits` leaves the terms until they are asked for; a product needs none."""
            if name != "terms" or "_columns" not in vars(self):
                raise AttributeError(f"an Expansion has no attribute {name!r}", name=name, obj=self)
            digits, places = self._columns
            terms = as_terms(zip(digits, zip(*places, strict=True), strict=True))
            return vars(self).setdefault(name, tuple(terms))

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __repr__(self) -> str:
        return display.summary(self)

    def _repr_html_(self) -> str | None:
        return display.drawing(self)

    @classmethod
    def _trusted(
        cls, bases: tuple[Any, ...], terms: Iterable[tuple[Any, Any]], arity: int | None = None
    ) -> Self:
        """From a built-in recoder, whose terms are nonzero and in order."""
        expansion = object.__new__(cls)
        expansion._fill(bases, as_terms(terms), arity)
        return expansion

    def _labelled(self, name: str, reduction: Reduction | None) -> Self:
        labelled = object.__new__(type(self))
        vars(labelled).update(vars(self), _name=name, _reduction=reduction)
        return labelled

    def _for_own_table(self, registers: int) -> Self:
        """Marks a new expansion whose table, of at most so many points, serves no other."""
        vars(self)["_registers"] = registers
        return self

    def _fill(self, bases: tuple[Number, ...], terms: Iterable[Term], arity: int | None) -> None:
        vars(self).update(
            bases=bases, terms=tuple(terms), _arity=arity, _name="expansion", _reduction=None
        )

    @built_once
    def _columns(self) -> Columns:
        return Columns.of(self.terms, len(self.bases))

    @built_once
    def _generators(self) -> frozenset[Endomorphism]:
        return generators_of(self.bases, frozenset(self._columns.digits))

    @built_once
    def _is_chain(self) -> bool:
        """The order of the terms is that of a chain, if any is."""
        return all(list(column) == sorted(column) for column in self._columns.places)

    def _products(
        self, recipe: Recipe, slot: range, points: Sequence[Point], *defaults: Any, **digits: Any
    ) -> list[Product]:
        """On the tables that it needs. The rest is for `evaluation_for` and `for_terms`."""
        curve, bases, columns = points[0].curve, self.bases, self._columns
        is_chain = len(bases) > 1 and self._is_chain
        evaluation = recipe.evaluation_for(bases, columns.digits, is_chain, *defaults)
        self._check_evaluation(curve, evaluation)
        used = columns.entries(rows=has_rows(bases, evaluation))
        stations = recipe.for_terms(curve, bases, evaluation, used, slot, once=True, **digits)
        return products_of(columns, stations, points)

    def _check_evaluation(self, curve: Curve, evaluation: str) -> None:
        if evaluation == "horner":
            t = curve.koblitz("the evaluation 'horner'").tau
            if self.bases != (t, t - t.mu):
                given = ", ".join(shown(base, str) for base in self.bases)
                raise ValueError(
                    f"the evaluation 'horner' needs the bases τ and τ − μ, got {given}"
                )
        digits = self._columns.digits
        if evaluation == HALVE_AND_ADD and not can_halve_and_add(self.bases, digits):
            raise ValueError(f"the evaluation {evaluation!r} needs {WHAT_IT_NEEDS}, got {self!r}")
        if evaluation == "chain" and not self._is_chain:
            raise ValueError(
                "the evaluation 'chain' needs terms whose powers each divide the next one's, and"
                f" {self!r} is no chain"
            )

    def _check_points(self, points: Sequence[Point]) -> Curve:
        if len(points) != (self._arity or 1) and (self.weight or not points):
            wanted = f"{self._arity} points" if self._arity else "one point"
            raise TypeError(f"this expansion applies to {wanted}, got {len(points)}")
        curve = common_curve(points)
        for generator, point in product(self._generators, points):
            point.require(generator)
        if self._reduction:
            home, changed = self._reduction
            for point, reduced in zip(points, changed, strict=False):
                if reduced and curve != home:
                    raise ValueError(
                        f"the scalar was reduced for the curve {home.name}, not {curve.name}"
                    )
                if reduced and not point.surely_in_subgroup():
                    raise ValueError(
                        "the scalar was reduced, which holds in G's subgroup only, and the point"
                        " lies outside it"
                    )
        return curve


def _term(value: Any, bases: int) -> Term:
    pair = listed(value, "a term", MAX_BASES)
    if len(pair) != 2:
        raise ValueError(f"a term is a digit and its exponents, got {len(pair)} values")
    digit, exponents = pair
    several = exponents if isinstance(exponents, Iterable) else [exponents]
    exponents = listed(several, "a term's exponents", MAX_BASES)
    if len(exponents) != bases:
        raise ValueError(
            f"a term needs {bases} exponent(s), one for each base, got {len(exponents)}"
        )
    if isinstance(digit, Iterable) and not isinstance(digit, str):
        digit = tuple(multiplier(part, "a digit") for part in listed(digit, "a joint digit"))
    else:
        digit = multiplier(digit, "a digit")
    return Term(digit, tuple(integer_in(e, "an exponent", 0, MAX_EXPONENT) for e in exponents))
