"""Decides whether a program meets its claim as an identity between rational functions."""

from .claim import Claim
from .function_field import FunctionField
from .program import Program


def is_identity(program: Program, claim: Claim) -> bool:
    """Run `program` on generic points, and compare what comes out with the group law."""
    return all(_holds_in(FunctionField(claim.field, a), program, claim) for a in claim.cases_of_a)


def _holds_in(field: FunctionField, program: Program, claim: Claim) -> bool:
    arity = len(claim.operands)
    curve, points, zs = field.curve, field.points[:arity], field.zs[:arity]
    try:
        outputs = program.run(claim.encode(curve, points, zs), field(1))
    except ZeroDivisionError:
        return False
    z = claim.output_z(outputs, field(1))
    if not z:
        return False
    expected = claim.result.encode(*claim.expected(curve, points), z, curve.a)
    return not any(got - wanted for got, wanted in zip(outputs, expected, strict=True))
