"""Proves or refutes a claim, and settles what a formula for binary curves leaves unsaid."""

from functools import lru_cache

from koblitz_lab._formulas.prove.exceptions import find_exceptions
from koblitz_lab._formulas.prove.function_field import FunctionField
from koblitz_lab._formulas.prove.proof import Proof
from koblitz_lab._formulas.prove.refutation import find_counterexample
from koblitz_lab._formulas.prove.scene import generic_fields, scene_at
from koblitz_lab._formulas.text.claim import Claim
from koblitz_lab._formulas.text.equation import Equation
from koblitz_lab._formulas.text.program import Program


@lru_cache(maxsize=512)
def prove(program: Program, claim: Claim) -> tuple[Proof, Claim]:
    """The verdict, and the claim that it is on: the widest reading of `claim` that holds."""
    readings = [reading for reading in _readings(claim) if generic_fields(reading)]
    if not readings:
        raise ValueError(
            f"cannot prove {claim}: no points of an elliptic curve meet these assumptions"
        )
    for reading in readings:
        refutation = refute(program, reading)
        if refutation is None:
            exceptions = find_exceptions(program, reading)
            return Proof(str(reading), True, None, reading.stated, exceptions), reading
    assert refutation is not None
    return Proof(str(claim), False, refutation.counterexample, claim.stated), claim


def refute(program: Program, claim: Claim, *, by_numbers_only: bool = False) -> Proof | None:
    """None if the claim holds."""
    fields = generic_fields(claim)
    # Numbers go first: they refute at once a wrong formula whose polynomials would be huge.
    for field in fields:
        if example := find_counterexample(program, claim, field):
            return Proof(str(claim), False, example, claim.stated)
    for field in [] if by_numbers_only else fields:
        if not holds_in(field, program, claim):
            example = find_counterexample(program, claim, field, is_known_wrong=True)
            return Proof(str(claim), False, example, claim.stated)
    return None


def holds_in(field: FunctionField, program: Program, claim: Claim) -> bool:
    """Run `program` on generic points, and compare what comes out with the group law."""
    try:
        scene = scene_at(claim, field.symbols, field.one)
        outputs = scene.run(program)
        expected = scene.expected(outputs)
    except ZeroDivisionError:
        raise ValueError(
            f"cannot prove {claim}: under these assumptions, the group law has no result that the"
            " coordinates can write"
        ) from None
    return outputs is not None and scene.is_readable(outputs) and outputs == expected


def _readings(claim: Claim) -> list[Claim]:
    """From the widest. In the package's own binary systems, Koblitz curves are enough."""
    if claim.field != "binary" or (claim.loaded and claim.computes != "frobenius"):
        return [claim]
    a, b = claim.shape.coefficients
    is_bit = Equation(Equation.read(f"{a}^2 = 0").left, a, f"{a} = 0 or 1")
    on_a = [] if a in claim.constants else [is_bit]
    on_b = [] if b in claim.constants else [Equation.read(f"{b} = 1")]
    choices = [[], on_a, on_b, on_a + on_b] if claim.computes != "frobenius" else [on_a + on_b]
    return list(dict.fromkeys(claim.assuming(*choice) for choice in choices))
