"""`Formula`: a text, what it claims to compute, and the program made from the two."""

import copy
import dataclasses
from numbers import Integral
from textwrap import dedent
from typing import Self

from koblitz_lab._checks import brief, integer, integer_in, one_of

from .claim import LAWS, Claim
from .coordinates import SYSTEMS
from .cost import Cost, cost_of
from .latex import typeset
from .lowering import lower
from .program import Element, Operation
from .proof import Proof, prove
from .syntax import parse, subtracts, tokenize


class Formula:
    """A point formula as a straight-line program, which can be run, counted and proved.

    The text reads X1, Y1, Z1, X2, ..., a and b, and assigns X3, Y3 and Z3 (the letters are those
    of the coordinates). An "add" that never mentions Z2 is taken as a "mixed-add".

    `field` is "binary" or "prime", and only affine coordinates leave it open: they are taken as
    prime if the text subtracts or negates. `a` limits the formula to curves with that a.

    >>> f = Formula("X3 = X1^2; Y3 = Y1^2", computes="frobenius", coordinates="affine")
    >>> str(f.cost), bool(f.prove())
    ('2S', True)
    """

    def __init__(
        self,
        text: str,
        computes: str = "add",
        coordinates: str = "jacobian",
        *,
        field: str | None = None,
        a: int | None = None,
        name: str | None = None,
        source: str | None = None,
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"the text of a formula must be a string, got {type(text).__name__}")
        self._define(text, _claim_for(text, computes, coordinates, field, a), name, source)

    def _define(self, text: str, claim: Claim, name: str | None, source: str | None) -> None:
        self._program = lower(parse(text), claim)
        self._text = dedent(text).strip()
        self._claim = claim
        self._name = name
        self._source = source

    @property
    def text(self) -> str:
        return self._text

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def source(self) -> str | None:
        """Where the formula comes from."""
        return self._source

    @property
    def computes(self) -> str:
        return self._claim.computes

    @property
    def coordinates(self) -> str:
        return self._claim.coordinates

    @property
    def field(self) -> str:
        """Either "binary" or "prime"."""
        return self._claim.field

    @property
    def a(self) -> int | None:
        """The coefficient that the formula is limited to, if it is."""
        return self._claim.a

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the coordinates that go in, in the order that a call takes them."""
        return self._claim.inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return self._claim.outputs

    @property
    def operations(self) -> tuple[Operation, ...]:
        """Three-address code. It writes each name once, and has no dead operation."""
        return self._program.operations

    @property
    def cost(self) -> Cost:
        return cost_of(self._program)

    def specialise(self, *, a: int) -> Self:
        """This formula for curves with the given a, without the work that they do not need."""
        a = _coefficient(a, self.field)
        if self.a not in (None, a):
            raise ValueError(f"the formula is for a = {self.a} only, got a = {a}")
        special = copy.copy(self)
        special._define(self.text, dataclasses.replace(self._claim, a=a), self.name, self.source)
        return special

    def prove(self) -> Proof:
        """Prove that the result is the group law's wherever Z3 and every divisor are not zero."""
        return prove(self._program, self._claim)

    def latex(self) -> str:
        """An `aligned` environment, for use in mathematics mode."""
        return typeset(parse(self.text))

    def __call__(self, /, *values: Element, **named: Element) -> tuple[Element, ...]:
        """Run on field elements, given in the order of `inputs` or by name; a and b go by name."""
        given = self._bind(values, named)
        one = _unit_among(given)
        elements = {name: self._as_element(name, value, one) for name, value in given.items()}
        if self.a is not None and "a" in elements and elements["a"] != self.a * one:
            raise ValueError(f"the formula is for a = {self.a} only, got a = {given['a']}")
        if self.field == "binary" and elements.get("b", one) != one:
            raise ValueError(f"binary formulas are for b = 1 only, got b = {given['b']}")
        return self._program.run(elements, one)

    def _bind(self, values: tuple[Element, ...], named: dict[str, Element]) -> dict[str, Element]:
        required = [*self.inputs, *filter(self._program.reads, "ab")]
        takes = f"the formula takes {', '.join(required)}"
        if len(values) > len(self.inputs):
            raise TypeError(f"{takes}; got {len(values)} coordinates (a and b go by name)")
        given = dict(zip(self.inputs, values, strict=False))
        for name in named:
            if name in given or name not in (*self.inputs, "a", "b"):
                raise TypeError(f"{takes}; got {name}{' twice' if name in given else ''}")
        given |= named
        if missing := [name for name in required if name not in given]:
            raise TypeError(f"{takes}; missing {', '.join(missing)}")
        return given

    def _as_element(self, name: str, value: Element, one: Element) -> Element:
        if not isinstance(value, Integral):
            return value
        if self.field == "binary" and value not in (0, 1):
            raise ValueError(
                f"{name} must be 0, 1 or an element of the binary field, got {brief(int(value))}"
            )
        return int(value) * one

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Formula):
            return NotImplemented
        return (self._claim, self._program) == (other._claim, other._program)

    def __hash__(self) -> int:
        return hash((self._claim, self._program))

    def __repr__(self) -> str:
        title = f"Formula {self.name}" if self.name else "Formula"
        return f"<{title}: {self._claim}; {self.cost}>"

    def __str__(self) -> str:
        return self.text

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"


def _claim_for(
    text: str, computes: str, coordinates: str, field: str | None, a: int | None
) -> Claim:
    """Check the caller's words, and settle from the text what they leave open."""
    one_of(computes, "operation", LAWS)
    system = SYSTEMS[one_of(coordinates, "coordinates", SYSTEMS)]
    tokens = {token for _, statement in tokenize(text) for token in statement}
    if field is None:
        field = system.field or ("prime" if subtracts(text) else "binary")
    one_of(field, "field", ("binary", "prime"))
    if computes == "add" and not system.is_affine and tokens.isdisjoint(system.names(2)[2:]):
        computes = "mixed-add"
    return Claim(computes, coordinates, field, None if a is None else _coefficient(a, field))


def _coefficient(a: int, field: str) -> int:
    return integer_in(a, "a", 0, 1) if field == "binary" else integer(a, "a")


def _unit_among(values: dict[str, Element]) -> Element:
    """The 1 of the field that the values lie in."""
    for name, value in values.items():
        if isinstance(value, float | str | tuple | list | None):
            raise TypeError(f"{name} must be a field element, got {type(value).__name__}")
    for value in values.values():
        if not isinstance(value, Integral):
            return value.field(1) if hasattr(value, "field") else value**0
    raise TypeError("a formula runs on field elements, got integers only")
