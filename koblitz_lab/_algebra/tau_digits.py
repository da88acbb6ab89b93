"""Digit sets of τ-adic windows. Each holds one of every pair ±d, starting with 1."""

from collections.abc import Iterator
from functools import cache

from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._native.recoders import RawTerm, Window

MAX_WIDTH = 16

_DIGITS_IN_A_CALL = 2**17  # the core takes quadratic time, and Ctrl-C waits for it


@cache
def window_digits(width: int, mu: int, *, aligned: bool = False) -> tuple[ZTau, ...]:
    """α_u = u mod τ^width, of least norm, for u = 1, 3, … up to 2^(width − 1).

    An aligned window may start at an even residue, so it has a digit for the even u too.
    Width 1 has the digit 1 alone, which gives the unsigned expansion.
    """
    if width == 1:
        return (ZTau(1, 0, mu),)
    modulus = tau(mu) ** width
    return tuple(u % modulus for u in range(1, 2 ** (width - 1) + 1, 1 if aligned else 2))


def conjugate_digits(width: int, mu: int) -> list[ZTau]:
    """The powers of τ's conjugate. For a width of 3 to 5, they can expand every element."""
    return [tau(mu).conjugate() ** i for i in range(2 ** (width - 2))]


@cache
def native_window(width: int, mu: int) -> Window:
    digits = [(digit.a, digit.b) for digit in window_digits(width, mu)]
    return Window(digits, mu=mu, width=width, aligned=False)


def window_terms(k: ZTau, width: int) -> list[RawTerm]:
    """The terms of an element of any size, as places in `window_digits`."""
    window, terms = native_window(width, k.mu), []
    for start, piece in pieces(k, width):
        found = window.recode((piece.a, piece.b))
        terms += [(start + exponent, digit) for exponent, digit in found] if start else found
    return terms


def pieces(k: ZTau, width: int, *, block: int = 1) -> Iterator[tuple[int, ZTau]]:
    """k's expansion in a window, cut at multiples of `block`: each piece's start and value."""
    start, length = 0, _DIGITS_IN_A_CALL // block * block
    if 2 * max(k.a.bit_length(), k.b.bit_length()) > length:
        t, digits = tau(k.mu), window_digits(width, k.mu)
        power, seen = t**length, length + width  # the digits below `length` depend on k mod τ^seen
        modulus = power * t**width
        while 2 * max(k.a.bit_length(), k.b.bit_length()) > length:
            scaled = k * modulus.conjugate()
            quotient = ZTau(scaled.a >> seen, scaled.b >> seen, k.mu)
            rest = k - quotient * modulus
            above = sum(
                digits[abs(ref) - 1] * (1 if ref > 0 else -1) * t ** (place - length)
                for place, ref in native_window(width, k.mu).recode((rest.a, rest.b))
                if place >= length
            )
            yield start, rest - above * power
            start, k = start + length, quotient * t**width + above
    yield start, k


@cache
def unsigned_byte_window(mu: int) -> Window:
    """Gives the unsigned expansion eight digits at a time: digit u − 1 has the bits of u."""
    blocks = [ZTau(0, 0, mu)]
    for u in range(1, 256):
        blocks.append(blocks[u // 2] * tau(mu) + u % 2)
    return Window([(z.a, z.b) for z in blocks[1:]], mu=mu, width=8, aligned=True)


@cache
def two_dimensional_digits(width: int, max_b: int, mu: int) -> tuple[ZTau, ...]:
    """2^(width − 2) digits whose products with ±(τ − μ)^b, b ≤ max_b, have distinct low ends.

    The powers of τ − μ and their negatives run through the odd residues modulo a power of τ. So
    digit j is the least residue of (τ − μ)^(j (max_b + 1)), and its products take up the next ones.
    """
    count, rows = 2 ** (width - 2), max_b + 1
    modulus = tau(mu) ** (2 + (count * rows - 1).bit_length())
    return tuple((tau(mu) - mu) ** (j * rows) % modulus for j in range(count))
