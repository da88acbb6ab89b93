"""Runs products on the compiled RTL."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Real
from pathlib import Path
from typing import Any, SupportsIndex

from koblitz_lab._checks import integer, integer_in
from koblitz_lab._curves.group import Point
from koblitz_lab._stored import stored
from koblitz_lab.hdl._design import Design
from koblitz_lab.hdl._processor import Processor, design_of
from koblitz_lab.hdl._tools.host import payload_point, point_payload
from koblitz_lab.hdl._tools.programs import run
from koblitz_lab.hdl._tools.simulator import simulator
from koblitz_lab.hdl._top import Top

PAPER_CLOCKS = 128, 88  # of the field processor and the converter, in MHz


@stored
@dataclass(frozen=True)
class Run:
    """One product, as the ports showed it.

    `cycles` runs from the first field operation to the affine result, and starts in cycle `start`
    of the simulation. `calls` divides it among the routines, in order. `converter_cycles` are of
    the converter's own clock, and `symbols` is what the converter delivered.
    """

    point: Point
    cycles: int
    converter_cycles: int
    start: int = field(repr=False)
    calls: tuple[tuple[str, int], ...] = field(repr=False)
    symbols: tuple[int, ...] = field(repr=False)


def simulate(
    processor: Processor,
    k: SupportsIndex,
    P: Point,
    *,
    method: object = None,
    clocks: tuple[float, float] = PAPER_CLOCKS,
    vcd: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Run:
    """kP, computed by the RTL. The first call for a processor compiles it, and keeps the result.

    `clocks` gives the field processor's and the converter's, in MHz. `vcd` names a file for the
    waves of every port and register.
    """
    return simulate_many(processor, [k], [P], method=method, clocks=clocks, vcd=vcd, **options)[0]


def simulate_many(
    processor: Processor,
    ks: Iterable[SupportsIndex],
    points: Point | Iterable[Point],
    *,
    method: object = None,
    clocks: tuple[float, float] = PAPER_CLOCKS,
    vcd: str | os.PathLike[str] | None = None,
    stall_seed: int | None = None,
    **options: Any,
) -> list[Run]:
    """Products back to back, with no reset between them. One point serves all scalars.

    With `stall_seed`, the host keeps all three streams waiting at random.
    """
    design = design_of(processor)
    scalars = [design.payloads(integer(k, "the scalar"), method, options) for k in ks]
    if isinstance(points, Iterable):
        payloads = [point_payload(design, point) for point in points]
    else:
        payloads = [point_payload(design, points)] * len(scalars)
    if len(payloads) != len(scalars):
        raise ValueError(f"got {len(scalars)} scalars but {len(payloads)} points")
    seed = 0 if stall_seed is None else 1 + integer_in(stall_seed, "stall_seed", 0, 2**30)
    _half_periods(clocks)  # bad clocks or a bad path fail here, and not after compiling
    waves = None if vcd is None else Path(vcd)
    if waves:
        waves.write_bytes(b"")
    return drive(simulator(Top, design), design, scalars, payloads, clocks, seed, waves)


def drive(
    program: Path,
    design: Design,
    scalars: Sequence[Sequence[int]],
    points: Sequence[int],
    clocks: tuple[float, float] = PAPER_CLOCKS,
    stall_seed: int = 0,
    vcd: Path | None = None,
) -> list[Run]:
    """Feed payloads to a compiled simulator, and read its events."""
    names = list(design.routines())
    waves = [vcd] if vcd else []
    command = [program, *_half_periods(clocks), stall_seed, design.patience, *waves]
    feed = "".join(f"scalar {payload:x}\n" for payloads in scalars for payload in payloads)
    feed += "".join(f"point {point:x}\n" for point in points)

    conversions: list[int] = []
    products: list[dict[str, list[int]]] = [defaultdict(list)]
    for line in run("the simulator", list(map(str, command)), feed=feed).splitlines():
        event, digits = line.split()
        (conversions if event == "converted" else products[-1][event]).append(int(digits, 16))
        if event == "product":
            products.append(defaultdict(list))

    runs = []
    for events, converter_cycles in zip(products[:-1], conversions, strict=True):
        (cycles,), start = events["busy"], events["called"][0]
        lengths = [end - begin for begin, end in pairwise([*events["called"], start + cycles])]
        calls = tuple(zip((names[i] for i in events["routine"]), lengths, strict=True))
        point = payload_point(design, events["product"][0])
        runs.append(Run(point, cycles, converter_cycles, start, calls, tuple(events["symbol"])))
    return runs


def _half_periods(clocks: tuple[float, float]) -> tuple[int, int]:
    """In picoseconds."""
    rates = list(clocks) if isinstance(clocks, Collection) else []
    if len(rates) != 2 or not all(isinstance(rate, Real) for rate in rates):
        raise TypeError(f"clocks must be two rates in MHz, got {clocks!r:.60}")
    if not all(1 <= rate <= 1000 for rate in rates):
        raise ValueError(f"each clock must be from 1 to 1000 MHz, got {clocks}")
    return round(500_000 / rates[0]), round(500_000 / rates[1])
