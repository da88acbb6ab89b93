"""The sparsest recoder that runs from the high end and sees only a few bits ahead.

All that such a recoder knows of the future is its *debt*: the bits read, less the digits written,
in units of the last bit. A debt beyond the largest digit can never be paid off, so the choice of
digits is a finite Markov decision process, and value iteration finds its best policy.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from koblitz_lab._recoding.columns import BITS, Together
from koblitz_lab._recoding.transducer import Move, Transducer

Debt = tuple[int, ...]
Grid = NDArray[np.float64]

_MAX_DEBTS = 100_000
_MAX_ROUNDS = 2000
_TOLERANCE = 1e-11


class LookAhead:
    """The best policy for digits that hold zero first and both signs, in base 2.

    The digit of a column is written once `columns` more have been read. `bound` is a density that
    no such recoder can beat.
    """

    def __init__(self, digits: Sequence[Debt], columns: int) -> None:
        self._digits, self._columns = digits, columns
        self._reach = [max(shares) << columns for shares in zip(*digits, strict=True)]
        self._shape = tuple(2 * reach + 1 for reach in self._reach)
        self._symbols = list(product(BITS, repeat=len(self._shape)))
        if np.prod(self._shape, dtype=float) > _MAX_DEBTS:
            raise ValueError(
                f"look_ahead={columns} with these digits takes more than {_MAX_DEBTS:,} states"
            )
        self._outlook, self.bound = self._iterate()
        self._machines: dict[Debt, Transducer] = {}

    def transducer(self, start: Debt | None = None) -> Transducer:
        """The policy as a machine. A negative scalar starts with the debt −1."""
        start = start or self._digits[0]
        if start not in self._machines:
            self._machines[start] = self._machine(start)
        return self._machines[start]

    def _machine(self, start: Debt) -> Transducer:
        joint = len(self._shape) > 1

        def step(debt: Debt, symbol: Any) -> Move:
            bits = symbol if joint else [symbol]
            owed = [2 * part + bit for part, bit in zip(debt, bits, strict=True)]
            options = [(self._after(owed, digit, self._columns), digit) for digit in self._digits]
            left, digit = min(
                options, key=lambda o: round(any(o[1]) + self._at(self._outlook, o[0]), 7)
            )
            return left, (digit if joint else digit[0],)

        def finish(debt: Debt) -> list[Together]:
            terms = self._settle(debt)
            return [
                Together(tuple(d if joint else d[0] for d, e in terms if e == exponent))
                for exponent in reversed(range(self._columns))
            ]

        if np.isinf(self._at(self._outlook, start)):
            raise self._too_short()
        alphabet = self._symbols if joint else BITS
        return Transducer(step, start, alphabet, direction="high", finish=finish, name="minimal")

    def _iterate(self) -> tuple[Grid, float]:
        """Relative value iteration, damped so that it settles on periodic chains too."""
        outlook, gain = np.zeros(self._shape), np.zeros(self._shape)
        for _ in range(_MAX_ROUNDS):
            best = self._cheapest(outlook, [self._columns])
            ahead = np.mean([self._on_reading(best, symbol) for symbol in self._symbols], axis=0)
            if np.isinf(ahead[tuple(self._reach)]):
                raise self._too_short()
            payable = np.isfinite(ahead)
            before = gain
            gain = np.subtract(ahead, outlook, where=payable, out=np.ones(self._shape))
            outlook = (outlook + ahead) / 2
            outlook -= outlook[tuple(self._reach)]
            if np.abs(gain - before).max() < _TOLERANCE:
                break
        return outlook, float(gain[payable].min())

    def _cheapest(self, costs: Grid, exponents: Sequence[int]) -> Grid:
        """The least cost after at most one term, over debts up to twice the reach, and one more."""
        best = np.full([4 * reach + 2 for reach in self._reach], np.inf)
        dearer = costs + 1
        for digit, exponent in product(self._digits, exponents):
            corner = [r + (part << exponent) for r, part in zip(self._reach, digit, strict=True)]
            view = best[tuple(map(slice, corner, np.add(corner, self._shape)))]
            np.minimum(view, dearer if any(digit) else costs, out=view)
        return best

    @staticmethod
    def _on_reading(best: Grid, bits: Debt) -> Grid:
        return best[tuple(slice(bit, None, 2) for bit in bits)]

    @cached_property
    def _terms_to_settle(self) -> Grid:
        """How few terms in the last columns pay each debt."""
        counts = np.full(self._shape, np.inf)
        counts[tuple(self._reach)] = 0
        middle = tuple(slice(reach, 3 * reach + 1) for reach in self._reach)
        while True:
            fewer = self._cheapest(counts, range(self._columns))[middle]
            if np.array_equal(fewer, counts):
                return counts
            counts = fewer

    def _settle(self, debt: Debt) -> list[tuple[Debt, int]]:
        counts, terms = self._terms_to_settle, []
        if np.isinf(self._at(counts, debt)):
            raise self._too_short()
        while any(debt):
            options = product(self._digits[1:], range(self._columns))
            terms.append(min(options, key=lambda t: self._at(counts, self._after(debt, *t))))
            debt = self._after(debt, *terms[-1])
        return terms

    def _at(self, grid: Grid, debt: Debt) -> float:
        index = tuple(part + reach for part, reach in zip(debt, self._reach, strict=True))
        inside = all(0 <= i < size for i, size in zip(index, self._shape, strict=True))
        return float(grid[index]) if inside else np.inf

    @staticmethod
    def _after(debt: Sequence[int], digit: Debt, exponent: int) -> Debt:
        return tuple(part - (share << exponent) for part, share in zip(debt, digit, strict=True))

    def _too_short(self) -> ValueError:
        return ValueError(
            f"with look_ahead={self._columns}, these digits cannot represent every integer"
        )
