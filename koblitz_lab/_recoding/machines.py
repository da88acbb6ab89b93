"""The classical recoders as transducers."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from koblitz_lab._algebra.bases import form, units
from koblitz_lab._algebra.ring import tau
from koblitz_lab._algebra.tau_digits import window_digits
from koblitz_lab._recoding.columns import BITS, Together
from koblitz_lab._recoding.radix import radix
from koblitz_lab._recoding.terms import Number, parts
from koblitz_lab._recoding.transducer import Move, Transducer

# Picks the next column from the scalars' residues modulo 2^known, or None if it must know more.
Rule = Callable[[Sequence[int], int], Any]

_PRECISION = 32  # bits of a residue; no rule looks at more


def from_rule(
    rule: Rule,
    base: Number,
    alphabet: Sequence[Any],
    *,
    ending: Callable[[Any], Any] | None = None,
    name: str = "transducer",
) -> Transducer:
    """The machine that subtracts the rule's digit and divides by the base, from the low end.

    A state is (known, *rest): what is left of each scalar so far, carry included, and the number
    of its low digits that further input cannot change. After the last symbol the rule goes on,
    unless `ending` gives the digits for what is left.
    """
    powers, quotient = [base**i for i in range(_PRECISION)], radix(base).quotient

    def residues(rest: Sequence[Number]) -> list[int]:
        return list(map(residue, rest))

    def after(rest: Sequence[Number], column: Any) -> list[Number]:
        for digit in column.digits if isinstance(column, Together) else [column]:
            rest = [z - part if part else z for z, part in zip(rest, parts(digit), strict=True)]
        return list(map(quotient, rest))

    def step(state: tuple[Any, ...], symbol: Any) -> Move:
        known, *rest = state
        rest = [
            z + bit * powers[known] if bit else z
            for z, bit in zip(rest, parts(symbol), strict=True)
        ]
        known, written = known + 1, []
        while known and (column := rule(residues(rest), known)) is not None:
            written.append(column)
            known, rest = known - 1, after(rest, column)
        return (known, *rest), tuple(written)

    def finish(state: tuple[Any, ...]) -> list[Any]:
        if ending:
            return list(ending(*state[1:]))
        rest, written = list(state[1:]), []
        while any(rest):
            written.append(rule(residues(rest), _PRECISION))
            rest = after(rest, written[-1])
        return written

    start = (0, *[0 * base] * len(parts(alphabet[0])))
    return Transducer(step, start, alphabet, base=base, finish=finish, name=name)


def window_rule(width: int) -> Rule:
    """The wNAF's: an odd residue is its own digit, taken between ±2^(width − 1)."""

    def rule(residues: Sequence[int], known: int) -> int | None:
        (k,) = residues
        if k % 2 == 0:
            return 0
        return _centred(k, width) if known >= width else None

    return rule


def side_by_side(widths: Sequence[int], *, apart: bool) -> Rule:
    """A wNAF for each scalar. Kept apart, their digits are separate terms."""
    rules = [window_rule(width) for width in widths]

    def rule(residues: Sequence[int], known: int) -> Any:
        column = tuple(own([k], known) for own, k in zip(rules, residues, strict=True))
        if None in column:
            return None
        if not apart or sum(map(bool, column)) < 2:
            return column
        alone = zip(column, units(len(column)), strict=True)
        return Together(tuple(tuple(u * x for x in unit) for u, unit in alone if u))

    return rule


def joint_sparse_rule(residues: Sequence[int], known: int) -> tuple[int, int] | None:
    """Solinas's. On residues modulo τ³ it is that of Ciet, Lange, Sica and Quisquater."""
    k, l = residues
    if k % 2 == l % 2 == 0:
        return 0, 0
    if known < (3 if 2 in (k % 4, l % 4) else 2):
        return None

    def digit(own: int, other: int) -> int:
        unit = _centred(own, 2) if own % 2 else 0
        return -unit if own % 8 in (3, 5) and other % 4 == 2 else unit

    return digit(k, l), digit(l, k)


def simple_joint_sparse_rule(residues: Sequence[int], known: int) -> tuple[int, ...] | None:
    """That of Grabner, Heuberger and Prodinger, for any number of scalars. Where signs can make the
    next column zero, they do. Otherwise they make it nonzero wherever this one is.
    """
    if not any(k % 2 for k in residues):
        return (0,) * len(residues)
    if known < 2:
        return None
    sign = -1 if any(k % 4 == 2 for k in residues) else 1
    return tuple(sign * _centred(k, 2) if k % 2 else 0 for k in residues)


def copying(alphabet: Sequence[Any], base: Number = 2) -> Transducer:
    return Transducer(lambda _, symbol: (0, [symbol]), 0, alphabet, base=base, finish=lambda _: [])


def window_naf(width: int) -> Transducer:
    return from_rule(window_rule(width), 2, BITS)


def window_tau_naf(width: int, mu: int) -> Transducer:
    if width == 1:
        return copying(BITS, tau(mu))
    alphas, odd_residue = window_digits(width, mu), window_rule(width)

    def rule(residues: Sequence[int], known: int) -> Number | None:
        if not (u := odd_residue(residues, known)):
            return u  # type: ignore[no-any-return]
        return alphas[u // 2] if u > 0 else -alphas[-u // 2]  # type: ignore[no-any-return]

    return from_rule(rule, tau(mu), BITS)


def mutual_opposite_form() -> Transducer:
    """From the high end. The state is the bit above."""
    return Transducer(
        lambda above, bit: (bit, [bit - above]), direction="high", finish=lambda above: [-above]
    )


def sliding_window(width: int) -> Transducer:
    """From the high end, over signed bits. A state is an open window's length and value."""

    def closed(length: int, value: int) -> list[int]:
        zeros = (value & -value).bit_length() - 1
        return [0] * (length - 1 - zeros) + [value >> zeros] + [0] * zeros if length else []

    def step(state: tuple[int, int], digit: int) -> Move:
        length, value = state[0] + 1, 2 * state[1] + digit
        if value == 0:
            return (0, 0), (0,) * length
        return ((0, 0), tuple(closed(length, value))) if length == width else ((length, value), ())

    return Transducer(step, (0, 0), (-1, 0, 1), direction="high", finish=lambda s: closed(*s))


def _centred(k: int, width: int) -> int:
    half = 1 << width - 1
    return (k + half) % (2 * half) - half


def residue(z: Number) -> int:
    """An integer with z's low digits: in base 2 for an integer, and in base τ otherwise."""
    a, b, generator = form(z)
    return a + b * _even_root(generator.eigenvalue.mu) if generator else a


@cache
def _even_root(mu: int) -> int:
    """The t for which a + bτ → a + bt maps Z[τ] modulo τ^n onto the integers modulo 2^n."""
    root = 0
    for _ in range(_PRECISION):
        root = mu * (root * root + 2) % 2**_PRECISION
    return root
