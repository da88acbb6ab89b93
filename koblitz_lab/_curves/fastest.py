"""A curve on one back end, with what its fastest methods need. Each part is built on first use."""

from abc import ABC, abstractmethod
from typing import TypedDict

from koblitz_lab._native.engine import Engine
from koblitz_lab._native.fastest import FastProducts, RadixTable


class Built(TypedDict, total=False):
    products: FastProducts
    table: RadixTable


class Fastest(ABC):
    def __init__(self, engine: Engine, scalar_bytes: int) -> None:
        self.engine = engine
        self.scalar_bytes = scalar_bytes
        # If two threads build a part at once, the first stays: the core may be using it already.
        self.built: Built = {}

    @abstractmethod
    def _products(self) -> FastProducts: ...

    @abstractmethod
    def _generator_table(self) -> RadixTable: ...

    @abstractmethod
    def scalar(self, k: int) -> bytes:
        """`scalar_bytes` bytes that act on every point as k does. k is from `Curve._fitted`."""

    @property
    def products(self) -> FastProducts:
        return self.built.get("products") or self.built.setdefault("products", self._products())

    @property
    def generator_table(self) -> RadixTable:
        """It takes scalars below the order of G."""
        return self.built.get("table") or self.built.setdefault("table", self._generator_table())
