"""Products of polynomials of 3, 4, 5, 7 and 9 words, in 6, 9, 13, 23 and 36 word products."""

from collections.abc import Callable, Sequence
from itertools import combinations, zip_longest

from straight_line import Body, Value

# A sum of words of one factor, beside the same sum of the other. A layout may pack both into one
# register, so that one exclusive-or serves the two.
Operand = tuple[Value, ...]


class Karatsuba:
    def __init__(self, body: Body, multiply: Callable[[Operand], Value]) -> None:
        self._body = body
        self._multiply = multiply

    def product(self, words: Sequence[Operand]) -> list[Value]:
        """The 2n − 1 double-word coefficients of the product."""
        if len(words) == 1:
            return [self._multiply(words[0])]
        if len(words) == 5:
            return self._five_terms(words)
        return self._split(words, parts=3 if len(words) % 3 == 0 else 2)[: 2 * len(words) - 1]

    def _split(self, words: Sequence[Operand], parts: int) -> list[Value]:
        """(Σ aᵢtⁱ)(Σ bᵢtⁱ) = (Σ tⁱ)(Σ aᵢbᵢtⁱ) + Σ (aᵢ + aⱼ)(bᵢ + bⱼ) tⁱ⁺ʲ, over i < j."""
        size = -(-len(words) // parts)
        pieces = [words[i * size : (i + 1) * size] for i in range(parts)]

        def total(terms: list[tuple[int, list[Value]]]) -> list[Value]:
            shifted = ([None] * (power * size) + values for power, values in terms)
            return [self._body.xor(*column) for column in zip_longest(*shifted)]

        diagonal = total([(i, self.product(piece)) for i, piece in enumerate(pieces)])
        result = total([(i, diagonal) for i in range(parts)])
        for i, j in combinations(range(parts), 2):
            sums = [self._add(u, v) for u, v in zip_longest(pieces[i], pieces[j], fillvalue=())]
            result = total([(0, result), (i + j, self.product(sums))])
        return result

    def _five_terms(self, words: Sequence[Operand]) -> list[Value]:
        """Algorithm 1 of Aranha et al., with c₆ in its line 15 where c₁₀ is printed."""
        xor = self._body.xor
        c = list(words)
        for i, j in ((0, 1), (0, 2), (2, 4), (3, 4), (3, 6), (1, 7), (5, 8), (2, 11)):
            c.append(self._add(c[i], c[j]))
        m = [self._multiply(operand) for operand in c]
        c1, c2 = xor(m[0], m[1], m[5]), xor(m[0], m[1], m[6], m[2])
        c7, c6 = xor(m[4], m[3], m[8]), xor(m[4], m[3], m[7], m[2])
        c3 = xor(m[11], m[12], m[9], m[0], c6)
        c4 = xor(c1, c7, m[9], m[10], m[12])
        c5 = xor(m[11], m[12], c2, m[4], m[10])
        return [m[0], c1, c2, c3, c4, c5, c6, c7, m[4]]

    def _add(self, u: Operand, v: Operand) -> Operand:
        return tuple(self._body.xor(*both) for both in zip_longest(u, v))
