"""The wMOF on direct doublings, which prime engines have."""

from koblitz_lab._native.library import check_memory
from koblitz_lab._native.points import RawPoint, new_point
from koblitz_lab._native.schemes import Product, Products


def multiply_direct(product: Product) -> RawPoint:
    """The product's scheme is the wMOF's, in affine coordinates."""
    result, array = new_point(), Products([product])
    check_memory(product.scheme.engine.function("multiply_direct")(result, array.pointer))
    return result[0]
