"""What the exported field arithmetic takes on a core."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from statistics import fmean

from koblitz_lab._curves.group import Curve
from koblitz_lab._curves.named import checked_curve
from koblitz_lab._export.fields import FieldCode
from koblitz_lab._export.text import finished
from koblitz_lab._formulas.routines.model import CurveValues
from koblitz_lab._stored import stored
from koblitz_lab.mcu._compiler import compiled, conditions
from koblitz_lab.mcu._core import Core, checked_core
from koblitz_lab.mcu._emulator import Machine, patience

_OPERANDS = 32
_FUNCTIONS = "koblitz_plain_mul", "koblitz_plain_sqr", "koblitz_plain_invert"
# Their addresses keep the functions, just as a product calls them.
_USES = """
int $uses(uintptr_t *a) {
    a[0] = (uintptr_t)$plain_mul, a[1] = (uintptr_t)$plain_sqr, a[2] = (uintptr_t)$plain_invert;
    return 0;
}
"""


@stored
@dataclass(frozen=True)
class FieldCycles:
    """The mean cycles of a product, a squaring and an inversion, and how they were found."""

    M: float
    S: float
    I: float
    conditions: str

    @property
    def weights(self) -> dict[str, float]:
        """S and I in products, as `compare` takes them for `cost=`."""
        return {"S": self.S / self.M, "I": self.I / self.M}


def field_cycles(core: Core, curve: Curve | str) -> FieldCycles:
    """The cycles of M, S and I in the curve's field, as `export_c` writes them.

    They are means over 32 seeded operands, each from a function's first instruction to its return.
    """
    return _measured(checked_core(core), checked_curve(curve).values)


def field_machine(core: Core, field: FieldCode) -> Machine:
    source = finished(["#include <stdint.h>", field.source(), _USES], "koblitz")
    return Machine(compiled(core, source, "koblitz_uses"))


@lru_cache(maxsize=16)
def _measured(core: Core, curve: CurveValues) -> FieldCycles:
    """By the curve's numbers, so that the cache keeps no curve alive."""
    field, random = FieldCode(curve), Random(0)
    order = 1 << field.bits if field.is_binary else field.modulus
    machine = field_machine(core, field)

    def element() -> bytes:
        return random.randrange(1, order).to_bytes(4 * field.words, "little")

    cases = [(element(), element(), element()) for _ in range(_OPERANDS)]
    limit = patience(field.bits, operations=field.bits)
    M, S, I = (fmean(machine.call(f, *c, limit=limit).cycles for c in cases) for f in _FUNCTIONS)
    return FieldCycles(M, S, I, conditions(core))
