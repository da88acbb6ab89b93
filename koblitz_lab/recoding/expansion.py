"""Expansions: sums of terms digit · Π baseᵢ^exponentᵢ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, Self

from koblitz_lab._checks import integer_in, one_of
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point, common_curve, wrap
from koblitz_lab.recoding import display
from koblitz_lab.recoding.tape import EVALUATIONS, compile_terms
from koblitz_lab.recoding.terms import Digit, Number, Term, number, parts
from koblitz_lab.ztau.ring import ZTau, tau

MAX_EXPONENT = 2**22


class Reduction(NamedTuple):
    """An expansion of a reduced scalar stands for that scalar on one curve's subgroup only."""

    curve: Curve
    changed: tuple[bool, ...]  # for each scalar of a joint expansion


@dataclass(frozen=True, init=False, repr=False)
class Expansion:
    """Σ digit · Π baseᵢ^exponentᵢ, for bases and digits that are integers or in Z[τ].

    A term is a digit and its exponents, one for each base. In a joint expansion, of a pair of
    scalars, the digits are pairs. Terms are kept low end first, without those whose digit is zero.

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

    def __init__(self, bases: Iterable[Number], terms: Iterable[tuple[Digit, Any]]) -> None:
        checked_bases = tuple(map(_base, _listed(bases, "the bases")))
        if not checked_bases:
            raise ValueError("an expansion needs at least one base")
        given = [_term(term, len(checked_bases)) for term in _listed(terms, "the terms")]
        arities = {len(d) if isinstance(d, tuple) else None for d, _ in given if d != 0}
        if len(arities) > 1:
            raise ValueError("the digits must all be single, or all be pairs")
        kept = [term for term in given if any(parts(term.digit))]
        kept.sort(key=lambda term: term.exponents[::-1])
        self._fill(checked_bases, kept, next(iter(arities), None))
        if len(self._mus) > 1:
            raise ValueError("the bases and digits mix elements of Z[τ] with mu=1 and mu=-1")

    @classmethod
    def from_digits(cls, digits: Iterable[Digit], base: Number = 2) -> Self:
        """The expansion in one base with these digits, low end first."""
        row = _listed(digits, "the digits")
        if set(map(type, row)) == {int} and len(row) <= MAX_EXPONENT:  # so nothing to check
            return cls._trusted((_base(base),), [Term(d, (i,)) for i, d in enumerate(row) if d])
        return cls([base], [(d, (i,)) for i, d in enumerate(row)])

    @property
    def weight(self) -> int:
        """The number of terms, each of which is one addition."""
        return len(self.terms)

    @property
    def length(self) -> int:
        """One more than the highest exponent of the first base."""
        return max((term.exponents[0] + 1 for term in self.terms), default=0)

    @property
    def digits(self) -> list[Digit]:
        """For one base: the digits, low end first, zeros included."""
        if len(self.bases) != 1:
            raise ValueError("only an expansion in one base has a row of digits; see its terms")
        columns: list[Sequence[Number]] = [(0,) * (self._arity or 1)] * self.length
        for digit, (exponent,) in self.terms:
            columns[exponent] = [
                u + v for u, v in zip(columns[exponent], parts(digit), strict=True)
            ]
        return [tuple(column) if self._arity else column[0] for column in columns]

    @cached_property
    def value(self) -> Any:
        """The sum: an integer, an element of Z[τ], or a pair of them."""
        zero = ZTau(0, 0, *self._mus) if self._mus else 0
        sums = [
            zero + _evaluate(self.bases, [(parts(d)[i], e) for d, e in self.terms])
            for i in range(self._arity or 1)
        ]
        return tuple(sums) if self._arity else sums[0]

    def apply(
        self, *points: Point, coordinates: str | None = None, evaluation: str = "interleaved"
    ) -> Point:
        """The value times a point; for a joint expansion, the sum of both products.

        With several bases, `evaluation` may be "rows", which sums each row apart. For τ and τ − μ
        it may be "horner", which joins the rows by doublings and tabulates the digits alone.
        """
        curve = self._check_points(points)
        if one_of(evaluation, "evaluation", EVALUATIONS) == "horner":
            mu = curve._frobenius_mu("the evaluation 'horner'")
            if self.bases != (tau(mu), tau(mu) - mu):
                given = ", ".join(map(str, self.bases))
                raise ValueError(
                    f"the evaluation 'horner' needs the bases τ and τ − μ, got {given}"
                )
        degree = curve.field.order.bit_length() - 1
        table, steps = compile_terms(self.bases, self.terms, len(points), evaluation, degree)
        inputs = [point._raw for point in points]
        return wrap(
            curve, curve._engine().run_tape(inputs, table, steps, curve._coordinates(coordinates))
        )

    def __repr__(self) -> str:
        return display.summary(self)

    def _repr_html_(self) -> str | None:
        return display.drawing(self)

    @classmethod
    def _trusted(
        cls, bases: tuple[Number, ...], terms: Iterable[Term], arity: int | None = None
    ) -> Self:
        """From a built-in recoder, whose terms are nonzero and in order."""
        expansion = object.__new__(cls)
        expansion._fill(bases, terms, arity)
        return expansion

    def _labelled(self, name: str, reduction: Reduction | None) -> Self:
        labelled = self._trusted(self.bases, self.terms, self._arity)
        vars(labelled).update(_name=name, _reduction=reduction)
        return labelled

    def _fill(self, bases: tuple[Number, ...], terms: Iterable[Term], arity: int | None) -> None:
        vars(self).update(
            bases=bases, terms=tuple(terms), _arity=arity, _name="expansion", _reduction=None
        )

    @cached_property
    def _mus(self) -> set[int]:
        numbers = [*self.bases, *(part for term in self.terms for part in parts(term.digit))]
        return {z.mu for z in numbers if isinstance(z, ZTau) and z.b}

    def _check_points(self, points: Sequence[Point]) -> Curve:
        if len(points) != (self._arity or 1) and (self.terms or not points):
            wanted = f"{self._arity} points" if self._arity else "one point"
            raise TypeError(f"this expansion applies to {wanted}, got {len(points)}")
        curve = common_curve(points)
        for mu in self._mus:
            if curve._frobenius_mu("a τ-adic expansion") != mu:
                raise ValueError(f"the expansion has mu={mu}, but {curve.name} has mu={-mu}")
        if self._reduction:
            home, changed = self._reduction
            for point, reduced in zip(points, changed, strict=False):
                if reduced and curve != home:
                    raise ValueError(
                        f"the scalar was reduced for the curve {home.name}, not {curve.name}"
                    )
                if reduced and not point.in_subgroup():
                    raise ValueError(
                        "the scalar was reduced, which holds in G's subgroup only, and the point"
                        " lies outside it"
                    )
        return curve


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a sequence, got {type(values).__name__}")
    return list(values)


def _base(value: Any) -> Number:
    base = number(value, "a base")
    if base in (0, 1, -1):
        raise ValueError(f"a base must not be 0, 1 or -1, got {base}")
    return base


def _term(value: Any, bases: int) -> Term:
    pair = _listed(value, "a term")
    if len(pair) != 2:
        raise ValueError(f"a term is a digit and its exponents, got {len(pair)} values")
    digit, exponents = pair
    exponents = list(exponents) if isinstance(exponents, Iterable) else [exponents]
    if len(exponents) != bases:
        raise ValueError(
            f"a term needs {bases} exponent(s), one for each base, got {len(exponents)}"
        )
    if isinstance(digit, Iterable) and not isinstance(digit, str):
        digit = tuple(number(part, "a digit") for part in digit)
    else:
        digit = number(digit, "a digit")
    return Term(digit, tuple(integer_in(e, "an exponent", 0, MAX_EXPONENT) for e in exponents))


def _evaluate(bases: Sequence[Number], terms: list[tuple[Number, tuple[int, ...]]]) -> Number:
    """Horner's rule in the last base, over terms that are in order of its exponent."""
    if not bases:
        return sum(digit for digit, _ in terms)
    total: Number = 0
    above = terms[-1][1][len(bases) - 1] if terms else 0
    for exponent, row in groupby(terms[::-1], key=lambda term: term[1][len(bases) - 1]):
        total = total * bases[-1] ** (above - exponent) + _evaluate(bases[:-1], list(row)[::-1])
        above = exponent
    return total * bases[-1] ** above
