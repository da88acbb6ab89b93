"""The paper's processor, put together."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth.lib import data

from koblitz_lab._recoding.kleinian import BlockTable, block_table
from koblitz_lab._recoding.registry import recode
from koblitz_lab.hdl._converter.converter import Converter
from koblitz_lab.hdl._converter.expander import Expander, longest_expansion
from koblitz_lab.hdl._converter.mailbox import Mailbox
from koblitz_lab.hdl._design import RecodingDesign
from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.machine import Machine
from koblitz_lab.hdl._paper.coder import Blocker, Coder, entry_layout
from koblitz_lab.hdl._paper.controller import KappaProcessor
from koblitz_lab.hdl._paper.model import calls
from koblitz_lab.hdl._paper.routines import VARIABLES, routines
from koblitz_lab.hdl._paper.symbols import D_BITS, D_MAX, KAPPA, kappa_symbols


@dataclass(frozen=True)
class PaperDesign(RecodingDesign):
    """Blocks of `w` digits, and the rows 0 to `j`."""

    digit_size: int
    w: int
    j: int

    controller = KappaProcessor

    @property
    def parameters(self) -> dict[str, object]:
        return {"design": "paper", "D": self.digit_size, "multipliers": 1, "w": self.w, "j": self.j}

    @property
    def machine(self) -> Machine:
        return Machine(
            self.curve.m,
            self.digit_size,
            multipliers=1,
            shift_bits=D_BITS,
            own_write_port=False,
            terms=1,
            entries=1,
            variables=VARIABLES,
        )

    @property
    def symbol_layout(self) -> data.Layout:
        return KAPPA

    def routines(self) -> dict[str, Graph]:
        return routines(self.machine, int(self.curve.a))

    def symbols(self, k: int) -> list[int]:
        return kappa_symbols(
            recode(k, "blocking", curve=self.curve, w=self.w, max_b=self.j), self.j
        )

    def calls(self, symbols: Sequence[int]) -> list[tuple[str, int]]:
        return calls(self.curve, self.microcode.lengths, symbols)

    @property
    def table(self) -> BlockTable:
        return block_table(self.w, self.j, self.curve.mu)

    @property
    def table_shape(self) -> tuple[int, int]:
        return 1 << self.w, entry_layout(self.table).size

    @property
    def blocks(self) -> int:
        return -(-longest_expansion(self.curve) // self.w)

    @property
    def mailbox(self) -> tuple[data.Layout, int, int]:
        rows, terms = self.j + 1, self.blocks * entry_layout(self.table).length
        return KAPPA, rows, terms + rows * (1 + self.blocks * self.w // D_MAX)

    def converter(self) -> Converter:
        exponents = self.blocks * self.w
        blocker, coder = Blocker(self.table, exponents), Coder(exponents, self.j + 1)
        stages = Expander(self.curve, 1), blocker, coder
        return Converter(self.curve, stages, Mailbox(*self.mailbox))
