"""Regular recodings: every scalar of a curve gets the same sequence of point operations.

Each window has a nonzero digit, which needs an odd scalar. So every scalar, odd or even, is first
moved to an odd neighbour, and one last term makes up the difference. They are for study: the
table is read at secret addresses, and the recoding branches.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, isqrt, log2, sqrt
from typing import Any

from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._algebra.tau_digits import window_digits
from koblitz_lab._checks import brief
from koblitz_lab._native.recoders import NativeRecoder, Scaling, Window
from koblitz_lab._plans.planner import Native
from koblitz_lab._recoding.expansion import Expansion, Reduction
from koblitz_lab._recoding.recoder import Recoder, Setting, TauAdicRecoder, Windowed
from koblitz_lab._recoding.terms import Digit, Number, plain

_MOST_BITS = 2**14  # of a norm; the τ-adic division takes quadratic time


def _correction(k: Number, is_odd: bool, even_digit: Number) -> Number:
    """A digit c with k − c odd. It is never k − c, or its addition would be a doubling."""
    return even_digit if is_odd else 1 if k == -2 else -1


def _expansion(base: Number, last: Number, digits: Sequence[Number], spacing: int) -> Expansion:
    """Of two terms in one place, the first is added last."""
    terms = [(last, (0,)), *((digit, (i * spacing,)) for i, digit in enumerate(digits))]
    return Expansion._trusted((base,), terms)


@dataclass(frozen=True)
class Regular(Windowed, Recoder):
    """An odd digit below 2^(w−1) in size in every (w − 1)th place, after Joye and Tunstall.

    On a curve, k is first reduced to the least in size, and the length is that of the largest.
    """

    name = "regular"

    def digit_set(self, setting: Setting) -> Sequence[Digit]:
        return [*range(1, 2 ** (self.w - 1), 2), 2]

    def native(self, setting: Setting) -> Native | None:
        curve = setting.curve
        if not (curve and (period := curve.known_period(in_subgroup=setting.in_subgroup))):
            return None  # each scalar has a length of its own
        options = self.w, self._windows(period // 2)
        recoder = NativeRecoder("regular", modulus=Scaling(period), options=options, signed=True)
        return Native(recoder, self.digit_set(setting))

    def recode(self, k: Any, setting: Setting) -> Expansion:
        if type(k) is not int or not (curve := setting.curve):
            return super().recode(k, setting)
        if not (period := curve.known_period(in_subgroup=setting.in_subgroup)):
            return self.expand(k, curve.sampling_bound)._labelled(self.name, None)
        least = (k + period // 2) % period - period // 2
        reduction = Reduction(curve, (least != k,)) if setting.in_subgroup else None
        return self.expand(least, period // 2)._labelled(self.name, reduction)

    def expand(self, k: int, largest: int = 0) -> Expansion:
        step, last = self.w - 1, _correction(k, k % 2 == 1, 2)
        bits = step * self._windows(max(abs(k), largest))
        # With digits 2u − (2^step − 1), the u are the plain digits of this number.
        text = f"{(k - last + (1 << bits) - 1) // 2:0{bits}b}"
        windows = (int(text[end - step : end], 2) for end in range(bits, 0, -step))
        return _expansion(2, last, [2 * u + 1 - 2**step for u in windows], step)

    def _windows(self, largest: int) -> int:
        return -(-(largest + 2).bit_length() // (self.w - 1))


@dataclass(frozen=True)
class TauRegular(Windowed, TauAdicRecoder):
    """A digit ±α_u of the width-w τNAF in every (w − 1)th place.

    The width 2 will not do, since with the digits ±1 alone some expansions never end.
    """

    name = "tau-regular"
    least_width = 3

    def digit_set(self, setting: Setting) -> Sequence[Digit]:
        return [*map(plain, window_digits(self.w, setting.mu)), tau(setting.mu)]

    def native(self, setting: Setting) -> Native | None:
        if not (modulus := self.modulus(setting)):
            return None
        mu, digits = setting.mu, self.digit_set(setting)
        options = self._windows(_largest_norm(setting), mu), len(digits)
        window = _native_window(self.w, mu)
        recoder = NativeRecoder("tau_regular", window, modulus, options, signed=True)
        return Native(recoder, digits, tau(mu))

    def expand_for(self, k: ZTau, setting: Setting) -> Expansion:
        return self.expand(k, _largest_norm(setting))

    def expand(self, k: ZTau, largest_norm: int = 0) -> Expansion:
        norm, mu, step = max(k.norm(), largest_norm), k.mu, self.w - 1
        if norm.bit_length() > _MOST_BITS:
            raise ValueError(f"the limit for {self.name} is {_MOST_BITS} bits, got {brief(norm)}")
        root, by_residue, _ = _window(self.w, mu)
        last = _correction(k, k.a % 2 == 1, tau(mu))
        rest, inverse, digits = k - last, tau(mu).conjugate() ** step, []
        for _ in range(self._windows(norm, mu)):
            digits.append(by_residue[(rest.a + rest.b * root + 2**step) % 2**self.w])
            scaled = (rest - digits[-1]) * inverse
            rest = ZTau(scaled.a >> step, scaled.b >> step, mu)
        return _expansion(tau(mu), last, [*digits, plain(rest)], step)

    def _windows(self, norm: int, mu: int) -> int:
        *_, slack = _window(self.w, mu)
        return max(ceil(2 * (log2(isqrt(norm) + 3) - log2(slack)) / (self.w - 1)), 0)


def _largest_norm(setting: Setting) -> int:
    """Solinas's bound on a remainder, if there is a curve."""
    curve = setting.curve
    return 4 * curve.annihilator(in_subgroup=setting.in_subgroup).norm() // 7 if curve else 0


@cache
def _native_window(width: int, mu: int) -> Window:
    digits = [(digit.a, digit.b) for digit in window_digits(width, mu)]
    return Window(digits, mu=mu, width=width, aligned=False, regular=True)


@cache
def _window(width: int, mu: int) -> tuple[int, dict[int, Number], float]:
    """τ modulo 2^width, the digits by their residues, and the slack that ends an expansion.

    After n steps from z, the rest is odd, and within |z| / |τ|^(n (width − 1)) + `reach` of 0.
    Every odd element within `radius` is a digit. The slack is the difference of the two.
    """
    size, digits = 2**width, window_digits(width, mu)
    root = next(t for t in range(0, size, 2) if (t * t - mu * t + 2) % size == 0)
    by_residue = {(z.a + z.b * root) % size: plain(z) for d in digits for z in (d, -d)}
    reach = sqrt(max(digit.norm() for digit in digits)) / (sqrt(size / 2) - 1)
    radius = max(2, sqrt(size) / 2)
    return root, by_residue, radius - reach


RECODERS = [Regular, TauRegular]
