"""koblitz-lab hdl"""

import functools
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

from koblitz_lab._analysis.pareto import front
from koblitz_lab._checks import integer_in
from koblitz_lab._cli._options import (
    count_option,
    folder_option,
    json_option,
    name_option,
    seed_option,
)
from koblitz_lab._cli._output import emit, say
from koblitz_lab._cli._scalars import long_decimals, parse_scalar
from koblitz_lab._cli.mul import _octets
from koblitz_lab._curves.named import curve as named_curve
from koblitz_lab._progress import progress
from koblitz_lab.report import Table

if TYPE_CHECKING:
    from koblitz_lab.hdl import Processor, Run, Synthesis

_FAMILIES = "virtex-2", "xilinx-7", "ecp5"
_TIMED_SCALARS = 100

_curve_option = name_option("--curve", default="K-163", help="The curve.")
_PROCESSOR_OPTIONS = (
    _curve_option,
    name_option("--design", default="paper", help="paper, fast, pipelined or programmable."),
    count_option("-D", "--digit-size", "D", help="A multiplier's bits in a cycle.  [default: 24]"),
    count_option("--multipliers", default=1, help="1 to 8; pipelined: 1 or 2."),
    count_option("-w", help="A block's or window's digits.  [default: 4; paper: 10]"),
    count_option("-j", help="The paper's highest power of τ − μ.  [default: 3]"),
    name_option("--basis", help="programmable: normal or polynomial.  [default: normal]"),
    name_option("--formula", multiple=True, help="programmable: repeatable.  [default: in xs]"),
    name_option("--method", help="programmable: what it runs, with any -w.  [default: wtnaf]"),
)


