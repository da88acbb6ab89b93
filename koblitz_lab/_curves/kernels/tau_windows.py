"""The aligned τ-adic windows of the constant-time product on a Koblitz curve."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import ceil, sqrt

from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._algebra.tau_digits import conjugate_digits
from koblitz_lab._native.constant_time import TauWindows
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.recoders import Modulus

# A remainder's norm is at most 4/7 of its modulus's, but for the rounding of the quotient.
_REMAINDER_NORM = 0.572
_SEARCHED_RADIUS = 8


def tau_windows(engine: Engine, m: int, delta: ZTau, modulus: Modulus) -> TauWindows:
    """`modulus` is δ, as the core reduces by it."""
    width = 5 if m > 100 * engine.lanes else 4
    digits, sources = aligned_digits(width, delta.mu)
    residues = map(digits.index, conjugate_digits(width, delta.mu)[1:])
    return TauWindows(
        engine,
        modulus,
        [(digit.a, digit.b) for digit in digits],
        windows=most_windows(digits, sqrt(_REMAINDER_NORM * delta.norm())),
        conjugates=[u if 2 * u < len(digits) else u - len(digits) for u in residues],
        sources=sources,
    )


@cache
def aligned_digits(width: int, mu: int) -> tuple[Sequence[ZTau], dict[int, int]]:
    """A digit for each residue modulo τ^width. None costs an addition: an odd one is a power of τ's
    conjugate, and an even one, u, is τ times the digit `sources[u]`.
    """
    size, t = 2**width, tau(mu)
    modulus, digits, sources = t**width, {0: ZTau(0, 0, mu)}, {}
    for digit in conjugate_digits(width, mu):
        u = next(u for u in range(1 - size // 2, size // 2, 2) if not (digit - u) % modulus)
        digits[-u], digits[u] = -digit, digit
    for u in sorted(range(2, size // 2 + 1, 2), key=lambda u: u & -u):
        fitting = [v for v, digit in digits.items() if not (t * digit - u) % modulus]
        sources[u] = min(fitting, key=lambda v: digits[v].norm())
        digits[-u], digits[u] = -t * digits[sources[u]], t * digits[sources[u]]
    return [digits[u if 2 * u <= size else u - size] for u in range(size)], sources


def most_windows(digits: Sequence[ZTau], radius: float) -> int:
    """Enough for every element of at most this absolute value.

    A window takes a digit away and divides by τ^width, which bounds what is left. Once that is
    small, every element within the bound is expanded.
    """
    mu, width, windows = digits[0].mu, len(digits).bit_length() - 1, 0
    largest = sqrt(max(digit.norm() for digit in digits))
    while radius > _SEARCHED_RADIUS:
        radius, windows = (radius + largest) / sqrt(len(digits)), windows + 1
    modulus, reach = tau(mu) ** width, ceil(1.1 * radius)
    root = next(t for t in range(0, len(digits), 2) if (t * t - mu * t + 2) % len(digits) == 0)
    square = (ZTau(a, b, mu) for a, b in product(range(-reach, reach + 1), repeat=2))
    left = {z for z in square if 0 < z.norm() <= radius**2}
    while left:
        rests = (z - digits[(z.a + z.b * root) % len(digits)] for z in left)
        left, windows = {rest // modulus for rest in rests if rest}, windows + 1
    return windows
