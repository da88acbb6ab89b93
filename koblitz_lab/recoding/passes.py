"""Compiling a joint transducer, so that the core runs the very machine that is analysed."""

from collections.abc import Mapping, Sequence
from typing import Any

from koblitz_lab._native.passes import Pass
from koblitz_lab.recoding.columns import SIGNED_PAIRS, Pair
from koblitz_lab.recoding.transducer import Transducer


def compile_passes(machines: Sequence[Transducer], stored: Sequence[Pair]) -> Pass:
    """The first pass. Each later one reads SIGNED_PAIRS; the last writes ± stored points."""
    refs = {(s * x, s * y): s * i for i, (x, y) in enumerate(stored, start=1) for s in (1, -1)}
    symbols = {column: i for i, column in enumerate(SIGNED_PAIRS)}
    compiled = _compile(machines[-1], refs | {(0, 0): 0}, None)
    for machine in reversed(machines[:-1]):
        compiled = _compile(machine, symbols, compiled)
    return compiled


def _compile(machine: Transducer, codes: Mapping[Any, int], then: Pass | None) -> Pass:
    numbers = {state: i for i, state in enumerate(machine.states)}
    rows = []
    for state in machine.states:
        moves = [machine.step(state, symbol) for symbol in machine.alphabet]
        moves.append((state, machine.finish(state)))
        rows.append([(numbers[target], [codes[d] for d in digits]) for target, digits in moves])
    return Pass(rows, from_high_end=machine.direction == "high", then=then)
