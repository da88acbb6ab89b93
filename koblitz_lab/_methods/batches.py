"""Many independent products at once, in the lanes of a vector and on several threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from threading import Event
from typing import Any, TypeVar

from koblitz_lab._checks import integer_in
from koblitz_lab._curves.group import Point
from koblitz_lab._methods.blocks import Block, Work
from koblitz_lab._methods.point_array import PointArray, row_bytes
from koblitz_lab._native.backends import COUNTING, current_backend
from koblitz_lab._native.fastest import RadixTable
from koblitz_lab._native.library import CData, stop_thread_on
from koblitz_lab._native.points import rows_pointer

_BLOCK = 1024  # products in one call to the core, which share each inversion

MAX_THREADS = 1024

_Part = TypeVar("_Part")


def multiply_many(
    ks: Iterable[Any], points: Point | Iterable[Point], *, threads: int = 1
) -> PointArray:
    """The products kᵢPᵢ, as a sequence of points. One point may serve all the scalars.

    >>> G = kl.curve("K-233").G
    >>> batch = kl.multiply_many(range(1000), G)
    >>> batch[7] == 7 * G, batch.to_numpy().shape
    (True, (1000, 61))
    """
    threads, work = checked_threads(threads), Work(ks, points)
    if work.curve is None:
        return PointArray(None, bytearray())
    fastest = work.curve.kernels()
    if isinstance(points, Point) and points.has_generator_table():
        return multiply_by_table(work, fastest.generator_table, threads)
    products = work.products()

    def fill(rows: CData, block: Block) -> None:
        products.multiply_many(rows, block.points, block.scalars)

    return _filled(work, fill, work.blocks(_BLOCK, threads), threads)


def multiply_by_table(work: Work, table: RadixTable, threads: int = 1) -> PointArray:
    """The table is that of the work's one point, which lies in G's subgroup."""

    def fill(rows: CData, block: Block) -> None:
        table.multiply_many(rows, block.scalars, block.length)

    assert work.curve
    blocks = work.blocks_of_scalars(work.curve.order, _BLOCK, threads, below_period=True)
    return _filled(work, fill, blocks, threads)


def checked_threads(threads: Any) -> int:
    """Counts are kept for one thread, and must not depend on how the work is cut."""
    checked = integer_in(threads, "the number of threads", 1, MAX_THREADS)
    return 1 if current_backend() == COUNTING else checked


def _filled(
    work: Work, fill: Callable[[CData, Block], None], blocks: Iterator[Block], threads: int
) -> PointArray:
    assert work.curve
    width = row_bytes(work.curve)
    rows = bytearray(work.count * width)
    first = rows_pointer(rows)
    run_all(lambda block: fill(first + block.start * width, block), blocks, threads)
    return PointArray(work.curve, rows, work.is_inside)


def run_all(run: Callable[[_Part], None], blocks: Iterator[_Part], threads: int) -> None:
    if threads == 1:
        for block in blocks:
            run(block)
        return
    abandoned = Event()
    pool = ThreadPoolExecutor(threads, initializer=stop_thread_on, initargs=(abandoned,))
    waiting: deque[Future[None]] = deque()  # few, so that memory stays small
    try:
        for block in blocks:
            waiting.append(pool.submit(copy_context().run, run, block))
            if len(waiting) > threads:
                waiting.popleft().result()
        for future in waiting:
            future.result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
