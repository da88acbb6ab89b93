"""Markov chains whose edges write digits. Each edge reads one input symbol."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from koblitz_lab._analysis.chains.chances import Chance, Chances
from koblitz_lab._analysis.chains.elimination import Equations
from koblitz_lab._checks import shown
from koblitz_lab._recoding.columns import terms_in
from koblitz_lab._recoding.transducer import MAX_STATES, Transducer
from koblitz_lab._stored import stored

_MAX_SPLITS = 200


@stored
class Edge(NamedTuple):
    target: int
    chance: int  # an index into the process's chances
    weight: int
    digits: tuple[Any, ...] = ()


@stored
@dataclass(frozen=True, eq=False)
class Process:
    """`edges[i]` leave `states[i]`. Digits come in the order of `direction`, if there are any."""

    states: Sequence[Any]
    edges: Sequence[Sequence[Edge]]
    chances: Chances
    direction: str | None = None

    @cached_property
    def recurrent(self) -> list[int]:
        """The states of the one closed class."""
        classes = closed_classes([[edge.target for edge in row] for row in self.edges])
        if len(classes) > 1:
            first, second = (f"{shown(self.states[members[0]]):.60}" for members in classes[:2])
            raise ValueError(
                f"the chain has {len(classes)} closed classes, such as those of the states {first}"
                f" and {second}, so its long run depends on its first steps"
            )
        return classes[0]

    def row(self, state: int) -> dict[int, Chance]:
        """The chance of going to each target."""
        row: dict[int, Chance] = {}
        for edge in self.edges[state]:
            row[edge.target] = row.get(edge.target, 0) + self.chances[edge.chance]
        return row

    @cached_property
    def equations(self) -> Equations:
        return Equations({state: self.row(state) for state in self.recurrent}, self.chances)

    @cached_property
    def stationary(self) -> dict[int, Chance]:
        """The share of each recurrent state."""
        return self.equations.stationary()

    def expected(self, reward: Callable[[Edge], Any]) -> dict[int, Chance]:
        """The mean reward of the next edge, for each recurrent state."""
        return {
            state: sum(self.chances[edge.chance] * reward(edge) for edge in self.edges[state])
            for state in self.recurrent
        }

    def mean(self, reward: Callable[[Edge], Any]) -> Chance:
        """The mean reward of an edge, in the long run."""
        return sum(self.stationary[state] * value for state, value in self.expected(reward).items())

    def frequency(self, pattern: tuple[Any, ...]) -> Chance:
        """How often the pattern is written, for each step. A machine that looks for it counts."""

        def step(matched: int, digit: Any) -> tuple[int, list[int]]:
            seen = (*pattern[:matched], digit)
            sizes = range(min(len(seen), len(pattern) - 1), 0, -1)
            return next((n for n in sizes if seen[-n:] == pattern[:n]), 0), [int(seen == pattern)]

        written = {digit for row in self.edges for edge in row for digit in edge.digits}
        if not written:
            return 0
        counting = self.feeding(Transducer(step, 0, written)).lumped()
        return counting.mean(lambda edge: edge.weight)

    def reversed(self) -> "Process":
        """The stationary process, seen from the other end."""
        numbers = {state: i for i, state in enumerate(self.recurrent)}
        chances = Chances(self.chances.field)
        edges: list[list[Edge]] = [[] for _ in numbers]
        for state, share in self.stationary.items():
            for target, chance, weight, digits in self.edges[state]:
                back = chances.index(share * self.chances[chance] / self.stationary[target])
                edges[numbers[target]].append(Edge(numbers[state], back, weight, digits[::-1]))
        direction = "low" if self.direction == "high" else "high"
        return Process([self.states[state] for state in numbers], edges, chances, direction)

    def feeding(self, machine: Transducer) -> "Process":
        """The process in which a machine reads this one's digits, in the order that they come."""
        pairs = [(state, machine.start) for state in range(len(self.states))]
        numbers = {pair: i for i, pair in enumerate(pairs)}
        edges = []
        for state, inner in pairs:
            row = []
            for target, chance, _, digits in self.edges[state]:
                following, written = machine._feed(inner, digits)
                number = numbers.setdefault((target, following), len(pairs))
                if number == len(pairs):
                    pairs.append((target, following))
                row.append(Edge(number, chance, weight_of(written), written))
            edges.append(row)
            if len(pairs) > MAX_STATES:
                raise ValueError(
                    f"the chain has more than {MAX_STATES:,} states; kl.sample estimates it"
                )
        states = [(self.states[state], inner) for state, inner in pairs]
        return Process(states, edges, self.chances, machine.direction)

    def lumped(self) -> "Process":
        """A process of the same weights, in which recurrent states with one future are one."""
        members = self.recurrent
        width = max(len(self.edges[state]) for state in members)
        blank = [(members[0], -1, 0)] * width
        table = np.array([([e[:3] for e in self.edges[s]] + blank)[:width] for s in members])
        position = np.zeros(len(self.states), np.int64)
        position[members] = range(len(members))
        targets = position[table[..., 0]]
        kinds = _numbered(table[..., 1:].reshape(-1, 2)).reshape(targets.shape)

        classes = np.zeros(len(members), np.int64)
        for _ in range(_MAX_SPLITS):
            finer = _numbered(np.sort(kinds * len(members) + classes[targets], axis=1))
            if finer.max() == classes.max():
                break
            classes = finer
        else:
            return self  # a long cycle, which is cheaper to solve than to split further
        if classes.max() + 1 == len(members):
            return self
        _, firsts = np.unique(classes, return_index=True)
        leaders = [members[i] for i in firsts]
        renamed = classes[position].tolist()
        edges = [
            [Edge(renamed[e.target], e.chance, e.weight) for e in self.edges[s]] for s in leaders
        ]
        return Process([self.states[state] for state in leaders], edges, self.chances)


