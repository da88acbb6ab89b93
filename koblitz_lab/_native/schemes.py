"""The named methods that run wholly in the core, recoding included."""

from collections.abc import Sequence
from typing import NamedTuple

from koblitz_lab._native.engine import Engine
from koblitz_lab._native.library import CData, check_memory, ffi, owned
from koblitz_lab._native.points import RawPoint, new_point
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.tapes import TableTape, coordinates_code


class Scheme:
    """A recoder with the tape for its digits' table; see kl_scheme."""

    def __init__(
        self,
        engine: Engine,
        recoder: NativeRecoder,
        tape: TableTape,
        *,
        coordinates: str = "affine",
        rows: int = 1,
        row_length: int = 0,
    ) -> None:
        self.engine = engine
        self.recoder = recoder
        self.tape = tape
        self.rows = rows
        self._row_step = engine.power(row_length) if rows > 1 else ffi.NULL
        self.pointer = ffi.new(
            "kl_scheme *",
            {
                "curve": engine.pointer,
                "recoder": recoder.struct()[0],
                "tape": tape.pointer[0],
                "coordinates": coordinates_code(coordinates),
                "rows": rows,
                "row_length": row_length,
                "row_step": self._row_step,
            },
        )

    def table(self, point: RawPoint) -> CData:
        """The table of a point, or for a joint scheme of an array of two."""
        points = point if self.recoder.passes else ffi.addressof(point)
        return owned(self.engine.function("table_new")(self.pointer, points))


class Product(NamedTuple):
    """k times the point. Without a table from the same scheme, one is built on the spot.

    For a joint scheme, k is a pair, and the point is an array of two.
    """

    scheme: Scheme
    k: int | tuple[int, int]
    point: RawPoint
    table: CData = None


def joint_product(scheme: Scheme, k: int, p: RawPoint, l: int, q: RawPoint) -> Product:
    """kP + lQ by a joint scheme."""
    return Product(scheme, (k, l), ffi.new("kl_point[]", [p, q]))


class Products:
    """Products as an array of kl_product, with all that it points to."""

    def __init__(self, products: Sequence[Product]) -> None:
        self._products = products
        self._scalars = [
            ffi.from_buffer("uint8_t[]", scheme.recoder.encode([k])[0])
            for scheme, k, _, _ in products
        ]
        rows = []
        for (scheme, k, point, table), scalar in zip(products, self._scalars, strict=True):
            points, negative = (
                (point, False) if isinstance(k, tuple) else (ffi.addressof(point), k < 0)
            )
            rows.append((scheme.pointer, table or ffi.NULL, points, scalar, len(scalar), negative))
        self.pointer = ffi.new("kl_product[]", rows)


def sum_products(products: Sequence[Product]) -> RawPoint:
    """The sum of products whose schemes share their engine, base and coordinates."""
    result, array = new_point(), Products(products)
    run = products[0].scheme.engine.function("sum_products")
    check_memory(run(result, array.pointer, len(products)))
    return result[0]
