"""Products from a table that is built already, with little of Python in their way."""

from collections.abc import Callable

from koblitz_lab._native.library import check_memory, ffi
from koblitz_lab._native.points import RawPoint, new_point
from koblitz_lab._native.schemes import Product


def table_multiplier(product: Product, *, direct: bool = False) -> Callable[[int], RawPoint]:
    """The function that does this product for any scalar; with `direct`, by direct doublings."""
    scheme = product.scheme
    table = product.table or scheme.table(product.point)
    run = scheme.engine.function("multiply_direct" if direct else "sum_products")
    encode = scheme.recoder.encode
    byte_array, product_pointer = ffi.typeof("uint8_t[]"), ffi.typeof("kl_product *")

    def multiply(k: int) -> RawPoint:
        encoded, size = encode((k,))
        scalar, result = ffi.from_buffer(byte_array, encoded), new_point()
        work = ffi.new(product_pointer, (scheme.pointer, table, ffi.NULL, scalar, size, k < 0))
        check_memory(run(result, work) if direct else run(result, work, 1))
        return result[0]

    return multiply
