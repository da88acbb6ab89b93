"""What a formula is said to compute, in which coordinates, and under which assumptions."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

from koblitz_lab._formulas.text.assumption import Assumption, Fact
from koblitz_lab._formulas.text.coordinates import Form, System, affine_system
from koblitz_lab._formulas.text.database import own_systems
from koblitz_lab._formulas.text.equation import Equation
from koblitz_lab._formulas.text.program import Constant
from koblitz_lab._formulas.text.shape import Curve, Point, Shape
from koblitz_lab._stored import stored

CO_Z = ("co-z-add", "co-z-conjugate-add")

# In the last two, the first point is the difference of the third and the second.
LAWS: dict[str, Callable[..., list[Point]]] = {
    "add": lambda curve, P, Q: [curve.add(P, Q)],
    "mixed-add": lambda curve, P, Q: [curve.add(P, Q)],
    "double": lambda curve, P: [curve.double(P)],
    "triple": lambda curve, P: [curve.add(curve.double(P), P)],
    "negate": lambda curve, P: [curve.negate(P)],
    "frobenius": lambda curve, P: [tuple(x * x for x in P)],
    "scale": lambda curve, P: [P],
    "to-affine": lambda curve, P: [P],
    "from-affine": lambda curve, P: [P],
    CO_Z[0]: lambda curve, P, Q: [curve.add(P, Q), P],
    CO_Z[1]: lambda curve, P, Q: [curve.add(P, Q), curve.add(P, curve.negate(Q))],
    "diffadd": lambda curve, _, P, Q: [curve.add(P, Q)],
    "ladder": lambda curve, _, P, Q: [curve.double(P), curve.add(P, Q)],
}
_OPERANDS = {"add": 2, "mixed-add": 2, "diffadd": 3, "ladder": 3} | dict.fromkeys(CO_Z, 2)
_RESULTS = {"diffadd": (5,), "ladder": (4, 5)}


@stored
@dataclass(frozen=True)
class Claim:
    computes: str
    coordinates: str
    field: str
    a: int | None  # None leaves it free
    _: KW_ONLY
    assumptions: tuple[Assumption, ...] = ()
    own_parameters: tuple[str, ...] = ()
    loaded: System | None = None  # None for a system of the package's own

    def __post_init__(self) -> None:
        fields = [self.loaded.shape.field] if self.loaded else [*own_systems()[self.coordinates]]
        if self.field not in fields:
            raise ValueError(
                f"{self.coordinates} coordinates are for {fields[0]} curves, "
                f"got field={self.field!r}"
            )
        if self.computes == "frobenius" and self.field != "binary":
            raise ValueError("the Frobenius map is for binary curves, got a prime one")
        if self.computes == "frobenius" and not self.shape.coefficients:
            raise ValueError(f"the Frobenius map is for Koblitz curves, got {self.shape.name}")
        if self.system.is_affine and self.computes in (
            "mixed-add",
            "to-affine",
            "from-affine",
            *CO_Z,
        ):
            raise ValueError(f"{self.computes} needs coordinates with a Z, got affine ones")
        if self.a is not None and self.name_of_a not in self.shape.parameters:
            raise ValueError(f"{self.shape.name} have no parameter a")
        for fact in self.facts:
            self._check(fact)

    def _check(self, fact: Fact) -> None:
        if fact.field != self.field:
            raise ValueError(f"the assumption '{fact}' is for {fact.field} fields")
        if not set(fact.names) <= set(self.parameters):
            raise ValueError(f"the assumption '{fact}' may speak of parameters only")
        if fact.kind == "odd order" and not self.shape.weierstrass:
            raise ValueError(f"the assumption '{fact}' needs the shape's Weierstrass form")

    def __str__(self) -> str:
        curves = self.shape.name + (f" over {self.field} fields" if self.loaded else "")
        assumed = f" with {', '.join(self.stated)}" if self.assumed else ""
        return f"{self.computes} in {self.coordinates} coordinates on {curves}{assumed}"

    def assuming(self, *more: Assumption) -> Self:
        return replace(self, assumptions=(*self.assumptions, *more))

    @property
    def system(self) -> System:
        return self.loaded or own_systems()[self.coordinates][self.field]

    @property
    def shape(self) -> Shape:
        return self.system.shape

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*self.shape.parameters, *self.system.parameters, *self.own_parameters)

    @property
    def name_of_a(self) -> str:
        return (*self.shape.coefficients, "a")[0]

    @property
    def assumed(self) -> tuple[Assumption, ...]:
        """Every assumption: the system's, the one on a, and the formula's own."""
        on_a = [] if self.a is None else [Equation.read(f"{self.name_of_a} = {self.a}")]
        own = [*on_a, *self.shared_z, *self.assumptions]
        return tuple(dict.fromkeys([*self.system.assumptions, *own]))

    @property
    def stated(self) -> tuple[str, ...]:
        return tuple(map(str, self.assumed))

    @property
    def shared_z(self) -> list[Equation]:
        """What a co-Z addition assumes."""
        letters = self.system.beyond_affine if self.computes in CO_Z else ()
        return [Equation.read(f"{letter}1 = {letter}2") for letter in letters]

    @property
    def equations(self) -> list[Equation]:
        return [assumption for assumption in self.assumed if isinstance(assumption, Equation)]

    @property
    def on_parameters(self) -> list[Equation]:
        """The equations that speak of no input."""
        return [e for e in self.equations if set(e.names) <= set(self.parameters)]

    @property
    def facts(self) -> list[Fact]:
        return [assumption for assumption in self.assumed if isinstance(assumption, Fact)]

    @property
    def constants(self) -> dict[str, Constant]:
        """The parameters that an assumption sets to a number."""
        found: dict[str, Constant] = {}
        for equation in self.equations:
            value = equation.constant()
            if value is not None and equation.names[0] in self.parameters:
                if self.field == "prime":
                    found[equation.names[0]] = value
                elif {equation.left, equation.right} == {equation.names[0], value}:
                    found[equation.names[0]] = value.numerator % 2
        return found

    @property
    def b_defaults_to_1(self) -> bool:
        """So it is in the package's own binary systems, unless an assumption speaks of b."""
        is_open = all("b" not in assumption.names for assumption in self.assumptions)
        return self.field == "binary" and self.loaded is None and is_open

    @property
    def operands(self) -> tuple[Form, ...]:
        if self.computes == "from-affine":
            return (Form(affine_system(self.shape), 1),)
        indices = range(1, _OPERANDS.get(self.computes, 1) + 1)
        return tuple(Form(self.system, i, (self.computes, i) == ("mixed-add", 2)) for i in indices)

    @property
    def result(self) -> System:
        return affine_system(self.shape) if self.computes == "to-affine" else self.system

    @property
    def results(self) -> tuple[Form, ...]:
        if self.computes in CO_Z:
            return Form(self.system, 3), Form(self.system, 4, z_index=3)
        return tuple(Form(self.result, index) for index in _RESULTS.get(self.computes, (3,)))

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(name for form in self.operands for name in form.names.values())

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for form in self.results for name in form.names.values()))

    def expected(self, curve: Curve, points: Sequence[Point]) -> list[Point]:
        """The affine point that each result should stand for."""
        return LAWS[self.computes](curve, *points)
