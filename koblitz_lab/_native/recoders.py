"""The core's recoders."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from koblitz_lab._native.library import CData, check_interrupt, check_memory, ffi, lib, owned
from koblitz_lab._native.passes import Pass

Pair = tuple[int, int]  # a + bτ
RawTerm = tuple[int, int]  # an exponent, and ±(i + 1) for plus or minus digit i

_WORD = 2**64


def _words(value: int, count: int) -> list[int]:
    """The low words of `value`, in two's complement."""
    return [value >> 64 * i & _WORD - 1 for i in range(count)]


def _word_count(bits: int) -> int:
    return -(-bits // 64)


def read_terms(terms: CData, count: int, size: int) -> list[Any]:
    """Terms from the core, as tuples of so many integers."""
    numbers = ffi.unpack(ffi.cast("int32_t *", terms), size * count)
    return list(zip(*[numbers[i::size] for i in range(size)], strict=True))


def signed_limbs(element: Pair, spare_bits: int) -> tuple[CData, CData, int]:
    """Both halves in two's complement, for the core to overwrite, and the words in each."""
    limbs = _word_count(max(map(int.bit_length, element)) + spare_bits)
    a, b = (bytearray(half.to_bytes(8 * limbs, "little", signed=True)) for half in element)
    return ffi.from_buffer("uint64_t[]", a), ffi.from_buffer("uint64_t[]", b), limbs


class ChainCosts:
    """A kl_chain_costs."""

    def __init__(
        self, digits: Sequence[int], starts: Sequence[float], steps: Sequence[float]
    ) -> None:
        self._arrays = (
            ffi.new("int32_t[]", digits),
            ffi.new("double[]", starts),
            ffi.new("double[]", steps),
        )
        sizes = len(digits), max(digits).bit_length() + 3
        self._pointer = ffi.new("kl_chain_costs *", [self._arrays[0], *sizes, *self._arrays[1:]])

    def cheapest_chain(self, k: int) -> list[tuple[int, int, int]]:
        """As `least_chain` gives it. A negative k gets its magnitude's, negated."""
        size, sign = k.bit_length() // 8 + 1, -1 if k < 0 else 1
        terms = ffi.new("kl_chain_term[]", 2 * (8 * size + self._pointer.spare_levels))
        scalar = abs(k).to_bytes(size, "little")
        count = lib.kl_cheapest_chain(terms, scalar, size, self._pointer) if k else 0
        check_memory(count >= 0)
        return [(sign * digit, twos, threes) for digit, twos, threes in read_terms(terms, count, 3)]


def least_chain(k: int) -> list[tuple[int, int, int]]:
    """For k ≥ 0: each term's digit, and its exponents of 2 and 3."""
    size = k.bit_length() // 8 + 1
    terms = ffi.new("kl_chain_term[]", 8 * size + 1)
    count = lib.kl_least_chain(terms, k.to_bytes(size, "little"), size)
    check_memory(count >= 0)
    return read_terms(terms, count, 3)


class Window:
    """A τ-adic digit set; see kl_window_new."""

    def __init__(
        self, digits: Sequence[Pair], *, mu: int, width: int, aligned: bool, regular: bool = False
    ) -> None:
        a, b = zip(*digits, strict=True)
        self.width = width
        kind = lib.KL_REGULAR if regular else lib.KL_ALIGNED if aligned else lib.KL_SLIDING
        self.pointer = owned(lib.kl_window_new(mu, width, kind, a, b, len(digits)))

    def recode(self, element: Pair) -> list[RawTerm]:
        """The terms of an element of any size, unreduced."""
        a, b, limbs = signed_limbs(element, 1)
        terms = ffi.new("kl_term[]", lib.kl_term_capacity(ffi.NULL, 16 * limbs))
        return read_terms(terms, lib.kl_recode_element(terms, self.pointer, a, b, limbs), 2)


class Modulus:
    """An element of Z[τ] by which the core reduces scalars in [0, `period`)."""

    def __init__(self, element: Pair, *, mu: int, period: int, scalar_bytes: int) -> None:
        a, b = element
        limbs = _word_count((a * a + mu * a * b + 2 * b * b).bit_length() // 2 + 2)
        self._fill(element, (-2 * b, a + mu * b), mu, limbs, period, scalar_bytes)

    @classmethod
    def of_lattice(cls, u: Pair, v: Pair, *, period: int, scalar_bytes: int) -> "Modulus":
        """Any two short pairs that act as zero, with a positive determinant."""
        modulus, limbs = object.__new__(cls), _word_count(max(map(int.bit_length, (*u, *v))) + 2)
        modulus._fill(u, v, 0, limbs, period, scalar_bytes)
        return modulus

    def _fill(self, u: Pair, v: Pair, mu: int, limbs: int, period: int, scalar_bytes: int) -> None:
        norm = u[0] * v[1] - u[1] * v[0]
        inverse = [(half << 8 * scalar_bytes + 64) // norm for half in (v[1], -u[1])]
        reciprocal_limbs = _word_count(max(half.bit_length() for half in inverse))
        matrix = [[-u[0], -v[0]], [-u[1], -v[1]]]
        self.period = period
        self.scalar_bytes = scalar_bytes
        self.pointer = ffi.new(
            "kl_modulus *",
            {
                "mu": mu,
                "scalar_words": scalar_bytes // 8,
                "limbs": limbs,
                "reciprocal": [_words(abs(half), reciprocal_limbs) for half in inverse],
                "reciprocal_limbs": reciprocal_limbs,
                "reciprocal_negative": [half < 0 for half in inverse],
                "matrix": [[_words(entry, limbs) for entry in row] for row in matrix],
            },
        )


@dataclass(frozen=True)
class Scaling:
    """The core multiplies scalars by `factor`, modulo `period`."""

    period: int
    factor: int = 1

    @property
    def scalar_bytes(self) -> int:
        return 8 * _word_count(self.period.bit_length() + 1)

    @cached_property
    def pointer(self) -> CData:
        words, factor = self.scalar_bytes // 8, self.factor % self.period
        numbers = self.period, factor, (factor << 64 * words) // self.period
        return ffi.new("kl_scaling *", [words, *(_words(n, words) for n in numbers)])


@dataclass(frozen=True)
class NativeRecoder:
    """A recoder of integers. `name` is that of its function in the core, less "kl_recode_".

    A joint one takes a tuple of `scalars`. It reads magnitudes, unless it is `signed`.
    """

    name: str
    window: Window | None = None
    modulus: Modulus | Scaling | None = None
    options: tuple[int, ...] = ()
    passes: Pass | None = None
    scalars: int = 1
    signed: bool = False
    bases: int = 1

    def struct(self) -> CData:
        """A kl_recoder, valid while this object lives."""
        parts: dict[str, Any] = {"window": self.window, "data": self.passes}
        parts["data" if isinstance(self.modulus, Scaling) else "modulus"] = self.modulus
        fields = {
            "recode": ffi.addressof(lib, f"kl_recode_{self.name}"),
            "options": self.options,
            "scalars": self.scalars,
            "more_room": 1 if self.passes else self.bases - 1,
            "more_bits": self.passes.growth if self.passes else 0,
        }
        pointers = {field: part.pointer for field, part in parts.items() if part}
        return ffi.new("kl_recoder *", fields | pointers)

    def negates(self, k: Any) -> bool:
        """Whether k's terms are the negatives of those that the core writes."""
        return self.scalars == 1 and not self.signed and k < 0

    def encode(self, scalars: Sequence[Any]) -> tuple[bytes, int]:
        """The scalars end to end, and the size of each."""
        numbers = [k for ks in scalars for k in ks] if self.scalars > 1 else scalars
        if self.modulus:
            size, period = self.modulus.scalar_bytes, self.modulus.period
            encoded = [(k if self.signed else abs(k)) % period for k in numbers]
        else:
            size = 8 * _word_count(max(map(int.bit_length, numbers), default=0) + 1)
            encoded = [abs(k) | (self.signed and k < 0) << 8 * size - 1 for k in numbers]
        return b"".join([k.to_bytes(size, "little") for k in encoded]), size * self.scalars

    def recode(self, k: Any) -> list[RawTerm]:
        numbers, _ = self.terms(k)
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    def terms(self, k: Any) -> tuple["array[int]", "array[int]"]:
        """Each term's exponent and reference in turn, and the exponents of any second base."""
        (scalar, size), recoder = self.encode([k]), self.struct()
        terms = ffi.new("kl_term[]", lib.kl_term_capacity(recoder, size))
        count = recoder.recode(terms, recoder, scalar, size)
        check_interrupt()
        numbers = array("i", ffi.buffer(terms, 4 * (self.bases + 1) * count)[:])
        first, further = numbers[: 2 * count], numbers[2 * count :]
        if self.negates(k):
            first[1::2] = array("i", [-ref for ref in first[1::2]])
        return first, further

    def weights(self, scalars: Sequence[Any]) -> list[int]:
        weights = ffi.new("int64_t[]", len(scalars))
        encoded, size = self.encode(scalars)
        check_memory(lib.kl_recode_weights(weights, self.struct(), encoded, size, len(scalars)))
        return list(weights)
