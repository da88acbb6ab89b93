"""`Formula`: a text, what it claims to compute, and the program made from the two."""

import copy
import dataclasses
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import Any, Self

from koblitz_lab._checks import encoding, integer, integer_in, one_of
from koblitz_lab._formulas.prove.proof import Proof
from koblitz_lab._formulas.routine import SECOND, Routine, RoutineBuilder
from koblitz_lab._formulas.text.arguments import as_elements, bind
from koblitz_lab._formulas.text.assumption import Assumption, read_assumption
from koblitz_lab._formulas.text.claim import LAWS, Claim
from koblitz_lab._formulas.text.cost import Cost, cost_of
from koblitz_lab._formulas.text.database import (
    FIELDS,
    MAX_DECLARATIONS,
    MAX_FILE_BYTES,
    own_systems,
    read_system,
)
from koblitz_lab._formulas.text.equation import read_before_assigned
from koblitz_lab._formulas.text.latex import typeset
from koblitz_lab._formulas.text.lowering import MAX_CONSTANT_BITS, lower
from koblitz_lab._formulas.text.outputs import refuse_further_outputs
from koblitz_lab._formulas.text.program import Element, Operation, Program, embedded
from koblitz_lab._formulas.text.syntax import parse, subtracts, tokenize
from koblitz_lab._stored import stored


@stored
class Formula:
    """A point formula as a straight-line program, which can be run, counted and proved.

    The text reads X1, Y1, Z1, X2, ..., a and b, and assigns X3, Y3 and Z3 (the letters are those
    of the coordinates). An "add" that never mentions Z2 is taken as a "mixed-add".

    `coordinates` names one of the package's systems, or is the folder of any other, as for
    `load_formula`. `field` is "binary" or "prime", and only affine and xz coordinates leave it
    open: they are taken as prime if the text subtracts or negates. `a` limits the formula to
    curves with that a, and `assume` to any equations between its inputs and parameters, such as
    "Z1 = 1", "Z1 = Z2" or "b4 = 4*b".

    >>> f = Formula("X3 = X1^2; Y3 = Y1^2", computes="frobenius", coordinates="affine")
    >>> str(f.cost), bool(f.prove())
    ('2S', True)
    """

    def __init__(
        self,
        text: str,
        computes: str = "add",
        coordinates: str | os.PathLike[str] = "jacobian",
        *,
        field: str | None = None,
        a: int | None = None,
        name: str | None = None,
        source: str | None = None,
        assume: Iterable[str] = (),
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"the text of a formula must be a string, got {type(text).__name__}")
        if len(text) > MAX_FILE_BYTES:
            raise ValueError(f"the limit for a formula's text is {MAX_FILE_BYTES:,} characters")
        claim = _claim_for(text, computes, coordinates, field, a, assume)
        self._define(text, claim, name, source)

    def _define(self, text: str, claim: Claim, name: str | None, source: str | None) -> None:
        statements = parse(text)
        self._program = lower(statements, claim)
        refuse_further_outputs(statements, claim)
        self._text = dedent(text).strip()
        self._claim = claim
        self._name = name
        self._source = source
        is_open = claim.b_defaults_to_1  # then `_program` has b = 1, and `_general` any b
        self._general = lower(statements, claim, any_b=True) if is_open else self._program

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_hash"}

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
        a = self._claim.constants.get(self._claim.name_of_a)
        return a if isinstance(a, int) else None

    @property
    def assumptions(self) -> tuple[str, ...]:
        """All that the formula and its system say that they assume."""
        return self._claim.stated

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the shape's parameters, and then of the system's and the formula's own."""
        return self._claim.parameters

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
        """In the package's own binary systems, it is the cost on a Koblitz curve."""
        return cost_of(self._program)

    def cost_on(self, curve: Any) -> Cost:
        """The cost on `curve`. On a binary one, a product by an a or b above 1 is an M."""
        curve = getattr(curve, "weierstrass", curve)
        if not all(hasattr(curve, name) for name in "ab"):
            raise TypeError(f"expected a curve, got {type(curve).__name__}")
        return cost_of(self._program_for(int(curve.b)), a_is_small=int(curve.a) in (0, 1))

    def _program_for(self, b: int) -> Program:
        return self._program if b == 1 else self._general

    def _routine(self, parameters: Mapping[str, int] | None = None) -> Routine:
        """Without values for the parameters, those follow the first point, for any curve."""
        first, *second = self._claim.operands
        names = [*first.names.values(), *(self.parameters if parameters is None else ())]
        inputs = {name: i for i, name in enumerate(names)}
        inputs |= {n: SECOND + i for form in second for i, n in enumerate(form.names.values())}
        program = self._general if parameters is None else self._program_for(parameters.get("b", 1))
        builder = RoutineBuilder(2 * (self.field == "binary"))
        values = dict(zip(inputs, builder.inputs(inputs.values(), inputs), strict=True))
        return builder.finish(builder.apply(program, values, parameters or {}))

    def specialise(self, *, a: int) -> Self:
        """This formula for curves with the given a, without the work that they do not need."""
        a = _coefficient(a, self.field)
        if self.a not in (None, a):
            raise ValueError(f"the formula is for a = {self.a} only, got a = {a}")
        special = copy.copy(self)
        special._define(self.text, dataclasses.replace(self._claim, a=a), self.name, self.source)
        return special

    def prove(self) -> Proof:
        """Prove that the result is the group law's and find the exceptions, or refute it."""
        return self._proved()[0]

    def _proved(self) -> tuple[Proof, Claim]:
        """With the claim that the proof is on, which may add b = 1 to the formula's own."""
        from koblitz_lab._formulas.prove.prover import prove  # loads FLINT

        return prove(self._general, self._claim)

    def latex(self) -> str:
        """An `aligned` environment, for use in mathematics mode."""
        return typeset(parse(self.text))

    def __call__(self, /, *values: Element, **named: Element) -> tuple[Element, ...]:
        """Run on field elements, given in the order of `inputs` or by name; parameters go by name.

        In the package's own binary systems, b is 1 unless it is given.
        """
        claim, read = self._claim, self._program.reads
        assumed = {name for equation in claim.equations for name in equation.names}
        required = [name for name in self.inputs if name not in assumed or read(name)]
        required += filter(read, claim.parameters)
        allowed = (*self.inputs, *claim.parameters)
        given = bind("formula", self.inputs, required, allowed, values, named)
        elements, one = as_elements(given, self.field)
        program = self._program
        if claim.b_defaults_to_1 and elements.get("b", one) != one:
            program, claim = self._general, self._proved()[1]
            bind("formula", (), [*required, *filter(program.reads, "a")], allowed, (), given)
        _check_plain_assumptions(claim, given, elements, one)
        return program.run(elements, one)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Formula):
            return NotImplemented
        return (self._claim, self._general) == (other._claim, other._general)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """A product looks its formulas up on every call."""
        return hash((self._claim, self._general))

    def __repr__(self) -> str:
        title = f"Formula {self.name}" if self.name else "Formula"
        cost, general = str(self.cost), str(cost_of(self._general))
        costs = cost if cost == general else f"{cost}, or {general} where b ≠ 1"
        return f"<{title}: {self._claim}; {costs}>"

    def __str__(self) -> str:
        return self.text

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"