def process_of(machine: Transducer, probabilities: Any) -> Process:
    """The chain of a transducer on independent symbols. Each change of direction reverses it."""
    first, *later = machine._passes
    chances, inputs = Chances.of_symbols(first.alphabet, probabilities)
    numbers = {state: i for i, state in enumerate(first.states)}
    edges = []
    for state in first.states:
        moves = [(*first.step(state, first.alphabet[i]), chance) for i, chance in inputs]
        edges.append(
            [Edge(numbers[t], chance, weight_of(digits), digits) for t, digits, chance in moves]
        )
    process = reached(Process(first.states, edges, chances, first.direction))
    for following in later:
        process = process.reversed().feeding(following)
    return process


def reached(process: Process) -> Process:
    """Without the states that only an impossible symbol leads to from the first."""
    order, numbers = [0], {0: 0}
    for state in order:
        for edge in process.edges[state]:
            if numbers.setdefault(edge.target, len(order)) == len(order):
                order.append(edge.target)
    if len(order) == len(process.states):
        return process
    edges = [[e._replace(target=numbers[e.target]) for e in process.edges[s]] for s in order]
    return Process([process.states[s] for s in order], edges, process.chances, process.direction)


def closed_classes(successors: Sequence[Sequence[int]]) -> list[list[int]]:
    """The strongly connected components that nothing leaves, in a third of networkx's time."""
    predecessors: list[list[int]] = [[] for _ in successors]
    for state, targets in enumerate(successors):
        for target in targets:
            predecessors[target].append(state)

    def sweep(root: int, neighbours: Sequence[Iterable[int]], seen: set[int]) -> list[int]:
        found = [root]
        seen.add(root)
        for state in found:
            for other in neighbours[state]:
                if other not in seen:
                    seen.add(other)
                    found.append(other)
        return found

    # No state leads to a root that was taken before it was swept. So the last root lies in a
    # closed class, and so does each earlier one that leads to none of the classes found.
    swept: set[int] = set()
    roots = [s for s in range(len(successors)) if s not in swept and sweep(s, predecessors, swept)]
    drained: set[int] = set()
    classes = []
    for root in reversed(roots):
        if root not in drained:
            sweep(root, predecessors, drained)
            classes.append(sorted(sweep(root, successors, set())))
    return sorted(classes)


def weight_of(digits: Iterable[Any]) -> int:
    return sum(len(terms_in(digit)) for digit in digits if digit != 0)


def _numbered(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Equal rows get equal numbers, from zero on."""
    numbers = np.zeros(len(rows), np.int64)
    for column in rows.T:
        shifted = column - column.min()
        _, numbers = np.unique(numbers * (shifted.max() + 1) + shifted, return_inverse=True)
    return numbers
