"""The verdict on a formula."""

from dataclasses import dataclass

from koblitz_lab._formulas.prove.condition import Condition
from koblitz_lab._formulas.prove.counterexample import Counterexample
from koblitz_lab._stored import stored


@stored
@dataclass(frozen=True, repr=False)
class Proof:
    """True if the formula is proved; otherwise false, with a counterexample.

    A proved formula is right on all inputs that meet its `assumptions`, but for those on which
    one of its `exceptions` holds.
    """

    claim: str
    holds: bool
    counterexample: Counterexample | None = None
    assumptions: tuple[str, ...] = ()
    _exceptions: tuple[Condition, ...] | None = None  # None if it was stored without them

    @property
    def exceptions(self) -> tuple[Condition, ...]:
        """The conditions under which the result of a proved formula is not the right point."""
        if not self.holds:
            raise ValueError(
                "a refuted formula has no list of exceptions, since it is wrong on nearly all"
                " inputs; see its counterexample"
            )
        if self._exceptions is None:
            raise ValueError(
                "this proof was stored without its exceptions; prove the formula again"
            )
        return self._exceptions

    @property
    def complete_if(self) -> tuple[str, ...] | None:
        """Further assumptions that would leave no exception, or None if none are known."""
        if not self.holds or not all(exception.avoided_if for exception in self.exceptions):
            return None
        facts = {fact for exception in self.exceptions for fact in exception.avoided_if}
        return tuple(sorted(facts, key=lambda fact: (len(fact), fact)))

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        if self.holds:
            return f"proved: {self.claim}"
        evidence = self.counterexample or "it is no identity, though right on every point tried"
        return f"refuted: {self.claim}\n{evidence}"
