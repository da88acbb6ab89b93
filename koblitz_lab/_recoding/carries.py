"""Expansions of least weight, by dynamic programming over carries.

Cut an expansion of k below column i. Its upper part is worth ⌊k / baseⁱ⌋ plus a carry, and only
finitely many carries occur. So the least weights of the upper parts, one for each carry, follow
from those one column further up. The method is that of Suppakitpaisarn, Edahiro and Imai.
"""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from koblitz_lab._algebra.bases import form
from koblitz_lab._recoding.radix import radix
from koblitz_lab._recoding.terms import Number

Vector = tuple[Number, ...]  # a share for each scalar
Costs = NDArray[np.int32]  # a row for each carry

_MAX_EDGES = 300_000
_OPTIONS_AT_ONCE = 2**22


class Carries:
    """The graph of carries for a digit set, which holds zero first and both signs.

    `following[symbol, option, carry]` is the next carry up, and `chosen[...]` the digit's index.
    Where there are fewer options than the most, they repeat.
    """

    def __init__(self, digits: Sequence[Vector], base: Number) -> None:
        self.digits, self.base = digits, base
        self.symbols = list(product(range(radix(base).size), repeat=len(digits[0])))
        self._symbol_numbers = {symbol: i for i, symbol in enumerate(self.symbols)}
        self._by_residue: dict[tuple[int, ...], list[int]] = {}
        for i, digit in enumerate(digits):
            self._by_residue.setdefault(self._residue(digit), []).append(i)
        for symbol in self.symbols:
            if symbol not in self._by_residue:
                raise _cannot_represent(symbol, f"none is congruent to it modulo {base}")

        self.values, edges = self._closure(
            [digits[0]], lambda carry: [_plus(carry, symbol) for symbol in self.symbols]
        )
        most = max(map(len, self._by_residue.values()))
        table = np.array([[(options * most)[:most] for options in row] for row in edges])
        self.following, self.chosen = np.ascontiguousarray(table.transpose(3, 1, 2, 0))
        self.terms = (self.chosen > 0).astype(np.int8)[..., np.newaxis]

    def advance(self, costs: Costs, symbol: int) -> Costs:
        """The costs one column further down. Each column of `costs` is a problem of its own."""
        options = costs[self.following[symbol]] + self.terms[symbol]
        return options.min(axis=0)  # type: ignore[no-any-return]

    def symbols_of(self, scalars: Vector) -> list[int]:
        """The numbers of the scalars' symbols, low end first."""
        return [self._symbol_numbers[column] for column in radix(self.base).columns(scalars)]

    def shortest(self) -> dict[Vector, list[int]]:
        """The lightest row of digits for each value that can be left above the scalars' top."""
        tops = list(product(radix(self.base).tops, repeat=len(self.digits[0])))
        seeds = [_plus(carry, top) for top in tops for carry in self.values]
        values, edges = self._closure(list(dict.fromkeys(seeds)), lambda value: [value])
        best: dict[int, tuple[int, int, list[int]]] = {0: (0, 0, [])}  # weight, length, digits
        improved = True
        while improved:
            improved = False
            for i, (options,) in enumerate(edges):
                for above, digit in options:
                    if above in best:
                        weight, length, row = best[above]
                        found = weight + (digit > 0), length + 1, [digit, *row]
                        if i not in best or found < best[i]:
                            best[i], improved = found, True
        for i, value in enumerate(values):
            if i not in best:
                raise _cannot_represent(value, "no expansion of it ever ends")
        return {value: best[i][2] for i, value in enumerate(values)}

    def _closure(
        self, seeds: list[Vector], inputs: Callable[[Vector], list[Vector]]
    ) -> tuple[list[Vector], list[list[list[tuple[int, int]]]]]:
        """The values that the seeds lead to, and for each value's inputs their (value, digit)s."""
        values, numbers = list(seeds), {value: i for i, value in enumerate(seeds)}
        edges, count = [], 0
        for value in values:
            row = []
            for total in inputs(value):
                options = []
                for i in self._by_residue[self._residue(total)]:
                    above = tuple(map(self._quotient, total, self.digits[i]))
                    if numbers.setdefault(above, len(values)) == len(values):
                        values.append(above)
                    options.append((numbers[above], i))
                row.append(options)
                count += len(options)
            edges.append(row)
            if count > _MAX_EDGES:
                raise ValueError(
                    f"the digits are too large or too many: they give over {len(values):,} carries"
                )
        return values, edges

    def _residue(self, value: Vector) -> tuple[int, ...]:
        modulus = radix(self.base).size
        return tuple(form(z).a % modulus for z in value)

    def _quotient(self, total: Number, digit: Number) -> Number:
        quotient: Number = radix(self.base).quotient(total - digit)
        return quotient


class LeastWeight:
    """The expansions of least weight in a digit set that can represent everything."""

    def __init__(self, digits: Sequence[Vector], base: Number) -> None:
        self.carries = Carries(digits, base)
        self._shortest = self.carries.shortest()

    def top_costs(self, top: Vector) -> Costs:
        rows = (self._shortest[_plus(carry, top)] for carry in self.carries.values)
        return np.array([[len(row) - row.count(0)] for row in rows], np.int32)

    def row(self, scalars: Vector) -> list[Vector]:
        """The digits, low end first."""
        graph, top = self.carries, tuple(map(radix(self.carries.base).top, scalars))
        symbols = graph.symbols_of(scalars)
        costs = [self.top_costs(top)]
        for symbol in reversed(symbols[1:]):
            costs.append(graph.advance(costs[-1], symbol))
        carry, row = 0, []
        for symbol in symbols:
            above = graph.following[symbol, :, carry]
            option = (costs.pop()[above, 0] + graph.terms[symbol, :, carry, 0]).argmin()
            row.append(graph.chosen[symbol, option, carry])
            carry = above[option]
        return [graph.digits[i] for i in row + self._shortest[_plus(graph.values[carry], top)]]

    def weights(self, scalars: Sequence[Vector]) -> list[int]:
        """The least weights of many scalars at once, none of them negative."""
        graph, found = self.carries, []
        batch = max(1, _OPTIONS_AT_ONCE // graph.following[0].size)
        for start in range(0, len(scalars), batch):
            rows = [graph.symbols_of(k) for k in scalars[start : start + batch]]
            symbols = np.zeros((len(rows), max(map(len, rows))), np.intp)
            for padded, row in zip(symbols, rows, strict=True):
                padded[: len(row)] = row
            costs = self.top_costs(graph.digits[0]).repeat(len(rows), axis=1)
            for column in symbols.T[::-1]:
                for symbol in np.unique(column):
                    reading = column == symbol
                    costs[:, reading] = graph.advance(costs[:, reading], symbol)
            found += costs[0].tolist()
        return found


def _plus(left: Vector, right: Vector) -> Vector:
    return tuple(u + v for u, v in zip(left, right, strict=True))


def _cannot_represent(value: Vector, reason: str) -> ValueError:
    shown = ", ".join(map(str, value))
    return ValueError(
        "the digits cannot represent every integer:"
        f" not {f'({shown})' if len(value) > 1 else shown}, since {reason}"
    )
