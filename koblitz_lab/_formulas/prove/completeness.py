"""Finds the assumptions under which an exception has no point in the field.

The exceptions of a "complete" formula say that a sum or a multiple of its inputs is a certain
point T: one of order 2, or one of the shape's points at infinity. If T is not defined over the
field, no inputs meet the exception. This is worked out on the shape's Weierstrass form, with
coordinates (u, v), where every such T is finite.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import combinations
from math import isqrt, prod

from koblitz_lab._formulas.prove.condition import Condition
from koblitz_lab._formulas.prove.encoding import encoding_of
from koblitz_lab._formulas.prove.function_field import Function, FunctionField
from koblitz_lab._formulas.prove.ring import Poly
from koblitz_lab._formulas.prove.scene import GENERIC, generic_fields, point_symbols, scene_at
from koblitz_lab._formulas.text.assumption import WORDING
from koblitz_lab._formulas.text.claim import Claim
from koblitz_lab._formulas.text.equation import evaluate
from koblitz_lab._formulas.text.program import Element
from koblitz_lab._formulas.text.shape import Curve, Point


def unless_assumed_away(conditions: Sequence[Condition], claim: Claim) -> list[Condition]:
    """Those that the claim's facts leave possible, each with the facts that would not."""
    if not conditions or claim.shape.weierstrass is None:
        return list(conditions)
    if not encoding_of(claim.system).writes_every_point:
        return list(conditions)
    fields = generic_fields(claim, partial(_operands, claim), _residues)
    charts = [_Chart(field, claim) for field in fields]
    kept = []
    for condition in conditions:
        causes = [cause for chart in charts for cause in chart.causes(condition) or [None]]
        known = [cause for cause in causes if cause]
        if not known or len(known) < len(causes):
            kept.append(condition)
        elif facts := [cause.avoided_if for cause in known if not cause.is_assumed_away]:
            meaning = condition.meaning or ", or ".join(dict.fromkeys(c.meaning for c in known))
            avoided_if = tuple(dict.fromkeys(facts)) if all(facts) else ()
            kept.append(replace(condition, meaning=meaning, avoided_if=avoided_if))
    return kept


@dataclass(frozen=True)
class _Cause:
    """One component of an exception."""

    meaning: str
    avoided_if: str  # empty if no assumption keeps T out of the field
    is_assumed_away: bool


