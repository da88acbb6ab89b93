"""blst's shared library: the peer for sums on BLS12-381."""

import ctypes
import os
from collections.abc import Callable, Sequence
from ctypes.util import find_library

from koblitz_lab._curves.group import Point

CURVE = "BLS12-381"

_VARIABLE = "KOBLITZ_LAB_BLST"
_ELEMENT_BYTES, _SCALAR_BYTES = 48, 32


class Unavailable(Exception):
    pass


def prepare(ks: Sequence[int], points: Sequence[Point]) -> Callable[[], Point]:
    """blst_p1s_mult_pippenger on one thread, with all its inputs converted beforehand."""
    if not (path := os.environ.get(_VARIABLE) or find_library("blst")):
        raise Unavailable(f"blst's shared library is not found; {_VARIABLE} can give its path")
    try:
        lib = ctypes.CDLL(path)
        lib.blst_p1s_mult_pippenger_scratch_sizeof.restype = ctypes.c_size_t
    except (OSError, AttributeError) as error:
        raise Unavailable(f"blst's shared library cannot be used: {error}") from None

    curve, count = points[0].curve, ctypes.c_size_t(len(points))
    affine = (ctypes.c_uint64 * (2 * _ELEMENT_BYTES // 8) * len(points))()
    for place, point in zip(affine, points, strict=True):
        if lib.blst_p1_deserialize(place, point.to_bytes()[1:]):
            raise Unavailable(f"blst refuses the point {point!r}")
    scalars = ctypes.create_string_buffer(b"".join(k.to_bytes(_SCALAR_BYTES, "little") for k in ks))
    scratch = ctypes.create_string_buffer(lib.blst_p1s_mult_pippenger_scratch_sizeof(count))
    total = (ctypes.c_uint64 * (3 * _ELEMENT_BYTES // 8))()
    encoding = ctypes.create_string_buffer(2 * _ELEMENT_BYTES)
    bits = ctypes.c_size_t(curve.order.bit_length())

    def run() -> Point:
        # A list of pointers that ends after its first says that the rest follow that one.
        own, theirs = ((ctypes.c_void_p * 2)(ctypes.addressof(a)) for a in (affine, scalars))
        lib.blst_p1s_mult_pippenger(total, own, count, theirs, bits, scratch)
        lib.blst_p1_serialize(encoding, total)
        return curve.from_bytes(b"\4" + encoding.raw)

    return run
