"""Finds the inputs on which a proved formula does not give the right point.

The formula's identity extends by continuity, so its result is right wherever it divides by no
zero and its Z3 is not zero. The suspects are therefore the factors of its divisors and of Z3.

On a Weierstrass curve, Z3 = 0 is right too if the tuple is that of the point at infinity, which
one other output, the witness, tells. The tuples that fail are those that the formula scales by
zero. They form hypersurfaces among the inputs, so it is enough to try the generic point of each:
the few on the boundary one by one, and the others by a norm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm, prod

from koblitz_lab._formulas.prove.completeness import unless_assumed_away
from koblitz_lab._formulas.prove.condition import Condition
from koblitz_lab._formulas.prove.encoding import encoding_of
from koblitz_lab._formulas.prove.function_field import Function, FunctionField
from koblitz_lab._formulas.prove.interior import Interior
from koblitz_lab._formulas.prove.polynomial import Polynomial
from koblitz_lab._formulas.prove.ring import Poly
from koblitz_lab._formulas.prove.scene import Placement, Scene, generic_fields, scene_at
from koblitz_lab._formulas.text.claim import Claim
from koblitz_lab._formulas.text.coordinates import Form
from koblitz_lab._formulas.text.equation import evaluate, names_in
from koblitz_lab._formulas.text.program import Program
from koblitz_lab._formulas.text.shape import Curve

_NAMES = {1: ["P"], 2: ["P", "Q"], 3: ["P1", "P2", "P3"]}

# By the number of operands: each operand in turn at infinity.
_AT_INFINITY: dict[int, list[Placement]] = {
    1: [lambda curve, A, B: [None]],
    2: [lambda curve, A, B: [None, B], lambda curve, A, B: [A, None]],
    3: [
        lambda curve, A, B: [None, A, A],
        lambda curve, A, B: [B, None, B],
        lambda curve, A, B: [curve.negate(A), A, None],
    ],
}
_EQUAL: dict[int, Placement] = {2: lambda curve, A, B: [A, A]}
_OPPOSITE: dict[int, Placement] = {
    2: lambda curve, A, B: [A, curve.negate(A)],
    3: lambda curve, A, B: [curve.negate(curve.double(A)), A, curve.negate(A)],
}


def find_exceptions(program: Program, claim: Claim) -> tuple[Condition, ...]:
    search = _Search(program, claim)
    inner = [c for field in generic_fields(claim) for c in search.in_the_interior(field)]
    inner = unless_assumed_away(list(dict.fromkeys(inner)), claim)
    boundary = search.on_the_boundary(inner) if claim.shape.is_weierstrass else []
    return tuple(dict.fromkeys([*boundary, *inner]))


@dataclass(frozen=True)
class _Stratum:
    """The generic inputs of one placement, and whether the formula fails on them."""

    scene: Scene
    fails: bool

    def has(self, polynomial: Polynomial) -> bool:
        return not polynomial.value(self.scene.inputs, self.scene.curve.one)


class _Search:
    def __init__(self, program: Program, claim: Claim) -> None:
        self._program, self._claim = program, claim
        self._arity = len(claim.operands)
        self._names = _NAMES[self._arity]
        # The user's own names, with no relation between them but the plainest assumptions.
        self._free = FunctionField.free(claim.field, claim.inputs, claim.parameters)
        self._ring = self._free.ring
        self._symbols = dict(self._free.symbols)
        for equation in claim.equations:
            sides = sorted((equation.left, equation.right), key=self._place_among_inputs)
            if sides[1] in claim.inputs and isinstance(sides[0], int | str):
                self._symbols[str(sides[1])] = evaluate(sides[0], self._symbols, self._free.one)
        self._strata: dict[Placement | None, list[_Stratum]] = {None: []}

    def in_the_interior(self, field: FunctionField) -> Iterator[Condition]:
        """Where the points are finite, and on a Weierstrass curve have different x."""
        interior = Interior(field, self._claim)
        for suspect, witness in self._suspects:
            f = self._plain(suspect)
            if interior.is_never_zero(f):
                continue
            if witness is None or self._ring.divides(suspect, witness):
                yield self._condition([f], self._meaning(interior, f))
                continue
            rest = min(self._ring.remainder(witness, suspect), witness, key=len)
            for g in map(self._plain, self._ring.factors(rest)):
                if interior.meet(f, g):
                    is_whole = interior.implies(f, g) and not self._is_ever_right_where(f)
                    yield self._condition([f] if is_whole else [f, g], self._meaning(interior, f))

    def on_the_boundary(self, known: Sequence[Condition]) -> list[Condition]:
        """Where a point is at infinity, or two have one x."""
        forms, found = self._claim.operands, []
        for form, name, placement in zip(
            forms, self._names, _AT_INFINITY[self._arity], strict=True
        ):
            if self._fails(placement):
                found.append(self._condition([self._z(form)], f"{name} is the neutral element"))
        equal, opposite = (self._fails(table.get(self._arity)) for table in (_EQUAL, _OPPOSITE))
        if equal or opposite:
            P, Q = self._names[-2:]
            sign = "±" if equal and opposite else "" if equal else "−"
            found.append(self._condition(self._same_point(sign), f"{P} = {sign}{Q}"))
        for stratum in self._at(lambda curve, A, B: [None] * self._arity):
            covered = any(all(map(stratum.has, c.polynomials)) for c in (*found, *known))  # type: ignore[arg-type]
            if stratum.fails and not covered:
                zs = list(dict.fromkeys(map(self._z, forms)))
                found.append(self._condition(zs, "every point is the neutral element"))
        return found

    @cached_property
    def _suspects(self) -> list[tuple[Poly, Poly | None]]:
        """Each polynomial whose zeros may fail, with the witness that can clear them."""
        operations, one = self._program.operations, self._free.one
        values = self._program.values(self._symbols, one)
        constants = (x for step in operations for x in step.operands if isinstance(x, Fraction))
        divisors = [values[str(step.operands[0])] for step in operations if step.kind == "invert"]
        divisors.append(lcm(*(x.denominator for x in constants)) * one)
        tested: list[tuple[Function, Poly | None]] = [(divisor, None) for divisor in divisors]
        for form in self._claim.results:
            encoding = encoding_of(form.system)
            variables = {variable: values[name] for variable, name in form.names.items()}
            witness = variables[encoding.witness].numerator if encoding.witness else None
            tested += [(g.value(values | variables, one), witness) for g in encoding.guards]
        suspects: list[tuple[Poly, Poly | None]] = []
        for value, witness in tested:
            for factor in sorted(self._ring.factors(value.numerator), key=len):
                if not any(factor == f and (w is None or w is witness) for f, w in suspects):
                    suspects.append((factor, witness))
        return suspects

    def _at(self, placement: Placement | None) -> list[_Stratum]:
        if placement not in self._strata:
            self._strata[placement] = []
            for field in generic_fields(self._claim, placement):
                try:
                    scene = scene_at(self._claim, field.symbols, field.one, placement)
                except ZeroDivisionError:
                    continue
                self._strata[placement].append(_Stratum(scene, not self._is_right_on(scene)))
        return self._strata[placement]

    def _is_right_on(self, scene: Scene) -> bool:
        if (outputs := scene.run(self._program)) is None:
            return False
        witness = encoding_of(self._claim.result).witness
        return all(
            scene.scales(form, outputs) is not None
            or (witness and scene.variables(form, outputs)[witness])
            for form in self._claim.results
        )

    def _fails(self, placement: Placement | None) -> bool:
        return any(stratum.fails for stratum in self._at(placement))

    def _is_ever_right_where(self, f: Polynomial) -> bool:
        n = self._arity
        placements = [*_AT_INFINITY[n], _EQUAL.get(n), _OPPOSITE.get(n)]
        return any(s.has(f) and not s.fails for p in placements for s in self._at(p))

    def _meaning(self, interior: Interior, f: Polynomial) -> str | None:
        if not f.names:
            return "the characteristic divides this number"
        for name, P in zip(self._names, interior.scene.points, strict=True):
            for letter, coordinate in zip(self._claim.shape.coordinates, P, strict=True):
                if interior.are_associates(f, coordinate):
                    return f"{name} has {letter} = 0"
        if self._claim.shape.is_weierstrass or self._arity != 2:
            return None
        cases = {"P = Q": _EQUAL[2], "P = −Q": _OPPOSITE[2]}
        among = [case for case, p in cases.items() if any(s.has(f) for s in self._at(p))]
        return f"this includes {' and '.join(among)}" if among else None

    def _same_point(self, sign: str) -> list[Polynomial]:
        """That the last two operands are equal, opposite, or either."""
        system, one = self._claim.system, self._free.one
        first, second = map(self._variables, self._claim.operands[-2:])
        reading = encoding_of(system).reading
        P, Q = (tuple(r.value(v, one) for r in reading.values()) for v in (first, second))
        if len(P) < 2 or sign == "±":
            return [self._without_guards(x - y) for x, y in zip(P[:1], Q, strict=False)]
        if sign:
            Q = Curve(system.shape, self._symbols, one).negate(Q)
        elif set(system.shape.coordinates).isdisjoint(names_in(side := system.equations[1].right)):
            # The system's own second ratio, such as L/Z, is shorter than y.
            P, Q = (P[0], evaluate(side, first, one)), (Q[0], evaluate(side, second, one))
        return [self._without_guards(x - y) for x, y in zip(P, Q, strict=True)]

    def _variables(self, form: Form) -> dict[str, Function]:
        """A form that lacks its Z has 1 there."""
        ones = dict.fromkeys(form.system.variables, self._free.one)
        return self._symbols | ones | {v: self._symbols[name] for v, name in form.names.items()}

    def _guards(self, form: Form) -> list[Poly]:
        variables, guards = self._variables(form), encoding_of(form.system).guards
        return [guard.value(variables, self._free.one).numerator for guard in guards]

    def _z(self, form: Form) -> Polynomial:
        return self._plain(self._guards(form)[0])

    def _without_guards(self, function: Function) -> Polynomial:
        guards = [guard for form in self._claim.operands for guard in self._guards(form)]
        factors = [f for f in self._ring.factors(function.numerator) if f not in guards]
        return self._plain(
            prod(factors, start=self._ring.constant(1)) if function else 0 * guards[0]
        )

    def _plain(self, poly: Poly) -> Polynomial:
        return self._ring.plain(poly, (*self._claim.parameters, *self._sorted_inputs))

    @cached_property
    def _sorted_inputs(self) -> list[str]:
        """X1, X2, Y1, …: the order in which formulas are usually printed."""
        variables = self._claim.operands[0].system.variables
        return [f.names[v] for v in variables for f in self._claim.operands if v in f.names]

    def _place_among_inputs(self, side: object) -> int:
        return self._claim.inputs.index(side) if side in self._claim.inputs else -1

    def _condition(self, polynomials: Sequence[Polynomial], meaning: str | None) -> Condition:
        return Condition(tuple(polynomials), self._claim, meaning)
