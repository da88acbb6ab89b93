"""The expansion of least weight in any digit set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from koblitz_lab._algebra.bases import form
from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._checks import integer_in
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.columns import SIGNED_BITS, from_columns, stored_columns
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.radix import checked_base, radix
from koblitz_lab._recoding.recoder import OwnBaseRecoder, Recoder, Setting
from koblitz_lab._recoding.terms import Digit, Number, checked_digits, number, parts, plain
from koblitz_lab._recoding.transducer import Transducer

if TYPE_CHECKING:  # they need numpy, which is loaded only once this recoder is used
    from koblitz_lab._recoding.carries import LeastWeight
    from koblitz_lab._recoding.look_ahead import LookAhead

_MAX_LOOK_AHEAD = 16


@dataclass(frozen=True)
class Minimal(OwnBaseRecoder):
    """The fewest terms, at most one in a column, with these digits, their negatives and 0.

    The digits are integers, elements of Z[τ], or tuples of either; by default ±1, or for n
    scalars {0, ±1}ⁿ. The base is τ if a digit is in Z[τ], and otherwise 2 unless given.

    With `look_ahead`, it is the sparsest recoder on average that runs from the high end and writes
    each digit after reading so many more bits. Its last columns may hold several terms.
    """

    name = "minimal"

    digits: tuple[Digit, ...] | None = None
    base: Number | None = None
    look_ahead: int | None = None

    def __post_init__(self) -> None:
        digits = None if self.digits is None else _checked_digits(self.digits)
        numbers = [z for digit in digits or () for z in parts(digit)]
        elements = sorted((z for z in numbers if isinstance(z, ZTau)), key=lambda z: not z.b)
        natural = tau(elements[0].mu) if elements else 2
        base = natural if self.base is None else checked_base(self.base)
        if not all(radix(base).takes(plain(z)) for z in numbers):
            raise ValueError(f"digits in Z[τ] need the base τ, got {base}")
        settle(self, digits=digits, base=base)
        if self.look_ahead is not None:
            settle(self, look_ahead=integer_in(self.look_ahead, "look_ahead", 1, _MAX_LOOK_AHEAD))
            if base != 2:
                raise ValueError(f"look_ahead needs the base 2, got {base}")

    @property
    def scalars(self) -> int:  # type: ignore[override]
        return len(parts(self.digits[0])) if self.digits else 1

    def taking(self, scalars: int) -> Recoder:
        if self.digits or scalars == 1:
            return super().taking(scalars)
        return replace(self, digits=tuple(stored_columns(SIGNED_BITS, scalars, self.name)))

    def dealt(self, scalars: int) -> Sequence[Recoder]:
        return super().dealt(scalars) if self.digits else [self.taking(scalars)]

    @property
    def radix(self) -> Number:
        assert self.base
        return self.base

    def digit_set(self, setting: Setting) -> Sequence[Digit]:
        return self.digits or [1]

    def least_weight(self) -> "LeastWeight":
        return _least_weight(self._vectors(), self.radix)

    def policy(self) -> "LookAhead":
        assert self.look_ahead
        self.least_weight()  # refuses digits that cannot represent everything
        return _policy(self._vectors(), self.look_ahead)

    def transducer(self, mu: int) -> Transducer:
        return self.policy().transducer() if self.look_ahead else super().transducer(mu)

    def expand(self, k: Any) -> Expansion:
        scalars, joint = parts(k), isinstance(k, tuple)
        if self.look_ahead:
            machine = self.policy().transducer(tuple(map(radix(2).top, scalars)))
            columns = radix(2).columns(scalars)
            row = machine.run(columns if joint else [bit for (bit,) in columns])
        else:
            vectors = self.least_weight().row(scalars)
            row = [tuple(map(plain, digit)) if joint else plain(digit[0]) for digit in vectors]
        return from_columns(self.radix, row, self.scalars)

    def weights(self, scalars: Sequence[Any], setting: Setting) -> list[int]:
        vectors = [parts(k) for k in scalars]
        if self.look_ahead or not vectors or any(n < 0 for k in vectors for n in k):  # type: ignore[operator]
            return super().weights(scalars, setting)
        if form(self.radix).generator and setting.curve:
            modulus = setting.curve.annihilator(in_subgroup=setting.in_subgroup)
            vectors = [tuple(n % modulus for n in k) for k in vectors]
        return self.least_weight().weights(vectors)

    def _vectors(self) -> tuple[tuple[Number, ...], ...]:
        """Zero, then each digit and its negative, in the base's ring."""
        given = [parts(d) for d in self.digits or [1]]
        element = radix(self.radix).element
        signed = [tuple(sign * element(z) for z in d) for sign in (0, 1, -1) for d in given]
        return tuple(dict.fromkeys(signed))


def _checked_digits(digits: Any) -> tuple[Digit, ...]:
    nonzero = checked_digits(digits)
    for part in (part for digit in nonzero for part in parts(digit)):
        number(part, "a digit")  # which refuses one in Z[φ]
    return nonzero


@lru_cache(maxsize=32)
def _least_weight(digits: Any, base: Number) -> "LeastWeight":
    from koblitz_lab._recoding.carries import LeastWeight

    return LeastWeight(digits, base)


@lru_cache(maxsize=32)
def _policy(digits: Any, columns: int) -> "LookAhead":
    from koblitz_lab._recoding.look_ahead import LookAhead

    return LookAhead(digits, columns)


RECODERS = [Minimal]
