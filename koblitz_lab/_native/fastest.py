"""The fastest methods: single products, products of a known point, batches and sums."""

from collections.abc import Callable
from functools import partial

from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.library import CData, check_memory, ffi, lib, owned
from koblitz_lab._native.points import RawPoint, new_point, uncleared
from koblitz_lab._native.schemes import Scheme
from koblitz_lab._sharing import note_heavy


class RadixTable:
    """The multiples of a point of odd prime order, for scalars below that order."""

    def __init__(self, engine: Engine, point: RawPoint, order: int, width: int) -> None:
        self._engine, self.bits = engine, order.bit_length()
        note_heavy(self)
        with uncounted():
            build = engine.function("radix_table_new")
            self.pointer = owned(build(engine.pointer, ffi.addressof(point), self.bits, width))
        self.multiply: Callable[[bytes], RawPoint] = partial(
            engine.observed(lib.kl_multiply_fixed), self.pointer
        )

    def multiply_many(self, rows: CData, scalars: bytes, count: int) -> None:
        run = self._engine.function("multiply_many_fixed")
        check_memory(run(self.pointer, rows, scalars, count))


class FastProducts:
    """Products of any points. Each scalar is `scalar_bytes` bytes, low end first.

    Many points come as a kl_point[].
    """

    def __init__(self, single: Scheme, batch: Scheme, scalar_bytes: int) -> None:
        self.scalar_bytes = scalar_bytes
        self.single = single
        self._batch = batch
        self._engine = engine = single.engine
        self._multiply_add = engine.observed(lib.kl_multiply_add)
        self.multiply: Callable[[RawPoint, bytes], RawPoint] = partial(
            engine.observed(lib.kl_multiply), single.pointer
        )

    def multiply_add(
        self, table: RadixTable | None, p: RawPoint, k: bytes, q: RawPoint, l: bytes
    ) -> RawPoint:
        """kP + lQ; the table, if there is one, is P's."""
        return self._multiply_add(
            self.single.pointer, table.pointer if table else ffi.NULL, p, k, q, l
        )

    def multiply_many(self, rows: CData, points: CData, scalars: bytes) -> None:
        """Fill `rows` with the products' uncompressed SEC 1 encodings, all zero at infinity."""
        run = self._engine.function("multiply_many")
        check_memory(run(self._batch.pointer, rows, points, scalars, len(points)))

    def multiply_sum(self, points: CData, scalars: bytes) -> RawPoint:
        run, result = self._engine.observed(lib.kl_multiply_sum), new_point()
        check_memory(run(self.single.pointer, result, points, scalars, len(points)))
        return result[0]


class Summands:
    """The points of sums that come in stages; see csrc/api/sums.h. Threads may share each stage."""

    def __init__(
        self, products: FastProducts, count: int, *, bits: int = 0, most_bytes: int = 0
    ) -> None:
        self._scheme, self._observed = products.single, products.single.engine.observed
        self._pointer = owned(lib.kl_summands_new(self._scheme.pointer, count, bits, most_bytes))
        self.nbytes: int = self._pointer.bytes
        self.stored_points: int = count * self._pointer.rows * self._pointer.halves

    def load(self, start: int, points: CData) -> None:
        assert 0 <= start <= start + len(points) <= self._pointer.count
        load = self._observed(lib.kl_summands_load)
        check_memory(load(self._pointer, start, points, len(points)))

    def room_for_scalars(self) -> CData:
        return uncleared("uint64_t[]", self._pointer.count * self._pointer.scalar_words)

    def prepare(self, room: CData, start: int, scalars: bytes, count: int) -> int:
        """Gives the bits that the longest needs."""
        assert 0 <= start <= start + count <= self._pointer.count
        place = room + start * self._pointer.scalar_words
        bits: int = lib.kl_prepare_scalars(self._pointer, place, scalars, count)
        return bits

    def share(self, room: CData, bits: int, share: int, shares: int) -> RawPoint:
        run, result = self._observed(lib.kl_sum_share), new_point()
        check_memory(run(self._pointer, result, room, bits, share, shares))
        return result[0]
