"""Timers that run inside the core. Each call of a timer gives nanoseconds for one operation."""

from collections.abc import Callable, Sequence

from koblitz_lab._native.engine import Engine, operation_state
from koblitz_lab._native.fastest import FastProducts
from koblitz_lab._native.library import check_memory, ffi, lib
from koblitz_lab._native.points import RawPoint
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.schemes import Product, Products, Scheme

Timer = Callable[[], float]


def _each(nanoseconds: float, count: int) -> float:
    check_memory(nanoseconds >= 0)
    return nanoseconds / count


def cycle_timer() -> float:
    """One cycle of the processor's clock, as it runs now."""
    return _each(lib.kl_time_cycles(400_000), 400_000)


def operation_timer(
    engine: Engine, operation: str, p: Sequence[int], q: Sequence[int], times: int
) -> Timer:
    """A field operation or a formula on the coordinates p and q."""
    engine.operate(operation, p, q)
    name = operation.encode()
    return lambda: _each(
        lib.kl_time_operation(engine.pointer, name, operation_state(p, q), times), times
    )


def recoding_timer(recoder: NativeRecoder, scalars: Sequence[int]) -> Timer:
    encoded, size = recoder.encode(scalars)
    count = len(scalars)
    return lambda: _each(lib.kl_time_recode(recoder.struct(), encoded, size, count), count)


def sums_timer(sums: Sequence[Sequence[Product]]) -> Timer:
    """A named method, over sums that have equally many products."""
    array = Products([product for products in sums for product in products])
    return lambda: _each(lib.kl_time_sums(array.pointer, len(sums[0]), len(sums)), len(sums))


def direct_timer(products: Sequence[Product]) -> Timer:
    """The wMOF on direct doublings."""
    array, count = Products(products), len(products)
    return lambda: _each(lib.kl_time_direct(array.pointer, count), count)


def table_timer(scheme: Scheme, points: Sequence[RawPoint]) -> Timer:
    """The building of a scheme's table."""
    array, count = ffi.new("kl_point[]", points), len(points)
    return lambda: _each(lib.kl_time_tables(scheme.pointer, array, count), count)


def product_timer(fast: FastProducts, points: Sequence[RawPoint], scalars: bytes) -> Timer:
    """What `k * P` does in the core."""
    array, count = ffi.new("kl_point[]", points), len(points)
    return lambda: _each(lib.kl_time_multiply(fast.single.pointer, array, scalars, count), count)
