"""Section 4: the cycles of the processor, counted on its RTL."""

from statistics import fmean

from koblitz_lab._algebra.fields.normal_basis import normal_basis
from koblitz_lab._analysis.sampling import sample
from koblitz_lab._formulas import formula
from koblitz_lab._recoding.kleinian import block_table
from koblitz_lab._recoding.registry import recode
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._statistics import mean_of
from koblitz_lab.report import Computed, Measured, Published, Sampled

from ._equations import PAPER_LATENCIES, ROUTINES, equation_6, equation_7
from ._simulations import DESIGNS, checked, processor, products, scalars

_MHZ, _CONVERTER_MHZ = 128, 88


@item(
    "operation-costs",
    "Field operations in each point operation",
    published=grid(
        ["I", "M", "S", "A"],
        {
            "affine addition": [1, 2, 1, 8],
            "López–Dahab addition": [0, 13, 4, 9],
            "mixed addition, with −P stored": [0, 8, 5, 8],
            "López–Dahab Frobenius map": [0, 0, 3, 0],
            "López–Dahab to affine": [1, 2, 1, 0],
            "inversion": [None, 9, 162, None],
        },
    ),
    unit="operations",
)
def operation_costs(run: Run) -> Results:
    """Counted in the formulas that the microcode is scheduled from, for K-163."""
    design = processor(run)._design
    names = {
        "affine addition": "affine/add",
        "López–Dahab addition": "lopez-dahab/add",
        "mixed addition, with −P stored": "lopez-dahab/mixed-add-dimitrov",
        "López–Dahab Frobenius map": "lopez-dahab/frobenius",
        "López–Dahab to affine": "lopez-dahab/to-affine",
    }
    for row, name in names.items():
        steps = formula(name).specialise(a=1)
        stored = sum(set(step.operands) == {"X2", "Y2"} for step in steps.operations)
        cost = steps.cost
        counts = {"I": cost.I, "M": cost.M, "S": cost.S, "A": cost.additions - stored}
        yield from ((row, column, count) for column, count in counts.items())

    from koblitz_lab.hdl._microcode.graph import Graph

    graph = Graph(design.machine, a=1)
    graph.invert(graph.point()[0])
    yield "inversion", "M", sum(value.kind == "multiply" for value in graph.values)
    yield "inversion", "S", sum(value.amount for value in graph.values)


@item(
    "latencies",
    "The latency of each operation",
    published={"multiplication, M": 9}
    | {f"{ROUTINES[symbol]}, {symbol}": cycles for symbol, cycles in PAPER_LATENCIES.items()},
    unit="cycles",
    rows="operation",
)
def latencies(run: Run) -> Results:
    """The most cycles from the start of a routine to the start of the next, in simulation. The
    paper's sequences were written by hand and are not printed. These are scheduled from the same
    formulas, and start a product every 7 cycles on the 9-cycle multiplier."""
    yield "multiplication, M", _multiplier_cycles(run)
    for symbol, cycles in _simulated_latencies(run).items():
        yield f"{ROUTINES[symbol]}, {symbol}", Measured(cycles)


@item(
    "equation-6",
    "Equation 6 against the simulated cycles",
    published={"products over equation 6": 0},
)
def equation_6_item(run: Run) -> Results:
    """The paper's design with w = 10 and j = 3. Equation 6 takes the paper's latencies and the
    symbols that the converter made. Equation 7 assumes that no run of Frobenius maps is split."""
    runs = run.once(products, **DESIGNS["paper"])
    from koblitz_lab.hdl._paper.symbols import weight_and_length

    sizes = [weight_and_length(product.symbols) for product in runs]
    bounds = [equation_6(weight, e, j=3) for weight, e in sizes]
    spare = [bound - product.cycles for bound, product in zip(bounds, runs, strict=True)]
    yield "products over equation 6", sum(cycles < 0 for cycles in spare)
    yield "least margin (cycles)", min(spare)
    yield "mean of equation 6 (cycles)", mean_of(bounds)
    yield "mean of equation 7 (cycles)", mean_of(equation_7(weight, j=3) for weight, _ in sizes)
    yield "mean in simulation (cycles)", mean_of(product.cycles for product in runs)
    yield "scalars with a split run (%)", mean_of(100 * (e > weight + 3) for weight, e in sizes)


@item(
    "equation-7",
    "Equation 7, from equation 6",
    published=grid(
        ["with the paper's latencies", "with the simulated ones"],
        {"for each term": [104, 104], "for each row change": [243, 243], "constant": [84, 84]},
    ),
    unit="cycles",
    rows="coefficient",
)
def equation_7_item(run: Run) -> Results:
    """The coefficients of H_w(k) and of j, and the constant, when e = H_w(k) + j."""
    for column, L, kind in (
        ("with the paper's latencies", PAPER_LATENCIES, Computed),
        ("with the simulated ones", _simulated_latencies(run), Measured),
    ):
        constant = equation_7(0, 0, L)
        yield "for each term", column, kind(equation_7(1, 0, L) - constant)
        yield "for each row change", column, kind(equation_7(0, 1, L) - constant)
        yield "constant", column, kind(constant)


