"""Section 4.4: the area of the processor, and what more area buys."""

from statistics import fmean
from typing import Any

from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.report import Figure, Measured, Plot, Series

from ._simulations import DESIGNS, processor, products

# The least that give a product in 21, 11, 7, 5 and 3 digits.
_DIGIT_SIZES = 8, 15, 24, 33, 55


@item(
    "area",
    "Area and clock rate",
    published=grid(
        ["slices", "block RAMs", "MHz"],
        {"paper: field processor": [6494, 6, 128], "paper: converter": [2251, 2, 88]},
    ),
    rows="unit",
    full_only=True,
)
def area(run: Run) -> Results:
    """Cells of a Virtex-II from Yosys, where the paper used Synplify and ISE. Nothing here packs
    slices, so that column is the least number that holds the LUTs and flip-flops, two of each to a
    slice. Depth is the most LUTs between registers. The designs with one multiplier are routed on
    an ECP5, with D = 8 to keep that to minutes. Their clock rates are comparable with each other,
    but not with the paper's."""
    for name, options in DESIGNS.items():
        chosen = processor(run, **options)
        from koblitz_lab import hdl

        cells = hdl.synthesise(chosen, "virtex-2")
        for unit, used in (
            ("field processor", cells.field_processor),
            ("converter", cells.converter),
        ):
            figures = {
                "slices": -(-max(used.luts + used.lut_rams, used.flip_flops) // 2),
                "block RAMs": used.rams,
                "LUTs": used.luts,
                "LUT RAMs": used.lut_rams,
                "flip-flops": used.flip_flops,
                "depth": used.depth,
            }
            for column, value in figures.items():
                yield f"{name}: {unit}", column, Measured(value)
        if chosen.parameters["multipliers"] == 1:
            rates = hdl.route(processor(run, D=8, **options))
            yield f"{name}: field processor", "MHz", Measured(rates.field_processor, places=0)
            yield f"{name}: converter", "MHz", Measured(rates.converter, places=0)


@item("area-latency", "Area against latency", rows="design")
def area_latency(run: Run) -> Results:
    """Mean cycles of a product on K-163, for each digit size D. With --full, each processor is
    simulated, and its area is the field processor's LUTs on a Virtex-II. Otherwise the area is the
    multipliers' gates, and the calls simulated at D = 24 are given the lengths scheduled for D."""
    full = run.effort == "full"
    unit = "LUTs" if full else "gates in the multipliers"
    digit_sizes = run.size(_DIGIT_SIZES[::2], _DIGIT_SIZES, _DIGIT_SIZES)
    series = []
    for name, options in DESIGNS.items():
        measure = _measured if full else _scheduled
        areas, cycles = zip(*(measure(run, D, options) for D in digit_sizes), strict=True)
        for D, size, latency in zip(digit_sizes, areas, cycles, strict=True):
            yield f"{name}, D = {D}", unit, size
            yield f"{name}, D = {D}", "cycles", round(latency)
        series.append(Series(name, [size / 1000 for size in areas], cycles))
    sizes = ", ".join(map(str, digit_sizes))
    plot = Plot(series, x_label=f"area (thousands of {unit})", y_label="cycles for kP")
    yield Figure(f"Area against latency on K-163, for D = {sizes}", plot)


def _measured(run: Run, D: int, options: dict[str, Any]) -> tuple[int, float]:
    cycles = fmean(product.cycles for product in products(run, most=100, D=D, **options))
    from koblitz_lab import hdl

    return hdl.synthesise(processor(run, D=D, **options), "virtex-2").field_processor.luts, cycles


def _scheduled(run: Run, D: int, options: dict[str, Any]) -> tuple[int, float]:
    """Which routines a product calls does not depend on D."""
    chosen = processor(run, D=D, **options)
    lengths, simulated_lengths = chosen.routines, processor(run, **options).routines
    cycles = fmean(
        sum(spent + lengths[name] - simulated_lengths[name] for name, spent in product.calls)
        for product in run.once(products, **options)
    )
    design = chosen._design
    rows = design.basis.rows  # an AND for each row, and an XOR for each term but one
    return design.multipliers * D * (len(rows) + sum(map(len, rows)) - 1), cycles
