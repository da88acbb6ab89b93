"""A curve on one back end, with what its fastest methods need. Each part is built on first use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Protocol

from koblitz_lab._native.engine import Engine
from koblitz_lab._native.fastest import FastProducts, RadixTable
from koblitz_lab._native.points import RawPoint
from koblitz_lab._native.routes import Routes, leave_route
from koblitz_lab._sharing import built_once

_TABLE_BYTES = 1_000_000


class Member(Protocol):
    def known_in_subgroup(self) -> bool: ...


class Kernels(ABC):
    """`period` is a multiple of every point's order, if one is known. `generator` gives G's order
    and G.
    """

    def __init__(
        self,
        engine: Engine,
        scalar_bytes: int,
        period: int | None,
        generator: Callable[[], tuple[int, RawPoint]],
    ) -> None:
        self.engine, self.scalar_bytes = engine, scalar_bytes
        self.period, self._generator = period, generator

    @property
    @abstractmethod
    def _entry_bytes(self) -> int:
        """Of a point in G's table."""

    @abstractmethod
    def _products(self) -> FastProducts: ...

    def scalar(self, k: int) -> bytes:
        """`scalar_bytes` bytes that act on every point as k does. k is from `Curve._fitted`."""
        return (k % self.period if self.period else k).to_bytes(self.scalar_bytes, "little")

    @built_once
    def products(self) -> FastProducts:
        return self._products()

    @built_once
    def _subgroup_products(self) -> FastProducts:
        return self.products

    def products_for(self, points: Iterable[Member]) -> FastProducts:
        """Those of G's subgroup may be quicker, and are taken where all are known to lie in it."""
        inside = self._subgroup_products
        is_special = inside is not self.products and all(p.known_in_subgroup() for p in points)
        return inside if is_special else self.products

    @built_once
    def generator_table(self) -> RadixTable:
        """It takes scalars below the order of G."""
        order, generator = self._generator()
        bits, most = order.bit_length(), _TABLE_BYTES // self._entry_bytes
        fitting = (w for w in range(3, min(bits, 12)) if (bits // w + 1) << (w - 1) <= most)
        return RadixTable(self.engine, generator, order, max(fitting, default=2))

    def open_short_cut(self, routes: Routes) -> None:
        """Let the base class of points use whatever has been built so far."""
        *products, table = map(
            vars(self).get, ("products", "_subgroup_products", "generator_table")
        )
        leave_route(routes, self.engine, products, table, self.scalar_bytes)
