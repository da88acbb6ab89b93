"""Runs the field processor on symbols that are given, in place of its converter's.

So one compiled simulator serves every block width and every number of rows.
"""

from collections.abc import Sequence

from koblitz_lab._curves.group import Point
from koblitz_lab.hdl._design import Design
from koblitz_lab.hdl._processor import Processor, design_of
from koblitz_lab.hdl._programmable.circuit import Loader, tape_payloads
from koblitz_lab.hdl._tools.host import point_payload
from koblitz_lab.hdl._tools.simulation import Run, drive
from koblitz_lab.hdl._tools.simulator import simulator
from koblitz_lab.hdl._top import Top

_MOST_SYMBOLS = 127


def replay(processor: Processor, scalars: Sequence[Sequence[int]], P: Point) -> list[Run]:
    """The product of P and each list of symbols. `converter_cycles` means nothing here."""
    design = design_of(processor)
    for symbols in scalars:
        if not 0 < len(symbols) <= _MOST_SYMBOLS:
            raise ValueError(f"a scalar must have 1 to {_MOST_SYMBOLS} symbols, got {len(symbols)}")
    payloads = [tape_payloads(symbols, design.symbol_layout) for symbols in scalars]
    points = [point_payload(design, P)] * len(payloads)
    return drive(simulator(_ReplayTop, design), design, payloads, points)


class _ReplayTop(Top):
    def __init__(self, design: Design) -> None:
        super().__init__(design, scalar_bits=design.symbol_layout.size + 1)

    def _converter(self) -> Loader:
        return Loader(self._design.symbol_layout, _MOST_SYMBOLS)