@item(
    "converter",
    "The conversion unit",
    published={
        "cycles": 335,
        "time at 88 MHz (µs)": "3.81",
        "terms in an entry": 3,
        "bits in an entry": 27,
        "table (Kbit)": Published(
            27,
            note="The paper writes KB. Its 1,024 entries of 27 bits show that it means kilobits.",
        ),
    },
)
def converter(run: Run) -> Results:
    """Cycles are the mean from taking k to publishing its symbols, in simulation. This converter
    reduces k bit by bit, where the paper's multiplies. The table is for w = 10 and b ≤ 6."""
    cycles = fmean(product.converter_cycles for product in run.once(products, **DESIGNS["paper"]))
    yield "cycles", Measured(cycles, places=1)
    yield "time at 88 MHz (µs)", Measured(cycles / _CONVERTER_MHZ, places=2)

    from koblitz_lab.hdl._paper.coder import entry_layout

    table = block_table(w=10, max_b=6)
    entry = entry_layout(table)
    yield "terms in an entry", entry.length
    yield "bits in an entry", entry.size
    yield "table (Kbit)", len(table) * entry.size / 1024


_TABLE_2: dict[int, list[str | int]] = {
    0: ["54.33", "53.33", 0, 0, 5735, "44.80"],
    2: ["39.47", "36.47", 2, 2, 4675, "36.52"],
    3: ["36.18", "32.18", 3, 3, 4576, "35.75"],
    4: ["34.74", "29.74", 4, 4, 4669, "36.48"],
    5: ["33.42", "27.42", 5, 5, 4775, "37.30"],
    6: ["32.22", "25.22", 6, 6, 4893, "38.23"],
}


@item(
    "table-2",
    "Performance of the processor for each j",
    published=grid(
        ["H_w(k)", "M", "A", "LD", "L_kP", "time", "simulated L_kP"],
        {j: [*line, line[4]] for j, line in _TABLE_2.items()},
    ),
    unit={"H_w(k)": "terms", "L_kP": "cycles", "time": "µs", "simulated L_kP": "cycles"}
    | dict.fromkeys(["M", "A", "LD"], "additions"),
    rows="j",
)
def table_2(run: Run) -> Results:
    """For blocks of w = 16, which is what the paper's figures fit, though it built w = 10. The row
    j = 0 is the τNAF, with m/3 terms. L_kP is equation 7 of the weight, and the time is that at
    128 MHz. The last column is the mean on the field processor's RTL, fed the software recoder's
    symbols. M, A and LD are the additions in each system of coordinates."""
    for j in _TABLE_2:
        simulated = _replayed_cycles(run, j)
        if j:
            samples = run.size(200, 2000, 100_000)
            s = sample("blocking", curve="K-163", w=16, max_b=j, samples=samples, **run.options)
            cells = {
                "H_w(k)": (s.mean, 1.0),
                "M": (s.mean - (j + 1), 1.0),
                "L_kP": (equation_7(s.mean, j), slope := equation_7(1, j) - equation_7(0, j)),
                "time": (equation_7(s.mean, j) / _MHZ, slope / _MHZ),
            }
            for column, (value, scale) in cells.items():
                yield j, column, Sampled(value, scale * s.stderr, samples)
        else:
            weight = processor(run).curve.m / 3
            yield j, "H_w(k)", weight
            yield j, "M", weight - 1
            yield j, "L_kP", equation_7(weight, j)
            yield j, "time", equation_7(weight, j) / _MHZ
        yield j, "A", simulated["next point"]
        yield j, "LD", simulated["add row"]
        yield j, "simulated L_kP", Measured(simulated["cycles"], places=0)


@item("designs", "The cycles of each design", unit="cycles", rows="design")
def designs(run: Run) -> Results:
    """Means on the RTL for K-163, with D = 24 in the normal basis. A product runs from the first
    field operation to the affine result, and includes the precomputation on P. The paper's best in
    Table 2 is 4,576, with no table of points; the fast design stores four, and the pipelined one
    four sums, or six with two multipliers. The pipelined converter reduces one scalar while it
    expands another, and its cycles are those of the expansion."""
    for name, options in DESIGNS.items():
        runs = run.once(products, **options)
        yield name, "product", mean_of(product.cycles for product in runs)
        yield name, "conversion", mean_of(product.converter_cycles for product in runs)


def _simulated_latencies(run: Run) -> dict[str, int]:
    calls = {call for product in run.once(products, **DESIGNS["paper"]) for call in product.calls}
    return {
        symbol: max(cycles for name, cycles in calls if name == routine)
        for symbol, routine in ROUTINES.items()
    }


def _multiplier_cycles(run: Run) -> int:
    basis = normal_basis(processor(run).curve.field)
    from amaranth.sim import Simulator, SimulatorContext

    from koblitz_lab.hdl._field.multiplier import Multiplier

    unit, (a, b), arrivals = Multiplier(basis, digit_size=24), scalars(run)[:2], []

    async def bench(context: SimulatorContext) -> None:
        context.set(unit.a, a)
        context.set(unit.b, b)
        for cycle in range(20):
            context.set(unit.start, cycle == 0)
            if context.get(unit.product) == basis.multiply(a, b):
                arrivals.append(cycle)
            await context.tick()

    simulator = Simulator(unit)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return arrivals[0]


def _replayed_cycles(run: Run, j: int) -> dict[str, float]:
    """The mean cycles, and the calls of two routines in a product that has no empty row."""
    chosen = processor(run)
    from koblitz_lab.hdl._paper.symbols import kappa_symbols
    from koblitz_lab.hdl._tools.replay import replay

    def symbols(k: int) -> list[int]:
        if j:
            return kappa_symbols(recode(k, "blocking", curve=chosen.curve, w=16, max_b=j), j)
        return kappa_symbols(recode(k, "tnaf", curve=chosen.curve), j)

    runs = checked(run, lambda ks, P: replay(chosen, list(map(symbols, ks)), P))
    calls = {
        routine: max(sum(name == routine for name, _ in product.calls) for product in runs)
        for routine in ("next point", "add row")
    }
    return {"cycles": fmean(product.cycles for product in runs), **calls}
