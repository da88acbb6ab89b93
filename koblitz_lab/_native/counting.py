"""Operation counts, from the counting build of the C core."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from koblitz_lab._native.backends import COUNTING, using_backend
from koblitz_lab._native.library import CData, ffi, lib, owned
from koblitz_lab._stored import stored


@stored
@dataclass(repr=False)
class Counts:
    """Numbers of operations.

    `M`, `S` and `I` are field products, squarings and inversions. An inversion is one `I`,
    without its inner work, and likewise each of a binary field's `half_traces` and `square_roots`.
    Negations are free, and so is an addition to the point at infinity.
    """

    M: int = 0
    S: int = 0
    I: int = 0
    additions: int = 0
    small_products: int = 0
    reductions: int = 0
    multi_squarings: int = 0
    word_products: int = 0
    point_additions: int = 0
    doublings: int = 0
    frobenius: int = 0
    triplings: int = field(default=0, kw_only=True)
    halvings: int = field(default=0, kw_only=True)
    half_traces: int = field(default=0, kw_only=True)
    square_roots: int = field(default=0, kw_only=True)
    endomorphisms: int = field(default=0, kw_only=True)

    def __str__(self) -> str:
        return f"{self.M}M + {self.S}S + {self.I}I"

    def __repr__(self) -> str:
        names = ["multi_squarings", "point_additions", "doublings", "triplings", "frobenius"]
        names += ["halvings", "half_traces", "square_roots", "endomorphisms"]
        rest = "".join(f", {name}={getattr(self, name)}" for name in names if getattr(self, name))
        return f"<{self}{rest}>"

    def _add(self, taken: CData) -> None:
        for name in COUNTERS:
            setattr(self, name, getattr(self, name) + getattr(taken, name))


@dataclass(repr=False)
class Cost(Counts):
    """What a `counting` block has counted so far. `inside_inversions` has their inner work.

    `trace`, if it was asked for, has a letter for each point operation, in order: A for an
    addition, D for a doubling, T for a tripling, H for a halving, F for a Frobenius map and E for
    GLV's φ. `field_trace` has one for each field operation: M, S and I, A for an addition, C for a
    product by a small constant, Q for a multi-squaring, H for a half-trace and R for a square root.
    """

    inside_inversions: Counts = field(default_factory=Counts)
    trace: str | None = field(default=None, kw_only=True)
    field_trace: str | None = field(default=None, kw_only=True)

    def _extend(self, name: str, letters: str) -> None:
        text = vars(self).pop(name)  # with no other reference, CPython appends in place
        text += letters
        setattr(self, name, text)


Noted = tuple[str, Sequence[int], Sequence[Any]]  # an operation, its results and its operands

COUNTERS = [counter.name for counter in fields(Counts)]
_OF_POINTS, _OF_THE_FIELD = ascii_uppercase.encode(), ascii_lowercase.encode()
_open_costs: ContextVar[tuple[Cost, ...]] = ContextVar("open costs", default=())


@contextmanager
def _charging(costs: tuple[Cost, ...]) -> Iterator[None]:
    token = _open_costs.set(costs)
    try:
        yield
    finally:
        _open_costs.reset(token)


@contextmanager
def counting(*, trace: bool = False) -> Iterator[Cost]:
    """Count the operations of a block. Blocks may nest, and each thread has its own counts.

    >>> P = kl.curve("K-283").G
    >>> with kl.counting(trace=True) as cost:
    ...     Q = P + P.frobenius()
    >>> cost, cost.trace
    (<2M + 3S + 1I, point_additions=1, frobenius=1>, 'FA')
    """
    cost = Cost(trace="" if trace else None, field_trace="" if trace else None)
    with using_backend(COUNTING), _charging((*_open_costs.get(), cost)):
        yield cost


def uncounted() -> AbstractContextManager[None]:
    """Leave a block out of the counts: a check, or the building of a cached table."""
    return _charging(())


def is_counting() -> bool:
    return bool(_open_costs.get())


@contextmanager
def noting() -> Iterator[tuple[Cost, list[Noted]]]:
    """Counts a block, and lists what it does to field elements and single points."""
    with counting() as cost:
        yield cost, vars(cost).setdefault("_noted", [])


def note(operation: str, results: Sequence[int], operands: Sequence[Any]) -> None:
    for cost in _open_costs.get():
        if "_noted" in vars(cost):
            vars(cost)["_noted"].append((operation, results, operands))


def count_small_product() -> None:
    for cost in _open_costs.get():
        cost.small_products += 1
        if cost.trace is not None:
            cost._extend("field_trace", "C")


def counted(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of the counting build, which charges each call to the open blocks."""

    def call(*arguments: Any) -> Any:
        costs, taken = _open_costs.get(), ffi.new("kl_counts[2]")
        tracing = [cost for cost in costs if cost.trace is not None]
        lib.kl_counts_take(taken, taken + 1)
        if tracing:
            lib.kl_free(lib.kl_trace_take(True))
        result = function(*arguments)
        lib.kl_counts_take(taken, taken + 1)
        letters = ffi.string(owned(lib.kl_trace_take(False))) if tracing else b""
        for cost in costs:
            cost._add(taken[0])
            cost.inside_inversions._add(taken[1])
        for cost in tracing:
            cost._extend("trace", letters.translate(None, _OF_THE_FIELD).decode())
            cost._extend("field_trace", letters.translate(None, _OF_POINTS).decode().upper())
        return result

    return call
