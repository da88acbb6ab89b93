"""One curve, opened on one back end."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from koblitz_lab._native.backends import COUNTING
from koblitz_lab._native.counting import counted, uncounted
from koblitz_lab._native.library import ELEMENT_BYTES, CData, check_memory, ffi, lib, owned
from koblitz_lab._native.points import RawPoint, new_point, words_to_int
from koblitz_lab._native.tapes import Op, Step, TableTape, coordinates_code

MAX_DEGREE = 8 * ELEMENT_BYTES - 1

_FIELD_OPERATIONS = {
    name.removeprefix("KL_FIELD_").lower(): code
    for name, code in ffi.typeof("kl_field_op").relements.items()
}


class Engine:
    """The core's operations on one curve. Callers pass reduced elements and points of the curve."""

    def __init__(self, backend: str, pointer: CData) -> None:
        self.backend = backend
        self.pointer = pointer
        self.lanes: int = pointer.engine.lanes

    @classmethod
    def binary(cls, backend: str, m: int, tail: Sequence[int], a: int) -> Self:
        """y² + xy = x³ + ax² + 1 over GF(2^m), where z^m is the sum of z^t over the tail."""
        curve = lib.kl_curve_new(backend.encode(), m, a, list(tail), len(tail))
        return cls(backend, owned(curve, lib.kl_curve_free))

    @classmethod
    def prime(cls, backend: str, p: int, a: int, b: int) -> Self:
        """y² = x³ + ax + b over GF(p)."""
        numbers = (value.to_bytes(ELEMENT_BYTES, "little") for value in (p, a, b))
        curve = lib.kl_prime_curve_new(backend.encode(), *numbers)
        return cls(backend, owned(curve, lib.kl_curve_free))

    def function(self, name: str) -> Callable[..., Any]:
        """A member of kl_engine."""
        return self.observed(getattr(self.pointer.engine, name))

    def observed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return counted(function) if self.backend == COUNTING else function

    def field(self, operation: str, a: int, b: int = 0) -> int:
        result = ffi.new("uint64_t[]", lib.KL_WORDS)
        operands = (value.to_bytes(ELEMENT_BYTES, "little") for value in (a, b))
        self.function("field")(self.pointer, _FIELD_OPERATIONS[operation], result, *operands)
        return words_to_int(result)

    def power(self, squarings: int) -> CData:
        """The table for x → x^(2^squarings)."""
        with uncounted():
            return owned(self.function("power_new")(self.pointer, squarings))

    def contains(self, point: RawPoint) -> bool:
        with uncounted():
            return bool(self._on_points("contains", point))

    def in_subgroup(self, point: RawPoint) -> bool:
        with uncounted():
            return bool(self._on_points("in_subgroup", point))

    def add(self, p: RawPoint, q: RawPoint) -> RawPoint:
        return self._on_points("add", p, q)

    def negate(self, point: RawPoint) -> RawPoint:
        return self._on_points("negate", point)

    def frobenius(self, point: RawPoint) -> RawPoint:
        return self._on_points("frobenius", point)

    def ladder(self, k: int, point: RawPoint) -> RawPoint:
        scalar = abs(k).to_bytes(k.bit_length() // 8 + 1, "little")
        product = self.function("ladder")(self.pointer, ffi.addressof(point), scalar, len(scalar))
        return self.negate(product) if k < 0 else product

    def direct_double(self, p: RawPoint, n1: int, q: RawPoint, n2: int) -> RawPoint:
        """2^n2 (2^n1 P + Q), with one inversion."""
        if self.pointer.engine.direct_double:
            run = self.function("direct_double")
            return run(self.pointer, ffi.addressof(p), n1, ffi.addressof(q), n2)
        add_p, add_q = (Step(Op.ADD_ENTRY, 0, entry) for entry in (1, 2))
        steps = [add_p, Step(Op.DOUBLE, 0, n1), add_q, Step(Op.DOUBLE, 0, n2)]
        return self.run_tape([p, q], TableTape([], entries=2, digits=2), steps, "lopez-dahab")

    def run_tape(
        self, inputs: Sequence[RawPoint], table: TableTape, steps: Sequence[Step], coordinates: str
    ) -> RawPoint:
        result = new_point()
        check_memory(
            self.function("run_tape")(
                self.pointer,
                result,
                ffi.new("kl_point[]", list(inputs)),
                len(inputs),
                table.pointer,
                coordinates_code(coordinates),
                ffi.new("kl_step[]", list(steps)),
                len(steps),
            )
        )
        return result[0]

    def operate(self, operation: str, p: Sequence[int], q: Sequence[int] = ()) -> list[int]:
        """One formula or field operation on raw coordinates; see the operations.h of csrc."""
        state = operation_state(p, q)
        if not self.function("repeat")(self.pointer, operation.encode(), state, 1):
            raise ValueError(f"the core has no operation {operation!r}")
        return [words_to_int(state[i * lib.KL_WORDS : (i + 1) * lib.KL_WORDS]) for i in range(4)]

    def _on_points(self, name: str, *points: RawPoint) -> Any:
        return self.function(name)(self.pointer, *map(ffi.addressof, points))


def operation_state(p: Sequence[int], q: Sequence[int]) -> CData:
    elements = [value for point in (p, q) for value in (*point, 0, 0, 0, 0)[:4]]
    packed = b"".join(value.to_bytes(ELEMENT_BYTES, "little") for value in elements)
    return ffi.from_buffer("uint64_t[]", bytearray(packed))
