"""The verdict on a formula."""

from dataclasses import dataclass

from .claim import Claim
from .counterexample import Counterexample, find_counterexample
from .program import Program


@dataclass(frozen=True, repr=False)
class Proof:
    """True if the formula is proved; otherwise false, with a counterexample."""

    claim: str
    holds: bool
    counterexample: Counterexample | None = None

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        if self.holds:
            return f"proved: {self.claim}"
        evidence = self.counterexample or "it is no identity, though right on every point tried"
        return f"refuted: {self.claim}\n{evidence}"


def prove(program: Program, claim: Claim) -> Proof:
    # Numbers go first: they refute at once a wrong formula whose polynomials would be huge.
    if counterexample := find_counterexample(program, claim):
        return Proof(str(claim), False, counterexample)

    from .identity import is_identity  # loads sympy

    return Proof(str(claim), is_identity(program, claim))
