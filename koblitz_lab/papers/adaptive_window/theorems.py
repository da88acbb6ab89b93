"""The three theorems, Table 2, and the claim to be the best with five registers."""

from fractions import Fraction

from koblitz_lab._analysis.chains import chain, density
from koblitz_lab._analysis.minimal import minimal_density
from koblitz_lab._analysis.sampling import sample
from koblitz_lab._recoding.adaptive import RULES
from koblitz_lab._recoding.recoder import Setting
from koblitz_lab._recoding.registry import resolve
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.report import Computed, Finding, Published, Sampled

# Each label, with its recoder.
CONTENDERS = [
    ("Figure 3", "adaptive-naf"),
    ("Figure 3, improved NAF", "adaptive-rules"),
    ("Figure 3, JSF", "adaptive-jsf"),
    ("Shamir, NAF", "joint-naf"),
    ("Shamir, JSF", "jsf"),
    ("Shamir, interleaved 3-NAF", "interleave"),
]

_BITS = 160
_LONG_BITS = 1000 * _BITS

_ESTIMATE = Finding(
    "The improved NAF needs 457/960 = 0.476 additions for each bit, fewer than the paper's"
    " estimate of about 209/432 = 0.484.",
    'Theorem 2 says "about" 209/432, and (A20) is an estimate that weights the patterns by 4/2 and'
    " 4/3. But the abstract and Table 2 give that figure as the value, and Table 2's experiment"
    " agrees with it to four places. The exact chain of the rules in section 3.1, and sampling,"
    " both give less. The figures with the algorithms are missing from the text, so the scan is"
    " rebuilt from the prose; it reproduces Theorems 1 and 3 and the matrix (A15).",
    changes_result=True,
    reconstructed=True,
    extraction=False,
)
_ENDS = (
    "The paper does not say how its experiment counts. Here every nonzero column or block of a"
    " 160-bit pair is counted, and the two ends add a part of an addition to the limit's share. The"
    " paper's figures show no such excess, so the next column compares them with long scalars."
)


def _experiment(printed: str, correction: str | None = None) -> list[Published]:
    finding = _ESTIMATE if correction else None
    return [
        Published(printed, note=_ENDS, samples=10**6),
        Published(printed, samples=1000, correction=correction, finding=finding),
    ]


_IMPROVED = Published("209/432", correction="457/960", finding=_ESTIMATE)

TABLE_2 = grid(
    ["registers", "theoretical", "160 bits", "long scalars"],
    {
        "Figure 3": [5, "1/2", *_experiment("0.499962")],
        "Figure 3, improved NAF": [5, _IMPROVED, *_experiment("0.483781", "0.476042")],
        "Figure 3, JSF": [5, "31/64", *_experiment("0.484313")],
        "Shamir, NAF": [4, "5/9", *_experiment("0.555466")],
        "Shamir, JSF": [4, "1/2", *_experiment("0.500036")],
        "Shamir, interleaved 3-NAF": [4, "1/2", *_experiment("0.500014")],
    },
)


def _per_bit(run: Run, recoder: str, bits: int, samples: int) -> Sampled:
    weights = sample(recoder, bits=bits, samples=samples, **run.options)
    return Sampled(weights.mean / bits, weights.stderr / bits, samples)


def _on_long_scalars(run: Run, recoder: str) -> Sampled:
    return _per_bit(run, recoder, _LONG_BITS, run.size(50, 200, 1000))


def _theorem(run: Run, recoder: str) -> Results:
    exact = chain(recoder)
    yield "density", exact.density
    yield "sampled", run.once(_on_long_scalars, recoder)
    yield "variance", exact.variance
    yield "states of the chain", len(exact.states)


@item("theorem-1", "Five registers on the NAF", published={"density": "1/2", "sampled": "1/2"})
def theorem_1(run: Run) -> Results:
    """Additions for each bit, from the NAF pair's reversed chain and the scan."""
    yield from _theorem(run, "adaptive-naf")


@item(
    "theorem-2",
    "Five registers on the improved NAF",
    published={
        "density": _IMPROVED,
        "sampled": _IMPROVED,
        **{f"pattern of A{n}": "1/144" if n <= 4 else "1/576" for n in range(1, 9)},
        "estimate (A20)": "209/432",
    },
)
def theorem_2(run: Run) -> Results:
    """Additions for each bit, from the NAF pair's reversed chain, the rules and the scan. The
    patterns' frequencies are (A18) and (A19), and they do give the paper's estimate."""
    yield from _theorem(run, "adaptive-rules")
    nafs = chain("joint-naf")
    shares = {name: nafs.frequency(rule.before[::-1]) for name, rule in RULES.items()}
    for name, share in shares.items():
        yield f"pattern of {name}", share
    saved = Fraction(4, 2) * shares["A1"] + Fraction(4, 3) * shares["A5"]
    yield "estimate (A20)", density("adaptive-naf") - saved


@item("theorem-3", "Five registers on the JSF", published={"density": "31/64", "sampled": "31/64"})
def theorem_3(run: Run) -> Results:
    """Additions for each bit, from the JSF's reversed chain and the scan."""
    yield from _theorem(run, "adaptive-jsf")


@item("table-2", "Comparison with the related methods", published=TABLE_2, rows="method")
def table_2(run: Run) -> Results:
    """Additions for each bit. The paper's experimental column stands beside two samples: terms over
    160 for pairs of 160 bits, as it describes, and the same for pairs a thousand times as long."""
    for label, recoder in CONTENDERS:
        yield label, "registers", _registers(recoder)
        yield label, "theoretical", density(recoder)
        yield label, "160 bits", _per_bit(run, recoder, _BITS, run.size(2000, 20_000, 10**6))
        yield label, "long scalars", run.once(_on_long_scalars, recoder)


def _registers(name: str) -> int:
    recoder = resolve(name, {})
    tables = [part.native(Setting()) for part in recoder.dealt(2)]
    return sum(len(table.digits) for table in tables if table)


_FEWEST = "of the methods that it compares, the improved NAF needs the fewest additions"
_FRACTIONAL = (
    "Section 4 considers interleaving with w-NAFs only, and claims the fewest additions to the best"
    " of the authors' knowledge. Fractional windows lie outside that comparison, and do better."
)


@item(
    "five-registers",
    "Interleaving with five registers",
    published={("4-NAF with NAF", "exactly"): "8/15", (_FEWEST, "exactly"): "yes"},
)
def five_registers(run: Run) -> Results:
    """Additions for each bit, and the claim of section 4."""
    fractional = minimal_density([1, 3, 5]) + minimal_density([1, 3])
    interleaved, improved = density("interleave", w=(4, 2)), density("adaptive-rules")
    compared = [interleaved, *(density(recoder) for _, recoder in CONTENDERS)]
    yield _FEWEST, "exactly", improved == min(compared)
    for row, value, note in [
        ("4-NAF with NAF", interleaved, None),
        ("Figure 3, improved NAF", improved, None),
        ("interleaving A, 3A, 5A with B, 3B", fractional, _FRACTIONAL),
    ]:
        yield row, "exactly", Computed(value, note=note)
        yield row, "as a decimal", Computed(value, places=4)
