"""The formulas of one product: which serves for what, and whether they suit a curve."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from koblitz_lab._checks import listed
from koblitz_lab._formulas.catalogue import formula
from koblitz_lab._formulas.definition import Formula
from koblitz_lab._formulas.prove.finite_field import FiniteField
from koblitz_lab._formulas.prove.function_field import FunctionField
from koblitz_lab._formulas.prove.scene import generic_fields, scene_at, with_unit_z
from koblitz_lab._formulas.routines.conversions import algebra_of
from koblitz_lab._formulas.routines.model import CurveValues
from koblitz_lab._formulas.text.claim import CO_Z, Claim
from koblitz_lab._formulas.text.equation import Equation
from koblitz_lab._formulas.text.program import Element
from koblitz_lab._formulas.text.shape import Curve
from koblitz_lab._stored import as_call

MAPS = ("double", "triple", "frobenius")
_LADDER_ROLES = ("ladder", "diffadd", *CO_Z)
_ROLES = ("add", "mixed-add", *MAPS, "negate", "scale", "to-affine", "from-affine", *_LADDER_ROLES)
_WITH_UNIT_Z = {"add": 1, "ladder": 0, "diffadd": 0}  # the operand that may have it


class FormulaSet:
    """Proved formulas in one system, at most one for each role.

    A map may have a second one, in a `narrow` system that lacks some of the variables. The
    package's own sets are `trusted`: its tests prove them.
    """

    def __init__(self, formulas: Sequence[Formula], *, trusted: bool = False) -> None:
        self.formulas, self._trusted = tuple(formulas), trusted
        self._hash = hash(self.formulas)
        self.widest = max(formulas, key=lambda f: len(f._claim.system.variables))
        self.system = self.widest._claim.system
        self.algebra = algebra_of(self.system)
        self.roles: dict[str, Formula] = {}
        self.narrow: dict[str, Formula] = {}
        self._parameters: dict[tuple[Formula, CurveValues], dict[str, int]] = {}
        for f in sorted(formulas, key=lambda f: -len(f._claim.system.variables)):
            own, whole = algebra_of(f._claim.system), self.algebra.meaning
            is_narrow = {*own.meaning} < {*whole} and f.computes in {*MAPS} & {*self.roles}
            if f.field != self.widest.field or not (own.meaning == whole or is_narrow):
                lack = "".join(f", which do not determine {x}" for x in own.undetermined[:1])
                raise ValueError(
                    f"the formulas mix systems: {_title(self.widest)} is in {_system(self.widest)},"
                    f" and {_title(f)} in {_system(f)}{lack}"
                )
            if not (trusted or (proof := f.prove())):
                raise ValueError(f"{_title(f)} is {proof}")
            roles = self.narrow if is_narrow else self.roles
            if roles.setdefault(role := role_of(f), f) != f:
                raise ValueError(
                    f"{_title(roles[role])} and {_title(f)} are both for {role!r}; give one"
                )

    @property
    def is_for_a_ladder(self) -> bool:
        return bool(self.algebra.undetermined or {*_LADDER_ROLES} & {*self.roles})

    def require_every_coordinate(self) -> None:
        if missing := self.algebra.undetermined:
            raise ValueError(
                f"{self.system.name} coordinates do not determine {missing[0]}, so a product in"
                " them would be no point; only method='ladder' can recover it"
            )

    def places(self, f: Formula) -> list[int]:
        """Those of the variables of `f`, among the system's."""
        own = algebra_of(f._claim.system).meaning
        is_whole = own == self.algebra.meaning
        return [i if is_whole else self.algebra.meaning.index(m) for i, m in enumerate(own)]

    def parameters(self, f: Formula, curve: CurveValues) -> dict[str, int]:
        if (f, curve) not in self._parameters:
            claim = f._claim if self._trusted else f._proved()[1]
            self._parameters[f, curve] = parameters_of(f, claim, curve)
        return self._parameters[f, curve]

    def __repr__(self) -> str:
        names = ((f.name or f.computes).rpartition("/")[2] for f in self.formulas)
        return f"{self.system.name}[{', '.join(names)}]"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FormulaSet) and self.formulas == other.formulas

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return as_call(formula_set, self.formulas)


