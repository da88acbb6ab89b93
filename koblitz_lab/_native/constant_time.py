"""Products in constant time; see csrc/api/constant_time.h."""

from collections.abc import Mapping, Sequence
from typing import Self

from koblitz_lab._native.backends import COUNTING, overriding_backend
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.library import CData, check_memory, ffi, lib, owned
from koblitz_lab._native.points import RawPoint, new_point
from koblitz_lab._native.recoders import Modulus, Pair
from koblitz_lab._native.routes import Routes
from koblitz_lab._sharing import note_heavy

_WORD = 2**64


class TauWindows:
    """`digits` has one for each residue modulo τ^width, from 0 up. The rest is kl_tau_windows."""

    def __init__(
        self,
        engine: Engine,
        modulus: Modulus,
        digits: Sequence[Pair],
        *,
        windows: int,
        conjugates: Sequence[int],
        sources: Mapping[int, int],
    ) -> None:
        mu, width = modulus.pointer.mu, len(digits).bit_length() - 1
        rounds, root, powers = -(-windows // engine.lanes), 0, [(1, 0)]
        for _ in range(64):
            root = mu * (root * root + 2) % _WORD
        for _ in range(lib.KL_RUN_DIGITS):
            a, b = powers[-1]
            powers.append((-2 * b, a + mu * b))
        nibbles = (sum(digits[u % len(digits)][i] % 16 << 4 * u for u in range(32)) for i in (0, 1))
        self._lane_step = engine.power(width * rounds)
        self.pointer = ffi.new(
            "kl_tau_windows *",
            {
                "modulus": modulus.pointer[0],
                "width": width,
                "rounds": rounds,
                "root": root,
                "inverse": pow(mu - root, width, _WORD),
                **{name: [n % _WORD, n // _WORD] for name, n in zip("ab", nibbles, strict=True)},
                "tau_powers": powers,
                "conjugates": conjugates,
                "sources": [sources.get(u, 0) for u in range(max(sources) + 1)],
                "lane_step": self._lane_step,
            },
        )


class Multiplier:
    """Multiplies any point, or one known point, by scalars below 2^`bits`."""

    period: int | None = None  # if it has one, longer scalars must be reduced by it first
    group: CData = None  # its kl_subgroup

    def __init__(self, engine: Engine, pointer: CData, needs: object, bits: int = 0) -> None:
        """`bits` may lower the core's own bound."""
        self.engine, self.pointer, self._needs = engine, owned(pointer), needs
        self._next_bound: int = pointer.bits
        self.bits = bits or self._next_bound
        pointer.bits = self.bits
        self.stored_points: int = pointer.stored_points
        self._multiply = engine.observed(pointer.multiply)
        note_heavy(self)

    @classmethod
    def general(cls, engine: Engine, windows: TauWindows | None, bits: int = 0) -> Self:
        build = engine.observed(engine.pointer.engine.constant_time.general_new)
        with uncounted():
            pointer = build(engine.pointer, windows.pointer if windows else ffi.NULL)
        return cls(engine, pointer, windows, bits)

    def in_subgroup(self, order: int, basis: tuple[Pair, Pair] | None) -> "Multiplier":
        """From a general one on a prime curve: that for the points of G's prime order.

        It splits scalars by the basis of φ's lattice, if there is one.
        """
        group = ffi.new("kl_subgroup *", [order.bit_length()])
        if basis:
            size = 8 * -(-self.bits // 64)
            modulus = Modulus.of_lattice(*basis, period=order, scalar_bytes=size)
            spread = max(abs(u) + abs(v) for u, v in zip(*basis, strict=True))
            # Each coordinate is rounded to within 1/2 + 2^-60.
            group.half_bits = (spread // 2 + (spread >> 60) + 1).bit_length()
            group.lattice = modulus.pointer[0]
        build = self.engine.observed(self.engine.pointer.engine.constant_time.subgroup_new)
        with uncounted():
            inside = Multiplier(self.engine, build(self.engine.pointer, group), None, self.bits)
        inside.group, inside.period = group, order
        return inside

    def fixed(self, point: RawPoint, bits: int) -> "Multiplier":
        """From a general one: that for a point whose order is odd and above 32."""
        build = self.engine.observed(self.engine.pointer.engine.constant_time.fixed_new)
        with uncounted():
            return Multiplier(self.engine, build(self.pointer, ffi.addressof(point), bits), self)

    def multiply(self, k: int, point: RawPoint) -> RawPoint:
        """k is not negative. A general multiplier takes one of more than `bits` too."""
        bits = max(self._next_bound, k.bit_length()) if k >> self.bits else self.bits
        result = new_point()
        scalar = k.to_bytes(8 * -(-bits // 64), "little")
        check_memory(self._multiply(self.pointer, result, ffi.addressof(point), scalar, bits))
        return result[0]


def leave_secret_route(
    routes: Routes, general: tuple[Multiplier, Multiplier], generator: Multiplier | None
) -> None:
    """Let later products on this back end take the short cut."""
    if general[0].engine.backend != COUNTING:
        parts = [[each.pointer for each in general], generator.pointer if generator else ffi.NULL]
        route = ffi.new("kl_secret_route *", parts)
        routes[(overriding_backend(),)] = bytes(ffi.buffer(route)), (general, generator)