def _claim_for(
    text: str,
    computes: str,
    coordinates: str | os.PathLike[str],
    field: str | None,
    a: int | None,
    assume: Iterable[str],
) -> Claim:
    """Check the caller's words, and settle from the text what they leave open."""
    one_of(computes, "operation", LAWS)
    if isinstance(coordinates, os.PathLike) or (
        isinstance(coordinates, str) and "/" in coordinates
    ):
        loaded = read_system(Path(coordinates).absolute())
        name, fields = loaded.name, [loaded.shape.field]
    else:
        loaded, name = None, one_of(coordinates, "coordinates", own_systems())
        fields = [*own_systems()[name]]
    if field is None:
        field = fields[0] if len(fields) == 1 else "prime" if subtracts(text) else "binary"
    one_of(field, "field", FIELDS)
    a = None if a is None else _coefficient(a, field)
    claim = with_assumptions(Claim(computes, name, field, a, loaded=loaded), assume, text)
    if computes == "add" and loaded is None:
        mentioned = {token for _, statement in tokenize(text) for token in statement}
        mentioned |= {name for assumption in claim.assumptions for name in assumption.names}
        beyond_affine = [f"{letter}2" for letter in claim.system.beyond_affine]
        if beyond_affine and mentioned.isdisjoint(beyond_affine):
            return dataclasses.replace(claim, computes="mixed-add")
        if "Z2" in beyond_affine and "Z2" not in mentioned and not claim.shape.coefficients:
            return claim.assuming(read_assumption("Z2 = 1"))  # it reads T2, say
    return claim


def with_assumptions(claim: Claim, texts: Iterable[str], formula_text: str) -> Claim:
    """A new name in them is a parameter, if the formula or a second assumption reads it."""
    if not isinstance(texts, Iterable):
        raise TypeError(f"assume must be a list of strings, got {type(texts).__name__}")
    assumptions: list[Assumption] = []
    for text in [texts] if isinstance(texts, str) else texts:
        if len(assumptions) == MAX_DECLARATIONS:
            raise ValueError(f"the limit is {MAX_DECLARATIONS} assumptions")
        if not isinstance(text, str):
            raise TypeError(f"an assumption must be a string, got {type(text).__name__}")
        try:
            assumptions.append(read_assumption(text))
        except ValueError as error:
            raise ValueError(f"in the assumption {text[:80]!r}: {error}") from None
    known = (*claim.inputs, *claim.parameters)
    new = Counter(n for assumption in assumptions for n in assumption.names if n not in known)
    read = read_before_assigned(parse(formula_text)) if new else set()
    if len(new) > MAX_DECLARATIONS:
        raise ValueError(f"assumptions may bring at most {MAX_DECLARATIONS} new parameters")
    for name, uses in new.items():
        if name in claim.outputs or (uses == 1 and name not in read):
            raise ValueError(
                f"an assumption speaks of {name}, which is none of {', '.join(known)},"
                " nor a new parameter that the formula reads"
            )
    claim = dataclasses.replace(claim, own_parameters=(*claim.own_parameters, *new))
    return claim.assuming(*assumptions)


def _coefficient(a: int, field: str) -> int:
    number = integer_in(encoding(a), "a", 0, 1) if field == "binary" else integer(a, "a")
    if number.bit_length() > MAX_CONSTANT_BITS:
        raise ValueError(f"a may have at most {MAX_CONSTANT_BITS} bits, got {number.bit_length()}")
    return number


def _check_plain_assumptions(
    claim: Claim, given: Mapping[str, Element], elements: Mapping[str, Element], one: Element
) -> None:
    """Those that take no product to check, which `counting` would see."""
    for equation in claim.equations:
        if not all(name in given for name in equation.names):
            continue
        if isinstance(value := equation.constant(), int):
            holds = elements[equation.names[0]] == embedded(value, one)
        elif isinstance(equation.left, str) and isinstance(equation.right, str):
            holds = elements[equation.left] == elements[equation.right]
        else:
            continue
        if not holds:
            got = ", ".join(f"{name} = {given[name]}" for name in equation.names)
            raise ValueError(f"the formula is for {equation} only, got {got}")
