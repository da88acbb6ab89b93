"""Section 4.4: the area of the processor, and what more area buys."""

from statistics import fmean
from typing import Any

from koblitz_lab._analysis import pareto
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.report import Figure, Measured, Plot, Series

from ._simulations import DESIGNS, PROGRAMMABLE, processor, products, scalars

# The least that give a product in 21, 11, 7, 5 and 3 digits.
_DIGIT_SIZES = 8, 15, 24, 33, 55

# A wider multiplier in the normal basis takes too long to route.
_ROUTED: dict[str, dict[str, Any]] = {
    "paper": {"D": 8},
    "fast": {"D": 8},
    "pipelined": {},
    "pipelined, 2 multipliers": {},
    "programmable, normal basis": {"D": 8},
}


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
    slice. Depth is the most LUTs between registers. Those with a clock rate are routed on
    an ECP5, in the normal basis with D = 8 to keep that to minutes. The rates are comparable with
    each other, but not with the paper's."""
    for name, options in (DESIGNS | PROGRAMMABLE).items():
        chosen = processor(run, **options)
        from koblitz_lab import hdl

        cells = hdl.synthesise(chosen, "virtex-2")
        for unit, used in (
            ("field processor", cells.field_processor),
            ("converter", cells.converter),
        ):
            figures = {
                "slices": -(-max(used.luts + used.ram_luts, used.flip_flops) // 2),
                "block RAMs": used.rams,
                "LUTs": used.luts,
                "LUT RAMs": used.lut_rams,
                "LUTs as RAM": used.ram_luts,
                "flip-flops": used.flip_flops,
                "depth": used.depth,
            }
            for column, value in figures.items():
                yield f"{name}: {unit}", column, Measured(value)
        if name in _ROUTED:
            rates = hdl.route(processor(run, **options, **_ROUTED[name]))
            yield f"{name}: field processor", "MHz", Measured(rates.field_processor, places=0)
            yield f"{name}: converter", "MHz", Measured(rates.converter, places=0)


@item("area-time", "Time, and area × time, at a routed clock", rows="design", full_only=True)
def area_time(run: Run) -> Results:
    """On an ECP5, for K-163. Every figure in a row is of the same circuit. The time is the mean of
    the simulated cycles at the field processor's routed clock. The area is that unit's LUTs, those
    that serve as RAM included; its block RAMs are not in the product."""
    for name, smaller in _ROUTED.items():
        options = (DESIGNS | PROGRAMMABLE)[name] | smaller
        chosen = processor(run, **options)
        from koblitz_lab import hdl

        used = hdl.synthesise(chosen, "ecp5").field_processor
        rate = hdl.route(chosen).field_processor
        cycles, luts = _simulated_cycles(run, options), used.luts + used.ram_luts
        row = _label(name, smaller)
        yield row, "cycles", Measured(cycles, places=0)
        yield row, "MHz", Measured(rate, places=1)
        yield row, "time (µs)", Measured(cycles / rate, places=1)
        yield row, "LUTs", Measured(luts)
        yield row, "block RAMs", Measured(used.rams)
        yield row, "area × time (LUT·ms)", Measured(luts * cycles / rate / 1000, places=0)


@item("area-latency", "Area against latency", rows="design")
def area_latency(run: Run) -> Results:
    """Mean cycles of a product on K-163, for every design, and in the normal basis for each digit
    size D. The programmable one runs the τNAF of width 4. The Pareto front joins the processors
    that no smaller one beats: the quickest under an area is the last on the front to its left. With
    --full, each processor is simulated, and its area is the field processor's LUTs on a Virtex-II,
    those that serve as RAM included. Otherwise the cycles are from hdl.cycles, and the same area is
    an estimate, from hdl.estimate."""
    full = run.effort == "full"
    unit = "LUTs" if full else "estimated LUTs"
    measure = _measured if full else _modelled
    series = []
    points: dict[str, tuple[int, float]] = {}
    for name, options in (DESIGNS | PROGRAMMABLE).items():
        own = {_label(name, size): measure(run, options | size) for size in _sizes(run, options)}
        areas, cycles = zip(*own.values(), strict=True)
        series.append(Series(name, [size / 1000 for size in areas], cycles))
        points |= own

    front = pareto.front(points.values())
    for row, point in points.items():
        yield row, unit, point[0]
        yield row, "cycles", round(point[1])
        if point in front:
            yield row, "place on the Pareto front", 1 + front.index(point)

    # Steps, since nothing between two of the front's areas is quicker than the smaller one.
    ends = [size for size, _ in front[1:]] + [max(points.values())[0]]
    x = [size / 1000 for (start, _), end in zip(front, ends, strict=True) for size in (start, end)]
    y = [cycles for _, cycles in front for _ in range(2)]
    plot = Plot(
        [*series, Series("Pareto front", x, y, style="dashed")],
        x_label=f"area (thousands of {unit})",
        y_label="cycles for kP",
    )
    yield Figure("Area against latency on K-163", plot)


def _sizes(run: Run, options: dict[str, Any]) -> list[dict[str, int]]:
    if "D" not in processor(run, **options).parameters:
        return [{}]
    return [{"D": D} for D in run.size(_DIGIT_SIZES[::2], _DIGIT_SIZES, _DIGIT_SIZES)]


def _label(name: str, options: dict[str, int]) -> str:
    return ", ".join([name, *(f"{option} = {value}" for option, value in options.items())])


def _simulated_cycles(run: Run, options: dict[str, Any]) -> float:
    return fmean(product.cycles for product in products(run, most=100, **options))


def _measured(run: Run, options: dict[str, Any]) -> tuple[int, float]:
    cycles = _simulated_cycles(run, options)
    from koblitz_lab import hdl

    used = hdl.synthesise(processor(run, **options), "virtex-2").field_processor
    return used.luts + used.ram_luts, cycles


def _modelled(run: Run, options: dict[str, Any]) -> tuple[int, float]:
    chosen = processor(run, **options)
    from koblitz_lab import hdl

    used = hdl.estimate(chosen, "virtex-2").field_processor
    return used.luts + used.ram_luts, fmean(hdl.cycles(chosen, k) for k in scalars(run))
