"""The fastest sums, of any points and of fixed ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._methods.batches import run_all
from koblitz_lab._methods.blocks import Block, Work
from koblitz_lab._methods.interface import Plan, Points, Scalars
from koblitz_lab._native.backends import on_each_backend
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.fastest import Summands

TABLE_BYTES = 2**28

_AT_ONCE = 4096  # converted between two of Python's chances to see Ctrl-C
_MOST_POINTS = 2**30 - 1
_FEWEST_FOR_A_THREAD = 64


def fastest_sum_of(work: Work, threads: int = 1) -> Point:
    curve, products = work.curve, work.products()
    assert curve
    if work.count > _MOST_POINTS:
        raise ValueError(f"a sum takes at most {_MOST_POINTS:,} products, got {work.count:,}")
    threads = max(min(threads, work.count // _FEWEST_FOR_A_THREAD), 1)
    blocks = work.blocks(_AT_ONCE, threads)
    if threads > 1 or work.count > _AT_ONCE:
        return _in_stages(work, Summands(products, work.count), blocks, threads)
    sums = (products.multiply_sum(block.points, block.scalars) for block in blocks)
    return next((curve.wrap(total, work.is_inside) for total in sums), curve.infinity)


def _in_stages(work: Work, summands: Summands, blocks: Iterator[Block], threads: int) -> Point:
    """The threads first take blocks into the core, and then each adds up some of the windows.

    The work gives only the curve, and what is known of the points.
    """
    curve, room, lengths = work.curve, summands.room_for_scalars(), [1]
    assert curve

    def take(block: Block) -> None:
        if block.points is not None:
            summands.load(block.start, block.points)
        lengths.append(summands.prepare(room, block.start, block.scalars, block.length))

    def add(share: int) -> None:
        shares.append(curve.wrap(summands.share(room, max(lengths), share, threads), is_inside))

    shares: list[Point] = []
    is_inside = work.is_inside
    run_all(take, blocks, threads)
    run_all(add, iter(range(threads)), threads)
    return sum(shares[1:], shares[0])


class FixedSum(Plan):
    """Each point is kept under several powers of two, whose windows then share their buckets."""

    def __init__(self, name: str, points: Sequence[Point], most_bytes: int = TABLE_BYTES) -> None:
        super().__init__(name)
        self._points, self._most_bytes, curve = points, most_bytes, points[0].curve
        self._work = Work(range(len(points)), points)
        self._period = curve.known_period(in_subgroup=self._work.is_inside)
        self._summands = on_each_backend(self._build)
        self.stored_points = self._summands().stored_points

    def table_bytes(self, curve: Curve) -> int:
        return self._summands().nbytes

    def multiply(self, scalars: Scalars, points: Points) -> Point:
        return self.add_up(scalars, self._points, 1)

    def add_up(self, ks: Any, points: Sequence[Point], threads: int) -> Point:
        work = Work(ks, points)
        try:
            blocks = list(work.blocks_of_scalars(self._period, _AT_ONCE, threads))
        except OverflowError:
            return fastest_sum_of(work, threads)  # where the points take the scalars' excess
        return _in_stages(self._work, self._summands(), iter(blocks), threads)

    def _build(self) -> Summands:
        work = self._work
        assert work.curve
        with uncounted():
            bits = (self._period or work.curve.field.order).bit_length()
            products = work.curve.kernels().products
            summands = Summands(products, work.count, bits=bits, most_bytes=self._most_bytes)
            if summands.nbytes > self._most_bytes:
                raise too_large(summands.nbytes, self._most_bytes)
            for block in work.blocks(_AT_ONCE, 1):
                summands.load(block.start, block.points)
        return summands


def too_large(nbytes: int, most_bytes: int) -> ValueError:
    return ValueError(
        f"the table needs {nbytes:,} bytes, and max_bytes is {most_bytes:,}; allow more, or take"
        " fewer points"
    )
