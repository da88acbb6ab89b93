"""Tapes: straight-line programs of point operations, which the core runs in one call.

A reference i + 1 stands for table entry or accumulator i, and −(i + 1) for its negative.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from koblitz_lab._native.library import ffi, lib


class TableOp(IntEnum):
    FROBENIUS = lib.KL_ENTRY_FROBENIUS
    SUM = lib.KL_ENTRY_SUM
    SHARE_INVERSION = lib.KL_SHARE_INVERSION


class TableStep(NamedTuple):
    op: TableOp
    target: int = 0
    left: int = 0
    right: int = 0


class TableTape:
    """Steps that fill a table of `entries` affine points, whose first `digits` stay in use."""

    def __init__(self, steps: Sequence[TableStep], *, entries: int, digits: int) -> None:
        self.entries = entries
        self.digits = digits
        self._steps = ffi.new("kl_table_step[]", list(steps))
        self.pointer = ffi.new("kl_table_tape *", [self._steps, len(steps), entries, digits])


class Op(IntEnum):
    ADD_ENTRY = lib.KL_ADD_ENTRY
    ADD_ACCUMULATOR = lib.KL_ADD_ACCUMULATOR
    DOUBLE = lib.KL_DOUBLE
    FROBENIUS = lib.KL_FROBENIUS
    CLEAR = lib.KL_CLEAR


class Step(NamedTuple):
    """An operation on one of four accumulators, which start at infinity. Number 0 is the result."""

    op: Op
    accumulator: int = 0
    argument: int = 0


def coordinates_code(name: str) -> int:
    return int(getattr(lib, f"KL_{name.upper().replace('-', '_')}"))
