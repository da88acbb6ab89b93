"""The adaptive window with stored points that are chosen from the scalars themselves."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from koblitz_lab._checks import integer_in
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.adaptive import SINGLE_COLUMNS
from koblitz_lab._recoding.columns import Pair
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.families.joint import JointNaf
from koblitz_lab._recoding.recoder import Recoder, checked_width

_MAX_BLOCK = 5


class _Block(NamedTuple):
    """Columns from `top` down to `low`, both nonzero."""

    value: Pair
    top: int
    low: int

    def joined(self, below: "_Block") -> "_Block":
        (x, y), (u, v), shift = self.value, below.value, self.low - below.low
        return _Block(((x << shift) + u, (y << shift) + v), self.top, below.low)


@dataclass(frozen=True)
class AdaptiveOnline(Recoder):
    """`adaptive-naf` with A, B, A ± B, and the blocks that save most in this very pair of NAFs.

    Each further register takes one scan: it gets the value that two neighbouring terms within `w`
    columns make most often, less what that point costs. One that would save nothing stays empty.
    """

    name = "adaptive-online"
    scalars = 2
    reduces = False

    registers: int = 5
    w: int = 3

    def __post_init__(self) -> None:
        width = checked_width(self.w, most=_MAX_BLOCK)
        settle(self, registers=integer_in(self.registers, "registers", 4), w=width)

    def expand(self, k: Pair) -> Expansion:
        blocks, _ = self.choose(k)
        terms = ((value, (low,)) for value, _, low in reversed(blocks))
        return Expansion._trusted((2,), terms, 2)._for_own_table(self.registers)

    def choose(self, k: Pair) -> tuple[list[_Block], int]:
        """The last scan's blocks, high end first, and how many nonzero columns all scans read."""
        terms = reversed(JointNaf().expand(k).terms)
        columns = [_Block(digit, place, place) for digit, (place,) in terms]  # type: ignore[arg-type]
        stored = {signed for point in SINGLE_COLUMNS for signed in _both_signs(point)}
        blocks, read = columns, 0
        while len(stored) < 2 * self.registers:
            read += len(columns)
            if not (point := self._best(blocks, stored)):
                break
            stored |= {*_both_signs(point)}
            blocks = self._scan(columns, stored)
        return blocks, read

    def _best(self, blocks: Sequence[_Block], stored: Collection[Pair]) -> Pair | None:
        counts = Counter(
            max(_both_signs(upper.joined(lower).value))
            for upper, lower in pairwise(blocks)
            if upper.top - lower.low < self.w
        )

        def saving(point: Pair) -> tuple[int, int, Pair]:
            x, y = point
            cost = 1 if any((x - u, y - v) in stored for u, v in stored) else 2
            return counts[point] - cost, -x - abs(y), point

        best = max((saving(point) for point in counts if point not in stored), default=None)
        return best[2] if best and best[0] > 0 else None

    def _scan(self, columns: Sequence[_Block], stored: Collection[Pair]) -> list[_Block]:
        """From the high end, take the longest block that is stored."""
        blocks, start = [], 0
        while start < len(columns):
            block = longest = columns[start]
            start = end = start + 1
            while end < len(columns) and block.top - columns[end].low < self.w:
                block, end = block.joined(columns[end]), end + 1
                if block.value in stored:
                    longest, start = block, end
            blocks.append(longest)
        return blocks


def _both_signs(point: Pair) -> tuple[Pair, Pair]:
    return point, (-point[0], -point[1])


RECODERS = [AdaptiveOnline]
