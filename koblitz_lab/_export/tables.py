"""The planner's table tape as a C function, or the table itself as constant data."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import Any

from koblitz_lab._algebra.bases import parts, units
from koblitz_lab._algebra.ring import tau
from koblitz_lab._curves.group import Curve
from koblitz_lab._export.systems import SystemCode
from koblitz_lab._export.text import braced, harmless
from koblitz_lab._native.tapes import Op, TableOp, TableStep, TableTape

_BATCH = 64  # as SHARED_INVERSIONS in the core
_MAPS = TableOp.MAP, TableOp.HELD_MAP
_HELD = TableOp.HELD_MAP, TableOp.HELD_SUM
_ENDS = TableOp.SHARE_INVERSION, TableOp.NORMALISE
_LONGEST_LABEL = 32


def has_frobenius(tape: TableTape) -> bool:
    """It refuses a tape with any other map."""
    maps = {Op(step.right) for step in tape.steps if step.op in _MAPS}
    if others := maps - {Op.FROBENIUS}:
        raise ValueError(f"its table needs the map {min(others).name.lower()!r}")
    return bool(maps)


class TableCode:
    """A stored point ends up in the array `table` if it is affine, and otherwise in `held`."""

    def __init__(self, tape: TableTape, curve: Curve, system: SystemCode) -> None:
        self._tape, self._curve, self._system = tape, curve, system
        made_held = {step.target for step in tape.steps if step.op in _HELD}
        stored = range(tape.digits)
        self.held = [i for i in stored if tape.stays_projective and i in made_held]
        self.entries = sorted({*stored} - {*self.held})
        self._multiples = _multiples(tape, getattr(curve, "mu", 1))

    def constants(self) -> tuple[list[str], list[str]]:
        """For G: each entry's initialiser, and each held point's, under a comment."""

        def rows(places: Sequence[int], initialiser: Any) -> list[str]:
            points = ((i, self._curve.G * self._multiples[i][0]) for i in places)
            return [f"{initialiser(point)},{self._label(i, 'G')}" for i, point in points]

        return rows(self.entries, self._system.entry), rows(self.held, self._system.held)

    def function(self, name: str) -> str:
        """Empty if there is nothing to do."""
        body = _Builder(self._tape, self._system, self.entries, self.held, self._label).lines()
        if not body:
            return ""
        held = ", $point *held" * bool(self.held)
        start = "its point" if self._tape.inputs == 1 else f"its {self._tape.inputs} points"
        about = f"/* Makes the {self._tape.digits} stored points. The table starts with {start}. */"
        head = f"static $APART void {name}($entry *table{held}) {{"
        return "\n".join([about, head, *(f"    {line}" for line in body), "}"])

    def _label(self, index: int, letter: str = "P") -> str:
        multiple = self._multiples[index]
        names = [letter] if len(multiple) == 1 else [f"P{i + 1}" for i in range(len(multiple))]
        terms = (
            {1: name, -1: f"-{name}"}.get(z)
            or (f"{z} {name}" if type(z) is int else f"({z}) {name}")
            for z, name in zip(multiple, names, strict=True)
            if z
        )
        text = harmless(" + ".join(terms).replace("+ -", "- ").replace("τ", " τ")).replace(
            "( ", "("
        )
        return f" /* {text} */" if 0 < len(text) <= _LONGEST_LABEL else ""


def _multiples(tape: TableTape, mu: int) -> dict[int, tuple[Any, ...]]:
    """What multiple of each input every entry is."""
    known = dict(enumerate(map(parts, units(tape.inputs))))

    def signed(ref: int) -> list[Any]:
        return [z if ref > 0 else -z for z in known[abs(ref) - 1]]

    for op, target, left, right in tape.steps:
        if op in _MAPS:
            known[target] = tuple(tau(mu) * z for z in signed(left))
        elif op not in _ENDS:
            known[target] = tuple(u + v for u, v in zip(signed(left), signed(right), strict=True))
    return known


class _Slots:
    """Places in a local array, each used again once its point has been read for the last time."""

    def __init__(self) -> None:
        self.size, self.of = 0, dict[int, int]()

    def take(self, index: int) -> None:
        busy = {*self.of.values()}
        self.of[index] = slot = next(n for n in count() if n not in busy)
        self.size = max(self.size, slot + 1)


class _Builder:
    """Follows csrc/runner/table.c, and decides now all that does not depend on the point."""

    def __init__(
        self,
        tape: TableTape,
        system: SystemCode,
        entries: Sequence[int],
        held: Sequence[int],
        label: Any,
    ) -> None:
        self._tape, self._system, self._label = tape, system, label
        self._table = {index: slot for slot, index in enumerate(entries)}
        self._held = {index: slot for slot, index in enumerate(held)}
        self._spare, self._work, self._notes = _Slots(), _Slots(), 0
        self._lists: dict[str, list[str]] = {"$sum sums": [], "$move moves": []}
        self._last_read = {
            abs(ref) - 1: time for time, step in enumerate(tape.steps) for ref in _operands(step)
        }
        self._wanted = self._find_readers()

    def lines(self) -> list[str]:
        steps = list(enumerate(self._tape.steps))
        split = next((time for time, step in steps if step.op in _HELD), len(steps))
        holds = split < len(steps)
        body = [*self._affine_steps(steps[:split], keeps_all=holds and self._system.enters)]
        made = [step.target for _, step in steps[:split] if step.op not in _ENDS]
        body += self._enter([*range(self._tape.inputs), *made] if holds else self._table)
        body += [*self._held_steps(steps[split:]), *self._complete()]
        return [*self._declarations(body), *_as_loops(body)]

    def _declarations(self, body: Sequence[str]) -> Iterator[str]:
        for name, rows in self._lists.items():
            if rows:
                yield from (f"static const {name}[] = {{", *(f"    {row}" for row in rows), "};")
        arrays = ("$entry spare", self._spare.size), ("$point work", self._work.size)
        yield from (
            f"{name}[{size}];" for name, size in (*arrays, ("$fe notes", self._notes)) if size
        )
        if any("&room" in line for line in body):
            spare = "spare" if self._spare.size else "table"
            yield f"const $room room = {braced(['table', spare, len(self._table)])};"

    def _affine_steps(
        self, steps: Sequence[tuple[int, TableStep]], keeps_all: bool
    ) -> Iterator[str]:
        """The core enters every point that it has made by then, if the tape goes on to hold any."""
        sums, waiting = self._lists["$sum sums"], 0
        for time, step in steps:
            if step.op == TableOp.MAP:
                source = self._entry(abs(step.left) - 1)
                if not (keeps_all or waiting):
                    self._release(time)
                target = self._new_entry(step.target)
                yield f"$affine_image({target}, {source}, {int(step.left < 0)});"
            elif step.op == TableOp.SUM:
                self._new_entry(step.target)
                refs = map(self._reference, (step.target + 1, step.left, step.right))
                sums.append(f"{braced(refs)},{self._label(step.target)}")
                waiting += 1
            else:
                yield f"$affine_sums(&room, {_from('sums', len(sums) - waiting)}, {waiting});"
                waiting = 0
                self._release(time)

    def _enter(self, indices: Any) -> Iterator[str]:
        if "obstacle" in self._system.routines:
            references = [self._reference(index + 1) for index in indices]
            self._lists["int16_t entered"] = [", ".join(map(str, references))]
            self._notes = self._system.notes * min(len(references), _BATCH)
            yield f"$enter(&room, entered, {len(references)}, notes);"
        elif self._system.enters:
            yield from (f"$enter_one({self._entry(index)});" for index in indices)

    def _held_steps(self, steps: Sequence[tuple[int, TableStep]]) -> Iterator[str]:
        for is_end, group in groupby(steps, lambda timed: timed[1].op == TableOp.NORMALISE):
            if is_end:
                continue
            run = list(group)
            following = self._tape.steps[run[-1][0] + 1 :]
            limit = following[0].target if following else 0
            normalised = [step.target for _, step in run if step.target < limit]
            for time, step in run:
                yield from self._held_step(time, step, {*normalised})
            yield from self._normalise(normalised, run[-1][0])

    def _held_step(self, time: int, step: TableStep, normalised: set[int]) -> Iterator[str]:
        system, (op, target, first, second) = self._system, step
        if op == TableOp.HELD_SUM and not self._is_held(first):
            first, second = second, first  # an affine operand goes last, for a mixed addition
        is_map, source = op == TableOp.HELD_MAP or first == second, abs(first) - 1
        is_spent = self._last_read[source] == time and source not in normalised
        can_move = first > 0 and source in self._work.of and (is_map or abs(second) != first)
        if is_spent and can_move and target not in self._held:
            self._work.of[target] = self._work.of.pop(source)
        else:
            if target not in self._held:
                self._work.take(target)
            p = self._point(target)
            if first > 0 and self._is_held(first):
                yield f"$copy({p}, {self._point(source)}, sizeof($point));"
            else:
                yield f"$point_clear({p});"
                yield self._add(p, first, system.every)
        wanted = self._wanted.get(target, 0) | system.reads("to_entry") * (target in normalised)
        name = "frobenius" if op == TableOp.HELD_MAP else "double"
        p = self._point(target)
        last = system.call(name, p, wanted=wanted) if is_map else self._add(p, second, wanted)
        yield last + self._label(target) * (target < self._tape.digits)
        self._release(time, normalised)

    def _add(self, p: str, ref: int, wanted: int) -> str:
        system, index = self._system, abs(ref) - 1
        if self._is_held(ref):
            keeps = system.kept and self._tape.stays_projective
            name, q = "add_keeping" if keeps else "add", self._point(index)
        else:
            name, q = "add_entry" + "_keeping" * system.keeps_entries, self._entry(index)
        return system.call(name, p, q, int(ref < 0), wanted=wanted)

    def _normalise(self, indices: Sequence[int], time: int) -> Iterator[str]:
        moves = self._lists["$move moves"]
        for start in range(0, len(indices), _BATCH):
            batch = indices[start : start + _BATCH]
            yield f"$normalise(&room, work, {_from('moves', len(moves))}, {len(batch)});"
            for index in batch:
                self._new_entry(index)
                move = braced([self._reference(index + 1), self._work.of.pop(index)])
                moves.append(f"{move},{self._label(index)}")
        self._release(time)

    def _complete(self) -> Iterator[str]:
        for array, size, function, is_needed in (
            ("table", len(self._table), "$entry_keep", self._system.keeps_entries),
            ("held", len(self._held), "$point_keep", self._system.kept),
        ):
            if size and is_needed:
                yield from (f"for (int i = 0; i < {size}; i++)", f"    {function}(&{array}[i]);")

    def _find_readers(self) -> dict[int, int]:
        """For each held point, the variables that will be read of it."""
        every = self._system.every
        wanted = dict.fromkeys(range(self._tape.digits), every)
        for step in self._tape.steps:
            is_map = step.op == TableOp.HELD_MAP or step.left == step.right
            name = "frobenius" if step.op == TableOp.HELD_MAP else "double"
            for ref in _operands(step) if step.op in _HELD else ():
                mask = self._system.reads(name) if is_map and ref > 0 else every
                wanted[abs(ref) - 1] = wanted.get(abs(ref) - 1, 0) | mask
        return wanted

    def _release(self, time: int, awaited: Any = ()) -> None:
        for slots in self._spare, self._work:
            for index in list(slots.of):
                if self._last_read.get(index, 0) <= time and index not in awaited:
                    del slots.of[index]

    def _new_entry(self, index: int) -> str:
        if index not in self._table:
            self._spare.take(index)
        return self._entry(index)

    def _entry(self, index: int) -> str:
        is_stored = index in self._table
        return f"&table[{self._table[index]}]" if is_stored else f"&spare[{self._spare.of[index]}]"

    def _reference(self, ref: int) -> int:
        index = abs(ref) - 1
        slot = self._table.get(index)
        slot = len(self._table) + self._spare.of[index] if slot is None else slot
        return slot + 1 if ref > 0 else -slot - 1

    def _is_held(self, ref: int) -> bool:
        return abs(ref) - 1 in self._held or abs(ref) - 1 in self._work.of

    def _point(self, index: int) -> str:
        is_stored = index in self._held
        return f"&held[{self._held[index]}]" if is_stored else f"&work[{self._work.of[index]}]"


def _operands(step: TableStep) -> tuple[int, ...]:
    return () if step.op in _ENDS else (step.left,) if step.op in _MAPS else (step.left, step.right)


def _from(array: str, start: int) -> str:
    return f"{array} + {start}" if start else array


def _as_loops(lines: Sequence[str]) -> Iterator[str]:
    for line, group in groupby(lines):
        if (times := len(list(group))) > 1:
            yield from (f"for (int i = 0; i < {times}; i++)", f"    {line}")
        else:
            yield line