class _Chart:
    """The inputs as functions of two points A and B of the Weierstrass form."""

    def __init__(self, field: FunctionField, claim: Claim) -> None:
        self._field, self._ring, self._claim = field, field.ring, claim
        self._scene = scene_at(claim, field.symbols, field.one, partial(_operands, claim))
        self._curve = self._scene.curve
        names = [point_symbols(claim, letter)[:2] for letter in "AB"]
        self._us = [u for u, _ in names]
        self._A, self._B = (tuple(field.symbols[name] for name in pair) for pair in names)
        units = (field.norm(field.value_of(poly).numerator) for poly in field.nonzero)
        self._units = [factor for unit in units for factor in self._ring.factors(unit)]
        self._norms: dict[tuple[str, int], Poly] = {}

    def causes(self, condition: Condition) -> list[_Cause | None]:
        """None stands for a component that is of another kind."""
        claim, field = self._claim, self._field
        names = {name for polynomial in condition.polynomials for name in polynomial.names}
        if len(claim.operands) == 3 and names & set(claim.operands[0].names.values()):
            return [None]  # the difference has poles, which could hide zeros in a norm
        values = [f.value(self._scene.inputs, field.one) for f in condition.polynomials]
        if claim.shape.is_weierstrass:
            # Its boundary has exceptions of its own.
            locus, skipped = field.common_norm(*values), [(self._A[0] - self._B[0]).numerator]
        else:
            norm = self._norm(values[0])
            above, below = map(self._ring.degrees, (norm.numerator, norm.denominator))
            if any(above.get(u, 0) < below.get(u, 0) for u in self._us):
                return [None]  # it holds at the neutral element
            locus, skipped = norm.numerator, []
        skipped = self._units + [f for poly in skipped for f in self._ring.factors(poly)]
        return [self._cause(n) for n in self._ring.factors(locus) if n not in skipped]

    def _cause(self, component: Poly) -> _Cause | None:
        for name, u in self._multiples(self._ring.degrees(component).keys() & set(self._us)):
            for index, (kind, coefficients) in enumerate(self._special_points):
                if (name, index) not in self._norms:
                    value = reduce(lambda total, c: total * u + c, reversed(coefficients))
                    self._norms[name, index] = self._norm(value).numerator
                if self._ring.divides(component, self._norms[name, index]):
                    return _Cause(f"{name} {kind}", *self._absence(coefficients))
        return None

    def _multiples(self, us: set[str]) -> Iterator[tuple[str, Function]]:
        """The u of the points that could be T, for a component in these variables."""
        P, Q = ("P2", "P3") if len(self._claim.operands) == 3 else "PQ"
        if len(us) == 2:
            yield f"{P} ± {Q}", _sum(self._curve, self._A, self._B)[0]
        elif us:
            name, U = (P, self._A) if self._us[0] in us else (Q, self._B)
            yield name, U[0]
            twice = _sum(self._curve, U, U)
            yield f"2{name}", twice[0]
            if self._claim.computes == "triple":
                yield f"3{name}", _sum(self._curve, twice, U)[0]

    @cached_property
    def _special_points(self) -> list[tuple[str, list[Function]]]:
        """Each kind of T, with an irreducible polynomial of its u; the constant term first."""
        u, order_2 = self._A[0], self._curve.order_2_polynomial()
        kinds = [
            ("is at infinity", self._norm(x).denominator)
            for x in self._curve.from_weierstrass(self._A)
        ]
        kinds.append(("has order 2", reduce(lambda t, c: t * u + c, reversed(order_2)).numerator))
        found: list[tuple[str, Poly]] = []
        for kind, poly in kinds:
            factors = [f for f in self._ring.factors(poly) if self._us[0] in self._ring.degrees(f)]
            found += [(kind, f) for f in factors if all(f != other for _, other in found)]
        return [
            (kind, [*map(self._field, self._ring.coefficients(f, self._us[0]))])
            for kind, f in found
        ]

    def _absence(self, coefficients: Sequence[Function]) -> tuple[str, bool]:
        """The fact that keeps T out of the field, and whether the claim has it."""
        if not self._is_unit(coefficients[-1]):
            return "", False
        if len(coefficients) == 2:  # then u is in the field, and it is v that may not be
            a0, a1, a2, a3, a4, a6 = self._curve.weierstrass_coefficients()
            u = -1 * coefficients[0] * coefficients[1] ** -1
            coefficients = [-1 * (((u + a2) * u + a4) * u + a6), a1 * u + a3, a0]
        if len(coefficients) == 3:
            c, b, a = coefficients
            if self._claim.field == "prime":
                return self._is_no_square(b * b - 4 * a * c)
            return self._has_trace_1(a * c * (b * b) ** -1) if self._is_unit(b) else ("", False)
        order_2 = self._curve.order_2_polynomial()
        monic = [[c * p[-1] ** -1 for c in p] for p in (coefficients, order_2) if p[-1]]
        if len(monic) == 2 and monic[0] == monic[1]:
            return WORDING["odd order"], any(f.kind == "odd order" for f in self._claim.facts)
        return "", False

    def _is_no_square(self, discriminant: Function) -> tuple[str, bool]:
        if not self._is_unit(discriminant) or (core := self._without_squares(discriminant)) == 1:
            return "", False
        facts = [
            (self._subject(fact.subject), fact.kind == "non-square")
            for fact in self._claim.facts
            if fact.kind != "odd order" and self._is_unit(self._subject(fact.subject))
        ]
        is_implied = any(
            sum(sign for _, sign in chosen) % 2
            and self._without_squares(prod((x for x, _ in chosen), start=discriminant)) == 1
            for size in range(1, min(len(facts), 4) + 1)
            for chosen in combinations(facts, size)
        )
        subject = self._ring.plain(core, self._claim.parameters)
        return WORDING["non-square"].format(subject), is_implied

    def _has_trace_1(self, c: Function) -> tuple[str, bool]:
        """t² + t + c has no root if an element of trace 1 differs from c by some s² + s."""
        t = self._A[0]
        assumed = [(str(fact), fact.subject) for fact in self._claim.facts]
        others = [(WORDING["trace 1"].format(p), p) for p in self._claim.shape.parameters]
        for text, subject in (*assumed, *others):
            factors = self._ring.factors((t * t + t + c + self._subject(subject)).numerator)
            if any(self._ring.degrees(f).get(self._us[0]) == 1 for f in factors):
                return text, (text, subject) in assumed
        return "", False

    def _without_squares(self, function: Function) -> Poly:
        number, factors = self._ring.factored(self._both(function))
        for root in (2, 3):
            while number % root**2 == 0:
                number //= root**2
        number = 1 if number > 0 and isqrt(number) ** 2 == number else number
        return prod((f for f, power in factors if power % 2), start=self._ring.constant(number))

    def _subject(self, subject: Element) -> Function:
        value: Function = evaluate(subject, self._curve.parameters, self._field.one)
        return value

    def _is_unit(self, function: Function) -> bool:
        factors = self._ring.factors(self._both(function))
        return bool(function) and all(f in self._units for f in factors)

    def _both(self, function: Function) -> Poly:
        return self._ring.product(function.numerator, function.denominator)

    def _norm(self, function: Function) -> Function:
        field = self._field
        return field(field.norm(function.numerator), field.norm(function.denominator))


def _operands(claim: Claim, curve: Curve, A: Point, B: Point) -> Sequence[Point | None]:
    return GENERIC[len(claim.operands)](curve, *map(curve.from_weierstrass, (A, B)))


def _residues(curve: Curve, U: Point) -> list[Element]:
    (u, v, *_), (a0, a1, a2, a3, a4, a6) = U, curve.weierstrass_coefficients()
    return [(a0 * v + a1 * u + a3) * v - (((u + a2) * u + a4) * u + a6)]


def _sum(curve: Curve, U: Point, V: Point) -> Point:
    """The chord-and-tangent law of the Weierstrass form."""
    (u1, v1), (u2, v2), (a0, a1, a2, a3, a4, _) = U, V, curve.weierstrass_coefficients()
    if U is V:
        slope = ((3 * u1 + 2 * a2) * u1 + a4 - a1 * v1) * (2 * a0 * v1 + a1 * u1 + a3) ** -1
    else:
        slope = (v2 - v1) * (u2 - u1) ** -1
    u3 = (a0 * slope + a1) * slope - a2 - u1 - u2
    return u3, slope * (u1 - u3) - v1 - (a1 * u3 + a3) * a0**-1
