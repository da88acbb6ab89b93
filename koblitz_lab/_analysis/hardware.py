"""A target's columns in a comparison. Each needs an extra, so it is imported only if used."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from koblitz_lab._analysis.comparison import Result
from koblitz_lab._analysis.contestant import Contestant, first_failure
from koblitz_lab._curves.group import Curve

if TYPE_CHECKING:
    from koblitz_lab.hdl._processor import Processor
    from koblitz_lab.hdl._programmable.design import ProgrammableDesign
    from koblitz_lab.mcu._core import Core
    from koblitz_lab.mcu._simulation import Program

_OverSample = Callable[[Any], list[Any]]


class ProcessorColumn:
    """The cycles on the FPGA processor."""

    def __init__(
        self, processor: "Processor", curve: Curve, *, scalars: int, fixed_base: bool
    ) -> None:
        from koblitz_lab.hdl._processor import design_of
        from koblitz_lab.hdl._programmable.design import ProgrammableDesign

        design = design_of(processor)
        if not isinstance(design, ProgrammableDesign):
            raise ValueError(
                f"{processor} has its recoder built in; to compare methods, use"
                " design='programmable'"
            )
        if design.curve != curve:
            raise ValueError(
                f"the processor is for {design.curve.name}, got the curve {curve.name}"
            )
        if scalars > 1:
            raise ValueError("the processor makes single products, so it cannot compare kP + lQ")
        self._design = design
        table = "leave out the table, as if it were kept" if fixed_base else "include the table"
        self.caption = f" Cycles are on {processor}, with its formulas, and {table}."

    def filled(self, result: Result, contestant: Contestant, over_sample: _OverSample) -> Result:
        chunks = over_sample(partial(_cycles, self._design, contestant))
        if refusal := first_failure(chunks):
            return _without_cycles(result, refusal)
        return result._with_means({"cycles": [cycles for chunk in chunks for cycles in chunk]})


class CoreColumns:
    """The cycles, flash and RAM of the exported file on a microcontroller."""

    def __init__(self, core: "Core", curve: Curve, *, scalars: int, fixed_base: bool) -> None:
        from koblitz_lab.mcu import field_cycles

        self._core, field = core, field_cycles(core, curve)
        base = ", for G and with its table in flash," * fixed_base
        self.caption = (
            f" Cycles, flash and RAM are the exported file's{base} {field.conditions}. RAM is the"
            " deepest stack in the sample, and both sizes are in bytes. There M, S and I take"
            f" {field.M:,.0f}, {field.S:,.0f} and {field.I:,.0f} cycles."
        )

    def filled(self, result: Result, contestant: Contestant, over_sample: _OverSample) -> Result:
        from koblitz_lab.mcu._simulation import Program

        job = contestant.method, contestant.curve, len(contestant.points), contestant.fixed_base
        try:
            program = Program(self._core, *job)
        except ValueError as refusal:
            return _without_cycles(result, str(refusal))
        chunks = over_sample(partial(_runs, program, contestant))
        if failure := first_failure(chunks):
            return _without_cycles(result, failure)
        cycles, flash, ram = zip(*(run for chunk in chunks for run in chunk), strict=True)
        return replace(result._with_means({"cycles": cycles}), flash=max(flash), ram=max(ram))


def columns_for(
    processor: Any, curve: Curve, *, scalars: int, fixed_base: bool
) -> ProcessorColumn | CoreColumns:
    """What fills a row's figures on a target, and has a `caption` that says how."""
    targets = ("hdl", "Processor", ProcessorColumn), ("mcu", "Core", CoreColumns)
    for module, name, columns in targets:
        # Whoever has a target has imported its module.
        kind: Any = getattr(sys.modules.get(f"koblitz_lab.{module}"), name, ())
        if isinstance(processor, kind):
            return columns(processor, curve, scalars=scalars, fixed_base=fixed_base)
    raise TypeError(f"expected an hdl.Processor or an mcu.Core, got {type(processor).__name__}")


def _without_cycles(result: Result, reason: str) -> Result:
    return result._remarking(f"It has no cycles: {reason}.")


def _cycles(
    design: "ProgrammableDesign", contestant: Contestant, random: Random, count: int
) -> list[int] | str:
    """For so many random scalars; or else why the processor cannot run one."""
    symbols = partial(
        design.symbols, contestant.plan, contestant.points[0], with_table=not contestant.fixed_base
    )
    try:
        tapes = [symbols(k) for (k,) in contestant.draw(random, count)]
    except ValueError as error:
        return str(error)
    return list(map(design.cycles, tapes))


def _runs(
    program: "Program", contestant: Contestant, random: Random, count: int
) -> list[tuple[int, int, int]] | str:
    """Likewise on a core: the cycles, the flash and the RAM of each."""
    try:
        points = [contestant.curve.G] if contestant.fixed_base else contestant.points
        runs = program.runs(contestant.draw(random, count), points)
        return [(run.cycles, run.flash, run.ram) for run in runs]
    except (ValueError, RuntimeError) as error:
        return str(error)
