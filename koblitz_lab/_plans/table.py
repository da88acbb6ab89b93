"""The plan of a table: which sums and maps make its points, and how they share inversions.

Entries are named by references, as on a tape: −r is the negative of r.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from koblitz_lab._native.tapes import Op, TableOp, TableStep, TableTape
from koblitz_lab._stored import stored

TABLES = ("shared", "layered", "affine", "projective")

# An inversion costs about what this many sums cost extra by being projective, and made affine.
_SUMS_FOR_AN_INVERSION = 4


@stored
class Definition(NamedTuple):
    """left + right, or the map `right` of left."""

    is_map: bool
    left: int
    right: int


class TablePlan:
    """A table that starts with the input points, which have the references 1, 2, …."""

    def __init__(self, inputs: int = 1) -> None:
        self.inputs = inputs
        self.entries: dict[Definition, int] = {}
        self._depths = [0] * (inputs + 1)  # by reference: the layers of sums that must come first
        self._floor = 0

    def add(self, left: int, right: int) -> int:
        depth = 1 + max(self._depths[abs(left)], self._depths[abs(right)], self._floor)
        return self._define(Definition(False, left, right), depth)

    def map(self, op: Op, ref: int) -> int:
        image = self._define(Definition(True, abs(ref), op), self._depths[abs(ref)])
        return image if ref > 0 else -image

    def barrier(self) -> None:
        """Keep the sums so far apart from those that follow."""
        self._floor = max(self._depths)

    def finish(
        self, wanted: Sequence[int], table: str = "layered", *, by_the_core: bool = True
    ) -> tuple[TableTape, list[int]]:
        """The tape, by one of the TABLES, and the new references of the wanted entries.

        These come straight after the inputs, in order, each with the sign first asked for. Affine
        sums are made `by_the_core`, or else held and then made affine.
        """
        renamed: dict[int, int] = {}

        def place(refs: Sequence[int]) -> int:
            for ref in refs:
                if ref not in renamed:
                    renamed[ref] = len(renamed) // 2 + 1
                    renamed[-ref] = -renamed[ref]
            return len(renamed) // 2

        kept = place([*range(1, self.inputs + 1), *wanted])
        entries = place(list(self.entries.values()))
        held = table == "projective" or not by_the_core or (table == "shared" and self._is_deep())

        def stage(entry: tuple[Definition, int]) -> tuple[int, bool]:
            return self._depths[entry[1]], entry[0].is_map

        normalises = held and table == "shared"
        stored = {ref for ref in renamed if abs(renamed[ref]) <= kept}
        late = self._last_maps(stored) if normalises else {}
        early = [entry for entry in self.entries.items() if entry[0] not in late]
        steps: list[TableStep] = []
        share = (
            TableStep(TableOp.NORMALISE, entries) if held else TableStep(TableOp.SHARE_INVERSION)
        )
        in_layers = table == "layered" or not held
        for (depth, maps), group in groupby(sorted(early, key=stage), key=stage):
            if maps:
                op = TableOp.HELD_MAP if held and depth else TableOp.MAP
            else:
                op = TableOp.HELD_SUM if held else TableOp.SUM
            for (_, left, right), ref in group:
                sign = 1 if renamed[ref] > 0 else -1
                second = right if maps else renamed[sign * right]
                steps.append(TableStep(op, abs(renamed[ref]) - 1, renamed[sign * left], second))
                steps += [share] * (not maps and table == "affine")
            steps += [share] * (not maps and in_layers and table != "affine")
        steps += [TableStep(TableOp.NORMALISE, kept)] * (normalises and bool(steps))
        for (_, left, right), ref in late.items():
            source = renamed[left] if renamed[ref] > 0 else -renamed[left]
            steps.append(TableStep(TableOp.MAP, abs(renamed[ref]) - 1, source, right))
        tape = TableTape(steps, inputs=self.inputs, entries=entries, digits=kept)
        return tape, [renamed[ref] for ref in wanted]

    def _last_maps(self, kept: set[int]) -> dict[Definition, int]:
        """The images under φ that can wait until their sources are affine, and so cost less."""
        late: dict[Definition, int] = {}
        needed: set[int] = set()
        for definition, ref in reversed(self.entries.items()):
            is_map, left, right = definition
            if is_map and right == Op.PHI and left in kept and ref not in needed:
                late[definition] = ref
            else:
                needed |= {abs(left)} if is_map else {abs(left), abs(right)}
        return dict(reversed(late.items()))

    def _is_deep(self) -> bool:
        """Whether it pays to give up affine layers, each with its inversion, for projective sums.

        It never does with Frobenius maps, since a binary field's inversion is cheap.
        """
        if any(is_map and op == Op.FROBENIUS for is_map, _, op in self.entries):
            return False
        sums = sum(not definition.is_map for definition in self.entries)
        return sums < _SUMS_FOR_AN_INVERSION * (max(self._depths) - 1)

    def _define(self, definition: Definition, depth: int) -> int:
        if definition not in self.entries:
            self.entries[definition] = len(self._depths)
            self._depths.append(depth)
        return self.entries[definition]