def _with_processor(function: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options that describe a processor, and passes it that processor.

    The command's `method` has the keyword arguments that say which method the processor runs.
    """

    @functools.wraps(function)
    def wrapper(curve: str, **options: Any) -> None:
        from koblitz_lab import hdl

        names = "design", "D", "multipliers", "w", "j", "basis"
        chosen = {name: options.pop(name) for name in names}
        chosen["formulas"] = options.pop("formula") or None
        method = {"method": options.pop("method")}
        if chosen["design"] == "programmable" and chosen["w"] is not None:
            method["w"] = chosen.pop("w")
        processor = hdl.Processor(named_curve(curve), **chosen)
        hdl.cycles(processor, 1, **method)  # a method that it cannot run is refused before any work
        function(processor, method, **options)

    decorated: Callable[..., None] = json_option(wrapper)
    for option in reversed(_PROCESSOR_OPTIONS):
        decorated = option(decorated)
    return decorated


@click.group("hdl", no_args_is_help=False, invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Choose, simulate, export or synthesise the FPGA processor."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@command.command()
@click.argument("scalars", nargs=-1, metavar="[SCALAR]...")
@click.option("--point", metavar="HEX", help="The point, in SEC 1 form.  [default: G]")
@count_option("--samples", help="Random scalars.  [default: 1, if none is given]")
@seed_option
@click.option("--vcd", type=click.Path(path_type=Path), metavar="FILE", help="Write the waves.")
@_with_processor
@long_decimals()
def simulate(
    processor: "Processor",
    method: dict[str, Any],
    scalars: tuple[str, ...],
    point: str | None,
    samples: int | None,
    seed: int,
    vcd: Path | None,
    as_json: bool,
) -> None:
    """Run products on the RTL, and check them against the C core.

    The first run of a design compiles its simulator, which takes up to a minute. The exit status
    is 1 if a product is wrong.
    """
    from koblitz_lab import hdl

    curve, rng = processor.curve, random.Random(seed)
    count = int(not scalars) if samples is None else integer_in(samples, "--samples", 1, 10**6)
    ks = [parse_scalar(text, hexadecimal=False) for text in scalars]
    ks += [rng.randrange(curve.order) for _ in range(count)]
    P = curve.G if point is None else curve.from_bytes(_octets(point))
    runs = hdl.simulate_many(processor, ks, P, vcd=vcd, **method)
    products = [
        {
            "scalar": str(k),
            "product": run.point.to_bytes().hex(),
            "correct": run.point == k * P,
            "cycles": run.cycles,
            "converter_cycles": run.converter_cycles,
        }
        for k, run in zip(ks, runs, strict=True)
    ]
    text = "\n".join(
        [*(str(product["product"]) for product in products), "", _profile(processor, runs)]
    )
    emit(text, {**_described(processor), "products": products}, as_json=as_json)
    if wrong := sum(not product["correct"] for product in products):
        say(f"koblitz-lab: {wrong} of the {len(runs)} products differ from the C core's")
        raise click.exceptions.Exit(1)


@command.command()
@folder_option(default="verilog", help="The folder for the files.")
@click.option(
    "--bus", is_flag=True, help="Behind an AXI4-Lite port, with a C driver and a FuseSoC core."
)
@name_option("--prefix", help="Of the names, with --bus.  [default: koblitz]")
@count_option("--samples", default=2, help="Random products in the test bench.")
@seed_option
@_with_processor
def verilog(
    processor: "Processor",
    method: dict[str, Any],
    out: Path,
    bus: bool,
    prefix: str | None,
    as_json: bool,
    **bench: int,
) -> None:
    """Write Verilog, and a test bench that checks it."""
    from koblitz_lab import hdl
    from koblitz_lab.hdl._tools.verilog import files

    if prefix is not None and not bus:
        raise click.UsageError("--prefix names a peripheral, so it needs --bus")
    names = {} if prefix is None else {"prefix": prefix}
    circuit = hdl.Peripheral(processor, **names) if bus else processor
    made = files(circuit, **bench, **method)
    out.mkdir(parents=True, exist_ok=True)
    for name, text in made.values():
        (out / name).write_text(text, encoding="utf-8")
    paths = {role: str(out / name) for role, (name, _) in made.items()}
    emit("\n".join(paths.values()), _described(processor) | paths, as_json=as_json)


@command.command()
@click.option(
    "--family",
    "families",
    multiple=True,
    type=click.Choice(_FAMILIES),
    help="May be repeated.  [default: all]",
)
@click.option("--route/--no-route", default=True, help="Route on the ECP5, for the clock rates.")
@_with_processor
def synth(
    processor: "Processor",
    method: dict[str, Any],
    families: tuple[str, ...],
    route: bool,
    as_json: bool,
) -> None:
    """Report the area from Yosys, and the clock rates from nextpnr.

    Each family takes a minute or two. Routing takes minutes at best, and says beforehand if it
    will be long. Ctrl-C stops it, and what was finished is cached.
    """
    from koblitz_lab import hdl

    results, routing, timing = [], None, None
    for family in dict.fromkeys(families or _FAMILIES):
        say(f"Synthesising for {family}")
        results.append(hdl.synthesise(processor, family))
    if not as_json:
        print(_areas(processor, results), flush=True)
    ecp5 = next((result.field_processor for result in results if result.family == "ecp5"), None)
    if route and ecp5:
        say("Placing and routing on the ECP5; --no-route leaves this out")
        routing = hdl.route(processor)
        cycles = _mean_cycles(processor, method)
        time, luts = cycles / routing.field_processor, ecp5.luts + ecp5.ram_luts
        timing = {"cycles": cycles, "microseconds": time, "lut_milliseconds": luts * time / 1000}
        if not as_json:
            print(
                f"\nRouted on an {routing.device}: field processor {routing.field_processor:.1f}"
                f" MHz, converter {routing.converter:.1f} MHz\n"
                f"A product takes {cycles:,.0f} cycles, or {time:.2f} µs. With the field"
                f" processor's {luts:,} LUTs, area × time is {luts * time / 1000:,.1f} LUT·ms"
            )
    if as_json:
        data = {"synthesis": list(map(asdict, results)), "routing": routing and asdict(routing)}
        emit("", _described(processor) | data | {"product": timing}, as_json=True)


@command.command()
@count_option("--luts", required=True, help="The most LUTs of a Virtex-II to use.")
@_curve_option
@name_option("--design", "designs", multiple=True, help="May be repeated.  [default: all]")
@click.option(
    "--confirm",
    type=int,
    is_flag=False,
    flag_value=1,
    metavar="[ROW]",
    help="Synthesise the design in this row, or else the quickest. It takes minutes.",
)
@json_option
def explore(
    luts: int, curve: str, designs: tuple[str, ...], confirm: int | None, as_json: bool
) -> None:
    """List the designs that fit an area by its estimate, the quickest first.

    The exit status is 1 if none fits, or if Yosys finds that the one to confirm does not.
    """
    from koblitz_lab import hdl
    from koblitz_lab.hdl._estimate.search import fitting

    E, rows = named_curve(curve), []
    found, smallest = fitting(E, integer_in(luts, "--luts", 1), designs)
    for options, size in progress(found, desc="scheduling"):
        processor = hdl.Processor(E, **options)
        rows.append(
            {
                "options": options,
                "cycles": _mean_cycles(processor, {}),
                "estimated_luts": size,
                "estimated_rams": _total(hdl.estimate(processor), "rams"),
            }
        )
    rows.sort(key=itemgetter("cycles", "estimated_luts", "estimated_rams"))
    place = itemgetter("estimated_luts", "cycles")
    best = front(map(place, rows))
    rows = [row | {"pareto": place(row) in best} for row in rows]

    failure, confirmed = None, None
    if rows and confirm is not None:
        integer_in(confirm, "--confirm, a row of the list,", 1, len(rows))
    if not rows:
        failure = f"no design fits: the smallest takes an estimated {smallest:,} LUTs"
    elif not as_json:
        print(_choices(f"Designs for {E.name} in {luts:,} LUTs, by estimate", rows), flush=True)
    if rows and confirm is not None:
        say(f"Synthesising row {confirm}")
        row = rows[confirm - 1]
        measured = hdl.synthesise(hdl.Processor(E, **row["options"]))
        size, rams = _total(measured, "luts", "ram_luts"), _total(measured, "rams")
        confirmed = {"row": confirm, "luts": size, "rams": rams, "fits": size <= luts}
        if not as_json:
            print(
                f"\nRow {confirm} by Yosys: {size:,} LUTs and {rams} block RAMs. The estimate was"
                f" off by {row['estimated_luts'] / size - 1:+.1%}."
            )
        if size > luts:
            failure = f"row {confirm} does not fit: it takes {size:,} LUTs"
    if as_json:
        data = {"curve": E.name, "family": "virtex-2", "luts": luts, "designs": rows}
        emit("", data | {"confirmed": confirmed}, as_json=True)
    if failure:
        say(f"koblitz-lab: {failure}")
        raise click.exceptions.Exit(1)


def _choices(title: str, rows: list[dict[str, Any]]) -> str:
    def flags(options: dict[str, object]) -> str:
        return " ".join(f"{'-' * min(len(name), 2)}{name} {options[name]}" for name in options)

    lines = [
        [
            f"{number}: {flags(row['options'])}",
            round(row["cycles"]),
            row["estimated_luts"],
            row["estimated_rams"],
            "*" if row["pareto"] else None,
        ]
        for number, row in enumerate(rows, 1)
    ]
    caption = (
        "* marks the Pareto front of LUTs and cycles. Areas are estimates for both units on a"
        " Virtex-II, with the LUTs that serve as RAM and without a bus; --confirm ROW asks Yosys."
        f" Cycles are the field processor's, as means over {_TIMED_SCALARS} scalars; the designs'"
        " clocks differ. The programmable design runs wtnaf, and has no converter."
    )
    columns = ["row", "cycles", "estimated LUTs", "estimated block RAMs", "Pareto"]
    return Table.from_rows(title, columns, lines, caption=caption).to_text()


def _total(result: "Synthesis", *figures: str) -> int:
    units = result.field_processor, result.converter
    return sum(getattr(unit, figure) for unit in units for figure in figures)


def _mean_cycles(processor: "Processor", method: dict[str, Any]) -> float:
    from koblitz_lab import hdl

    rng = random.Random(1)
    ks = (rng.randrange(processor.curve.order) for _ in range(_TIMED_SCALARS))
    return fmean(hdl.cycles(processor, k, **method) for k in ks)


def _areas(processor: "Processor", results: "list[Synthesis]") -> str:
    rows = [
        [f"{result.family}, {unit}", *asdict(area).values()]
        for result in results
        for unit, area in (
            ("field processor", result.field_processor),
            ("converter", result.converter),
        )
    ]
    columns = ["unit", "LUTs", "flip-flops", "block RAMs", "LUT RAMs", "LUT depth", "LUTs as RAM"]
    return Table.from_rows(repr(processor), columns, rows).to_text()


def _described(processor: "Processor") -> dict[str, object]:
    return {"curve": processor.curve.name, **processor.parameters}


def _profile(processor: "Processor", runs: "list[Run]") -> str:
    """Where the cycles of a product go, on average."""
    calls = Counter(name for run in runs for name, _ in run.calls)
    cycles: Counter[str] = Counter()
    for run in runs:
        for name, spent in run.calls:
            cycles[name] += spent
    rows: list[list[object]] = [
        [name, f"{calls[name] / len(runs):.1f}", f"{cycles[name] / len(runs):.1f}"]
        for name in calls
    ]
    rows.append(["product", "", f"{fmean(run.cycles for run in runs):.1f}"])
    rows.append(["converter", "", f"{fmean(run.converter_cycles for run in runs):.1f}"])
    title = f"{processor}: the mean of {len(runs)}" if len(runs) > 1 else repr(processor)
    return Table.from_rows(title, ["routine", "calls", "cycles"], rows).to_text()
