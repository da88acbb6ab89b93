"""Between cffi and the point type of csrc/python/point_type.c."""

from collections.abc import Sequence
from typing import NamedTuple

from koblitz_lab._native._point_type import NativePoint, pack
from koblitz_lab._native.backends import COUNTING, overriding_backend
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.fastest import FastProducts, RadixTable
from koblitz_lab._native.library import CData, ffi
from koblitz_lab._native.points import RawPoint, new_point
from koblitz_lab._native.schemes import Product

# A back end's name, or None, gives a kl_route and the owners of all that it points to. The same in
# a tuple gives a kl_secret_route.
Routes = dict[object, tuple[bytes, object]]

_POINT_BYTES = ffi.sizeof("kl_point")


def leave_route(
    routes: Routes,
    engine: Engine,
    products: Sequence[FastProducts | None],
    table: RadixTable | None,
    scalar_bytes: int,
) -> None:
    """Let later products on this back end take the short cut."""
    if engine.backend != COUNTING:
        schemes = [each.single.pointer if each else ffi.NULL for each in products]
        fixed, bits = (table.pointer, table.bits) if table else (ffi.NULL, 0)
        route = ffi.new("kl_route *", [engine.pointer.engine, schemes, fixed, scalar_bytes, bits])
        routes[overriding_backend()] = bytes(ffi.buffer(route)), (engine, products, table)


class SumRoute(NamedTuple):
    packed: bytes  # a kl_sum_route
    owners: object


def sum_route(models: Sequence[Product], evaluator: str) -> SumRoute | None:
    """For sums like this one, which the core recodes. None if its engine keeps counts."""
    engine, recoder = models[0].scheme.engine, models[0].scheme.recoder
    may_be_refused = len(models) > 1 and not models[0].scheme.system.adds_any_two
    if engine.backend == COUNTING or not recoder or may_be_refused:
        return None
    array = ffi.new("kl_product[]", [(m.scheme.pointer, m.table or ffi.NULL) for m in models])
    size = recoder.modulus.scalar_bytes if recoder.modulus else 8 * (engine.pointer.m // 64 + 1)
    bits = recoder.modulus.period.bit_length() if recoder.modulus else 8 * size - 1
    parts = [getattr(engine.pointer.engine, evaluator), array, len(models), size, bits]
    return SumRoute(bytes(ffi.buffer(ffi.new("kl_sum_route *", parts))), (array, models))


def raw_of(point: NativePoint) -> RawPoint:
    copy = new_point()
    ffi.memmove(copy, pack((point,), point._curve), _POINT_BYTES)
    return copy[0]


def are_equal(p: NativePoint, q: NativePoint) -> bool:
    return pack((p,), p._curve) == pack((q,), p._curve)


def bytes_of(raw: RawPoint) -> CData:
    return ffi.buffer(ffi.addressof(raw))


def point_array(points: tuple[object, ...], curve: object) -> CData:
    """A kl_point[], or None unless all are points of the curve."""
    packed = pack(points, curve)
    return None if packed is None else ffi.from_buffer("kl_point[]", packed)
