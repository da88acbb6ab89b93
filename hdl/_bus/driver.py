"""The C that drives a peripheral, and the tapes that it takes."""

import struct
import zlib
from typing import Any, SupportsIndex

from koblitz_lab._checks import integer
from koblitz_lab.hdl._bus import registers as regs
from koblitz_lab.hdl._bus.peripheral import Peripheral, peripheral_design
from koblitz_lab.hdl._templates.rendering import render


def driver(peripheral: Peripheral, *, header: bool = False) -> str:
    """The C file that drives the peripheral. It stands alone; `header` gives just its declarations.

    It takes and gives points in SEC 1 form, changes their basis where the design needs that, and
    refuses one that is not on the curve or not in the subgroup.
    """
    design = peripheral_design(peripheral)
    curve, basis, name = design.curve, design.basis, f"{peripheral.prefix}_hw"
    powers = [curve.field(1 << i) for i in range(curve.m)]

    def words(number: Any) -> list[int]:
        return [word for _, word in regs.POINT_X.words(design, int(number))]

    changes_basis = basis.name != "polynomial"
    return render(
        "driver.h" if header else "driver.c",
        peripheral,
        p=name,
        P=name.upper(),
        k="tape" if design.capacity else "scalar",
        design=design,
        curve=curve,
        element_bytes=-(-curve.m // 8),
        registers=regs.registers(design),
        identity=regs.identity(design),
        build=regs.build(design),
        polynomial=words(curve.field.polynomial),
        order=words(curve.order),
        trace_mask=words(sum(x.trace() << i for i, x in enumerate(powers))),
        # The matrices are lazy, since the header needs none.
        half_trace=(words(x.half_trace()) for x in powers),
        to_normal=changes_basis and (words(basis.vector(x)) for x in powers),
        from_normal=changes_basis and (words(basis.element(1 << i)) for i in range(curve.m)),
    )


def tape(peripheral: Peripheral, k: SupportsIndex, method: object = None, **options: Any) -> bytes:
    """What the programmable design's driver takes in place of k. It serves for every point.

    `method` and its options are those of `kl.multiply`, with "wtnaf" by default.

    >>> from koblitz_lab import hdl
    >>> processor = hdl.Processor(kl.curve("K-163"), design="programmable")
    >>> len(tape(Peripheral(processor), 3**100, "wnaf", w=5))
    1720
    """
    design = peripheral_design(peripheral)
    if not design.capacity:
        raise ValueError(
            f"the {design.parameters['design']} design has its recoder built in, so its driver"
            " takes k itself, and no tape"
        )
    calls = design.payloads(integer(k, "the scalar"), method, options)
    body = struct.pack(f"<I{len(calls)}Q", regs.build(design), *calls)
    return body + struct.pack("<I", zlib.crc32(body))
