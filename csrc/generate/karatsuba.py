"""Products of polynomials of 3, 4, 5, 7 and 9 words, in 6, 9, 13, 23 and 36 word products."""

from collections.abc import Callable, Sequence
from itertools import combinations, zip_longest

from straight_line import Body, Value

# Registers that are added side by side. As an operand: a sum of words of one factor, and the same
# sum of the other. As a term of the product: its share in each register that it takes.
Bundle = tuple[Value, ...]


class Karatsuba:
    """`multiply` gives the double-word product of an operand.

    `carry` turns double-word coefficients into plain words. It is applied to the smallest products,
    of up to five words, so that the larger ones have half as many registers to hold.
    """

    def __init__(
        self,
        body: Body,
        multiply: Callable[[Bundle], Bundle],
        carry: Callable[[list[Bundle]], list[Bundle]] = list,
    ) -> None:
        self._body = body
        self._multiply = multiply
        self._carry = carry

    def product(self, words: Sequence[Bundle]) -> list[Bundle]:
        """The terms of the product, low end first; zeros may follow."""
        if len(words) <= 5:
            return self._carry(self._coefficients(words))
        return self._split(words, self.product)

    def _coefficients(self, words: Sequence[Bundle]) -> list[Bundle]:
        if len(words) == 1:
            return [self._multiply(words[0])]
        if len(words) == 5:
            return self._five_terms(words)
        return self._split(words, self._coefficients)

    def _split(
        self, words: Sequence[Bundle], product: Callable[[Sequence[Bundle]], list[Bundle]]
    ) -> list[Bundle]:
        """(Σ aᵢtⁱ)(Σ bᵢtⁱ) = (Σ tⁱ)(Σ aᵢbᵢtⁱ) + Σ (aᵢ + aⱼ)(bᵢ + bⱼ) tⁱ⁺ʲ, over i < j."""
        parts = 3 if len(words) % 3 == 0 else 2
        size = -(-len(words) // parts)
        pieces = [words[i * size : (i + 1) * size] for i in range(parts)]

        def plus(low: Sequence[Bundle], high: Sequence[Bundle], power: int) -> list[Bundle]:
            shifted = [*[()] * (power * size), *high]
            return [self._add(*column) for column in zip_longest(low, shifted, fillvalue=())]

        diagonal: list[Bundle] = []
        for i, piece in enumerate(pieces):
            diagonal = plus(diagonal, product(piece), i)
        result: list[Bundle] = []
        for i in range(parts):
            result = plus(result, diagonal, i)
        for i, j in combinations(range(parts), 2):
            result = plus(result, product(plus(pieces[i], pieces[j], 0)), i + j)
        return result

    def _five_terms(self, words: Sequence[Bundle]) -> list[Bundle]:
        """Algorithm 1 of Aranha et al., with c₆ in its line 15 where c₁₀ is printed."""
        add = self._add
        c = list(words)
        m = [self._multiply(word) for word in words]
        for i, j in ((0, 1), (0, 2), (2, 4), (3, 4), (3, 6), (1, 7), (5, 8), (2, 11)):
            c.append(add(c[i], c[j]))
            m.append(self._multiply(c[-1]))
        c1, c2 = add(m[0], m[1], m[5]), add(m[0], m[1], m[6], m[2])
        c7, c6 = add(m[4], m[3], m[8]), add(m[4], m[3], m[7], m[2])
        c3 = add(m[11], m[12], m[9], m[0], c6)
        c4 = add(c1, c7, m[9], m[10], m[12])
        c5 = add(m[11], m[12], c2, m[4], m[10])
        return [m[0], c1, c2, c3, c4, c5, c6, c7, m[4]]

    def _add(self, *bundles: Bundle) -> Bundle:
        return tuple(self._body.xor(*column) for column in zip_longest(*bundles))
