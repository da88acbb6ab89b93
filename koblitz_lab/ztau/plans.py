"""Plans for tables of affine points: which sums and Frobenius maps give the wanted multiples.

Entries are named by references, as on a tape: −r is the negative of r.
"""

from collections.abc import Sequence
from itertools import groupby

from koblitz_lab._native.tapes import TableOp, TableStep, TableTape
from koblitz_lab.ztau.ring import ZTau, in_ring

_Definition = tuple[TableOp, int, int]

# A digit is sought as τ^i α ± β, with β among this many of the smallest digits.
_SMALL_DIGITS = 8


class TablePlan:
    """A table that starts with the input points, which have the references 1, 2, …."""

    def __init__(self, inputs: int = 1) -> None:
        self._inputs = inputs
        self._entries: dict[_Definition, int] = {}
        self._depths = [0] * (inputs + 1)  # by reference: the inversions that must come first

    def add(self, left: int, right: int) -> int:
        depth = 1 + max(self._depths[abs(left)], self._depths[abs(right)])
        return self._define((TableOp.SUM, left, right), depth)

    def frobenius(self, ref: int) -> int:
        image = self._define((TableOp.FROBENIUS, abs(ref), 0), self._depths[abs(ref)])
        return image if ref > 0 else -image

    def multiples(
        self, source: int, digits: Sequence[int | ZTau], *, least_shift: int = 1
    ) -> list[int]:
        """The references of each nonzero digit times the source.

        With `least_shift=2`, digits in Z[τ] are built as Aranha et al. build theirs, as
        ±τ²α ± β or ±τ³α ± β. Allowing τα saves Frobenius maps.
        """
        mu = next((d.mu for d in digits if isinstance(d, ZTau) and d.b), None)
        elements = {digit: in_ring(digit, mu or 1) for digit in set(digits)}
        builder = _Kleinian(self, source, mu, least_shift) if mu else _Integral(self, source)
        for element in sorted(elements.values(), key=lambda z: (z.norm(), z.a, z.b)):
            builder.make((element.a, element.b))
        refs = {digit: builder.known[z.a, z.b] for digit, z in elements.items()}
        return [refs[digit] for digit in digits]

    def finish(self, wanted: Sequence[int]) -> tuple[TableTape, list[int]]:
        """The tape, and the new references of the wanted entries.

        These come straight after the inputs, in order, each with the sign first asked for. Sums
        that do not depend on each other share their inversion.
        """
        renamed: dict[int, int] = {}

        def place(refs: Sequence[int]) -> int:
            for ref in refs:
                if ref not in renamed:
                    renamed[ref] = len(renamed) // 2 + 1
                    renamed[-ref] = -renamed[ref]
            return len(renamed) // 2

        kept = place([*range(1, self._inputs + 1), *wanted])
        entries = place(list(self._entries.values()))

        def stage(entry: tuple[_Definition, int]) -> tuple[int, bool]:
            (op, _, _), ref = entry
            return self._depths[ref], op == TableOp.FROBENIUS

        steps = []
        for (_, images), group in groupby(sorted(self._entries.items(), key=stage), key=stage):
            for (op, left, right), ref in group:
                sign = 1 if renamed[ref] > 0 else -1
                operands = renamed[sign * left], renamed.get(sign * right, 0)
                steps.append(TableStep(op, abs(renamed[ref]) - 1, *operands))
            if not images:
                steps.append(TableStep(TableOp.SHARE_INVERSION))
        return TableTape(steps, entries=entries, digits=kept), [renamed[ref] for ref in wanted]

    def _define(self, definition: _Definition, depth: int) -> int:
        if definition not in self._entries:
            self._entries[definition] = len(self._depths)
            self._depths.append(depth)
        return self._entries[definition]


def digit_table(digits: Sequence[int | ZTau], *, least_shift: int = 1) -> TableTape:
    """The tape whose entry i is digit i times the input. The first digit is 1."""
    plan = TablePlan()
    return plan.finish(plan.multiples(1, digits, least_shift=least_shift))[0]


_Pair = tuple[int, int]  # a + bτ; bare, since wide windows have many thousands of digits


class _Integral:
    """Integer multiples, by doubling and adding; a run of odd ones by adding 2P to each."""

    def __init__(self, plan: TablePlan, source: int) -> None:
        self.plan = plan
        self.known: dict[_Pair, int] = {}
        self._learn((1, 0), source)

    def make(self, target: _Pair) -> None:
        pending = [target]
        while pending:
            z = pending.pop()
            if z in self.known:
                continue
            parts = self._split(z) if z[0] % 2 else (self._halve(z),)
            if missing := [part for part in parts if part not in self.known]:
                pending += [z, *missing]
            elif len(parts) == 2:
                self._learn(z, self.plan.add(self.known[parts[0]], self.known[parts[1]]))
            else:
                self._learn(z, self._times_radix(self.known[parts[0]]))

    def _learn(self, z: _Pair, ref: int) -> None:
        self.known[z], self.known[-z[0], -z[1]] = ref, -ref

    def _halve(self, z: _Pair) -> _Pair:
        return z[0] // 2, 0

    def _times_radix(self, ref: int) -> int:
        return self.plan.add(ref, ref)

    def _split(self, z: _Pair) -> tuple[_Pair, ...]:
        """Two smaller multiples that add up to an odd one."""
        two = 2 if z[0] > 0 else -2
        step = two if (z[0] - two, 0) in self.known else 2 - z[0] % 4
        return (z[0] - step, 0), (step, 0)


class _Kleinian(_Integral):
    """Multiples by elements of Z[τ], with τ in the place of doubling."""

    def __init__(self, plan: TablePlan, source: int, mu: int, least_shift: int) -> None:
        self._mu = mu
        self._shifts = range(least_shift, 4)
        self._small: list[_Pair] = []
        super().__init__(plan, source)

    def _learn(self, z: _Pair, ref: int) -> None:
        super()._learn(z, ref)
        if z[0] % 2 and len(self._small) < 2 * _SMALL_DIGITS:
            self._small += [z, (-z[0], -z[1])]

    def _halve(self, z: _Pair) -> _Pair:
        return z[1] + self._mu * z[0] // 2, -z[0] // 2

    def _times_radix(self, ref: int) -> int:
        return self.plan.frobenius(ref)

    def _split(self, z: _Pair) -> tuple[_Pair, ...]:
        # Adding ±1 keeps the sums shallow, so it goes before saving a Frobenius map.
        for addends in (self._small[:2], self._small[2:]):
            splits = [((z[0] - a, z[1] - b), (a, b)) for a, b in addends]
            costs = {split: n for split in splits if (n := self._new_images(split[0])) is not None}
            if costs:
                return min(costs, key=costs.__getitem__)
        unit = 2 - (z[0] - 2 * z[1]) % 4  # the τNAF's digit
        return (z[0] - unit, z[1]), (unit, 0)

    def _new_images(self, z: _Pair) -> int | None:
        """The Frobenius maps still to do for z = τ^i α, if α is known and i is allowed."""
        shift = new = 0
        while z[0] % 2 == 0 and shift < self._shifts.stop:
            shift, new, z = shift + 1, new + (z not in self.known), self._halve(z)
        return new if shift in self._shifts and z in self.known else None
