"""List scheduling: gives each operation of a routine its cycle, its unit and its word.

An operation that starts in cycle t reads its operands then, spends its unit's latency, and is
written in the next cycle. What is written in one cycle can be read in the next.
"""

import random
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter

from koblitz_lab.hdl._microcode.graph import Graph, Value
from koblitz_lab.hdl._microcode.machine import Machine, Word

# Each trial disturbs the priorities afresh, and the shortest schedule is kept.
_TRIALS = 120


@dataclass(eq=False)
class Task:
    """An operation to be scheduled. Its result goes to `target`, or else to a temporary."""

    value: Value
    inputs: list["Task | Word"]
    delay: int  # from its start to its write, or to the cycle in which it has had its effect
    target: Word | None = None
    # It starts no sooner than so many cycles after each of these.
    after: dict["Task", int] = field(default_factory=dict)

    @property
    def writes(self) -> bool:
        return self.value.kind not in ("test", "show")

    def follow(self, other: "Task", cycles: int) -> None:
        self.after[other] = max(cycles, self.after.get(other, cycles))


@dataclass(frozen=True)
class Slot:
    start: int
    multiplier: int


Schedule = dict[Task, Slot]


def schedule(graph: Graph) -> Schedule:
    """The shortest schedule found. The same graph always gets the same one."""
    tasks = _tasks(graph)
    urgency = {task: task.delay for task in tasks}
    for task in reversed(tasks):
        for earlier, cycles in task.after.items():
            urgency[earlier] = max(urgency[earlier], urgency[task] + cycles)

    rng = random.Random(0)
    best: Schedule = {}
    for trial in range(_TRIALS):
        noise = 2 * graph.machine.multiplier_latency * trial / _TRIALS
        order = sorted(tasks, key=lambda task: noise * rng.random() - urgency[task])
        candidate = _in_order(order, graph.machine)
        if not best or length(candidate) < length(best):
            best = candidate
        if length(best) == max(urgency.values()) + 1:
            break
    return best


def length(slots: Schedule) -> int:
    return 1 + max(slot.start + task.delay for task, slot in slots.items())


def allocate(slots: Schedule, machine: Machine) -> dict[Task, Word]:
    """The word of each result. A temporary is used again once it has been read for good."""
    last_read = {
        source: slots[task].start
        for task in sorted(slots, key=lambda task: slots[task].start)
        for source in task.inputs
    }
    words, busy_until = {}, []
    for task in sorted(slots, key=lambda task: slots[task].start + task.delay):
        if task.target:
            words[task] = task.target
        elif task.writes:
            written = slots[task].start + task.delay
            busy_until.append(-1)
            free = next(i for i, cycle in enumerate(busy_until) if cycle < written)
            busy_until[free] = last_read[task]
            words[task] = Word(machine.first_temporary + free)
    return words


def _in_order(order: list[Task], machine: Machine) -> Schedule:
    """In each cycle, start the first task of `order` that can start."""
    slots: Schedule = {}
    blockers = {task: len(task.after) for task in order}
    followers: dict[Task, list[Task]] = {task: [] for task in order}
    for task in order:
        for earlier in task.after:
            followers[earlier].append(task)
    rank = {task: position for position, task in enumerate(order)}
    earliest = dict.fromkeys(order, 0)
    ready = [task for task in order if not task.after]
    writes: set[int] = set()
    free_at = [0] * machine.multipliers

    def fits(task: Task, cycle: int) -> bool:
        return not (
            cycle < earliest[task]
            or (task.writes and cycle + task.delay in writes)
            or (len(task.inputs) == 2 and cycle in writes and not machine.own_write_port)
            or (task.value.kind == "multiply" and cycle < min(free_at))
        )

    cycle = 0
    while ready:
        cycle = max(cycle, min(earliest[task] for task in ready))
        if chosen := next((task for task in ready if fits(task, cycle)), None):
            slots[chosen] = Slot(cycle, free_at.index(min(free_at)))
            if chosen.value.kind == "multiply":
                free_at[slots[chosen].multiplier] = cycle + machine.multiplier_interval
            if chosen.writes:
                writes.add(cycle + chosen.delay)
            ready.remove(chosen)
            for task in followers[chosen]:
                earliest[task] = max(earliest[task], cycle + task.after[chosen])
                blockers[task] -= 1
                if not blockers[task]:
                    ready.append(task)
            ready.sort(key=rank.__getitem__)
        cycle += 1
    return slots


def _tasks(graph: Graph) -> list[Task]:
    """The operations that the routine needs, each after all that it must follow."""
    machine = graph.machine
    delays = {
        "multiply": machine.multiplier_latency + 1,
        "shift": machine.shifter_latency + 1,
        "add": 2,
        "test": 2,
    }
    tasks: dict[Value, Task] = {}

    def source(value: Value) -> Task | Word:
        if value.word:
            return value.word
        if value not in tasks:
            inputs = [source(operand) for operand in value.operands]
            tasks[value] = Task(value, inputs, delays.get(value.kind, 0))
            for earlier in inputs:
                if isinstance(earlier, Task):
                    tasks[value].follow(earlier, earlier.delay + 1)
        return tasks[value]

    for root in [*(value for _, value in graph.stores), graph.tested, graph.shown]:
        if root:
            source(root)
    for word, value in graph.stores:
        readers = [task for task in tasks.values() if word in task.inputs]
        writer = source(value)
        if isinstance(writer, Word) or writer.target or _leads_to(writer, readers):
            copy = replace(value, kind="shift", operands=(value,), word=None, amount=0, term=None)
            source(copy)
            writer = tasks[copy]
        writer.target = word
        for reader in readers:
            if reader is not writer:
                writer.follow(reader, 1 - writer.delay)
    if graph.shown:
        for value, task in tasks.items():
            if value is not graph.shown:
                tasks[graph.shown].follow(task, task.delay + 1)
    return list(TopologicalSorter({task: task.after for task in tasks.values()}).static_order())


def _leads_to(task: Task, others: list[Task]) -> bool:
    """Whether any of the others must come after the task."""
    seen: set[Task] = set()
    pending = [earlier for other in others for earlier in other.after]
    while pending:
        if (current := pending.pop()) not in seen:
            seen.add(current)
            pending += current.after
    return task in seen
