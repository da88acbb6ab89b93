"""Turns scheduled routines into the contents of the microcode ROM."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from amaranth.lib import data

from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.machine import Machine, Word
from koblitz_lab.hdl._microcode.scheduler import Task, allocate, length, schedule

Instruction = dict[str, Any]  # the fields of `Machine.instruction_layout` that are not zero


@dataclass(frozen=True)
class Microcode:
    """Routines by name. They follow each other in the ROM, after an idle instruction."""

    machine: Machine
    routines: dict[str, list[Instruction]]
    words: int  # of storage

    @property
    def layout(self) -> data.StructLayout:
        return self.machine.instruction_layout(self.words)

    @property
    def rom(self) -> list[int]:
        layout = self.layout
        return [0, *(layout.const(i).as_bits() for code in self.routines.values() for i in code)]

    def number(self, routine: str) -> int:
        return list(self.routines).index(routine)

    def entry(self, routine: str) -> int:
        return 1 + sum(map(len, list(self.routines.values())[: self.number(routine)]))


def assemble(machine: Machine, graphs: Mapping[str, Graph]) -> Microcode:
    routines, words = {}, machine.first_temporary
    for name, graph in graphs.items():
        slots = schedule(graph)
        homes = allocate(slots, machine)
        words = max(words, *(word.address + 1 for word in homes.values()))
        code: list[Instruction] = [{"more": 1} for _ in range(length(slots))]
        code[-1]["more"] = 0
        for task, slot in slots.items():
            code[slot.start] |= _start(task, slot.multiplier, homes)
            if task.writes:
                code[slot.start + task.delay] |= _write(task, slot.multiplier, homes, machine)
        routines[name] = code
    return Microcode(machine, routines, words)


def _start(task: Task, multiplier: int, homes: Mapping[Task, Word]) -> Instruction:
    words = [homes[source] if isinstance(source, Task) else source for source in task.inputs]
    fields: Instruction = dict(zip("ab", map(_operand, words), strict=False))
    fields["read"] = int(bool(words))
    match task.value.kind:
        case "multiply":
            fields["multiply"] = 1 << multiplier
        case "shift":
            fields["shift"] = {"amount": task.value.amount, "term": _from_one(task.value.term)}
        case "test":
            fields["test"] = 1
    return fields


def _write(
    task: Task, multiplier: int, homes: Mapping[Task, Word], machine: Machine
) -> Instruction:
    kind = task.value.kind
    source = machine.sources.index(f"multiply{multiplier}" if kind == "multiply" else kind)
    if machine.own_write_port:
        return {"write": 1, "source": source, "target": homes[task].address}
    return {"write": 1, "source": source, "b": _operand(homes[task])}


def _operand(word: Word) -> dict[str, int]:
    signed = word.term is not None and word.address < 2
    return {"address": word.address, "term": _from_one(word.term), "signed": int(signed)}


def _from_one(term: int | None) -> int:
    return 0 if term is None else term + 1