def formula_set(given: Iterable[Formula | str]) -> FormulaSet:
    """From formulas, or the names of built-in ones."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"formulas must be a list of formulas, got {type(given).__name__}")
    items = tuple(listed(given, "formulas"))
    for item in items:
        if not isinstance(item, Formula | str):
            raise TypeError(
                f"each of formulas must be a Formula or a name, got {type(item).__name__}"
            )
    if not items:
        raise ValueError("formulas is empty; give an addition and a doubling, say")
    return _formula_set(items)


@lru_cache(maxsize=64)
def _formula_set(items: tuple[Formula | str, ...]) -> FormulaSet:
    return FormulaSet([formula(item) if isinstance(item, str) else item for item in items])


def parameters_of(f: Formula, claim: Claim, curve: CurveValues) -> dict[str, int]:
    """The encodings of the parameters of `f`, such that its assumptions hold on the curve."""
    if f.field != curve.field:
        raise ValueError(f"{_title(f)} is for {f.field} curves, and {curve.name} is not one")
    field, known = curve.model.field, curve.model.match(claim.shape)
    if known is None:
        cure = "; its .weierstrass is" * bool(curve.shape and claim.shape.coefficients)
        raise ValueError(
            f"{_title(f)} is for {claim.shape.name}, with {claim.shape.equations[0]} and the law"
            f" in their text, and {curve.name} is not one{cure}"
        )
    equations = claim.on_parameters
    for count in range(len(equations) + 1):  # so as to name the first that fails
        values = next(_solutions(claim, field, equations[:count], known), None)
        if values is None:
            raise _unmet(f, equations[count - 1], curve)
    assert values is not None
    for name in claim.parameters:
        if name not in values and (f._general.reads(name) or name in claim.system.parameters):
            raise ValueError(f"the assumptions of {_title(f)} give no value for {name}")
    for fact in claim.facts:
        if not field.has(fact, Curve(claim.shape, values, field.one)):
            raise _unmet(f, fact, curve)
    return {name: field.number(value) for name, value in values.items()}


def role_of(f: Formula) -> str:
    claim = f._claim
    if f.computes not in _ROLES:
        raise ValueError(f"a product has no use for {_title(f)}, which computes {f.computes}")
    given = [*claim.on_parameters, *claim.shared_z]
    on_inputs = [equation for equation in claim.equations if equation not in given]
    if not on_inputs:
        return f.computes
    wider = replace(claim, assumptions=tuple(a for a in claim.assumptions if a not in on_inputs))
    forms = [wider.operands[_WITH_UNIT_Z[f.computes]]] if f.computes in _WITH_UNIT_Z else []

    def unmet(field: FunctionField) -> list[Equation]:
        inputs = scene_at(wider, with_unit_z(forms, field.symbols, field.one), field.one).inputs
        return [equation for equation in on_inputs if equation.residue(inputs, field.one)]

    if failures := [equation for field in generic_fields(wider) for equation in unmet(field)]:
        raise ValueError(
            f"{_title(f)} assumes {failures[0]}, which the points in a product do not meet;"
            " only an addition's second point, and a ladder's difference, can have Z = 1"
        )
    return "mixed-add" if f.computes == "add" else f.computes


def _solutions(
    claim: Claim, field: FiniteField, equations: Sequence[Equation], known: Mapping[str, Element]
) -> Iterator[Mapping[str, Element]]:
    """Solves each equation once it has one unknown; one that never has is left alone."""
    for equation in equations:
        unknown = [name for name in equation.names if name not in known]
        if len(unknown) > 1:
            continue
        candidates = [known]
        if unknown:
            free = FunctionField.free(claim.field, claim.parameters)
            poly = equation.residue(free.symbols, free.one).numerator
            coefficients = free.ring.coefficients(poly, unknown[0])
            roots = field.roots([field.value(free.ring, c, known) for c in coefficients])
            candidates = [{**known, unknown[0]: root} for root in roots]
        for values in candidates:
            try:
                holds = equation.residue(values, field.one).is_zero()
            except ZeroDivisionError:
                continue
            if holds:
                yield from _solutions(claim, field, [e for e in equations if e != equation], values)
        return
    yield known


def _unmet(f: Formula, assumption: object, curve: CurveValues) -> ValueError:
    return ValueError(f"{_title(f)} assumes {assumption}, which {curve.name} does not meet")


def _title(f: Formula) -> str:
    return f.name or f"the formula for {f.computes!r}"


def _system(f: Formula) -> str:
    return f"{f.field} {f.coordinates} coordinates"
