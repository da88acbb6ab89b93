"""Tables 2 to 4 as printed, and the paper's own arithmetic on them."""

from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers._slips import slip
from koblitz_lab.report import Computed, Published

MACHINES = ("Westmere", "Sandy Bridge")
COLUMNS = [f"{machine}, {column}" for machine in MACHINES for column in ("GCC", "ICC", "op/M")]
CYCLE_COLUMNS = [column for column in COLUMNS if not column.endswith("op/M")]

TABLE_2 = {
    "Modular reduction": ["28", "28", "0.11", "20", "22", "0.15"],
    "Unreduced multiplication": ["159", "163", "0.89", "128", "132", "0.89"],
    "Multiplication": ["182", "182", "1.00", "142", "149", "1.00"],
    "Squaring": ["42", "39", "0.21", "28", "29", "0.18"],
    "Multi-squaring": ["287", "295", "1.62", "235", "243", "1.63"],
    "Inversion": ["4372", "4268", "23.45", "3286", "3308", "22.20"],
}
TABLE_3 = {
    "Frobenius (affine)": ["84", "70", "0.38", "55", "55", "0.37"],
    "Frobenius (LD)": ["118", "115", "0.63", "85", "83", "0.55"],
    "Doubling (LD)": ["965", "939", "5.15", "741", "764", "5.12"],
    "Addition (LD mixed)": ["1684", "1650", "9.06", "1300", "1336", "8.96"],
    "Addition (LD general)": ["2683", "2643", "14.52", "2086", "2145", "14.39"],
    "Width-w τNAF recoding": ["4841", "6652", "36.55", "3954", "4693", "31.50"],
}
TABLE_4 = {
    "kP, w = 5, s = 1": ["139.6", "135.1", "105.3", "105.3"],
    "kP, w = 5, s = 2": ["130.9", "127.8", "99.2", "99.7"],
    "kG, w = 8, s = 2": ["80.8", "79.0", "61.5", "62.3"],
    "kG, w = 8, s = 4": ["72.6", "71.7", "55.1", "55.9"],
    "kG + lQ, wG = 6, wQ = 5, s = 2": ["207.8", "206.8", "157.7", "160.8"],
    "kG + lQ, wG = 8, wQ = 5, s = 2": ["192.3", "190.6", "146.3", "148.7"],
}

_RATIO_ERRATA = {
    ("Modular reduction", "Westmere, op/M"): "0.15",
    ("Squaring", "Sandy Bridge, op/M"): "0.19",
}
_WRONG_RATIOS = slip(
    "Two ratios in Table 2's op/M columns do not follow from the cycles beside them.",
    "The other ratios are those of the ICC columns, rounded or cut off. These two are neither"
    " ICC's nor GCC's: the reduction on Westmere is 28/182 with both, and the squaring on Sandy"
    " Bridge is 29/149 or 28/142.",
)
_BOTH_SCENARIOS = (
    "The paper's 3–5% is for random and double multiplication together. Table 4 has s = 1 for the"
    " first alone, so that range cannot be checked."
)
_RULE_OF_THUMB = (
    "Section 2 quotes from earlier work that a table usually wins from 6 squarings on. This is what"
    " Table 2 gives on the paper's own machines."
)


@item(
    "timing-arithmetic",
    "Sections 4.2 and 4.3: what the paper derives from its timings",
    published={
        **{
            f"{row}, {column}": Published(
                TABLE_2[row][COLUMNS.index(column)], correction=ratio, finding=_WRONG_RATIOS
            )
            for (row, column), ratio in _RATIO_ERRATA.items()
        },
        "microseconds for kP at 3.4 GHz": "29.18",
        "unreduced product, less time than Su and Fan": "5%",
        "kP, more time than Longa and Sica": "9%",
        "kG, less time than Bernstein et al.": "22%",
        "kG, less speed than Hamburg": "15%",
        "kG + lQ, more speed than Hamburg": "5%",
        "kG + lQ, less time than Bernstein et al.": "35%",
    },
)
def timing_arithmetic(run: Run) -> Results:
    """Here the paper's cycle counts, and those that it quotes from others, are the input: this item
    checks its arithmetic, and measures nothing."""
    table = {
        row: dict(zip(COLUMNS, map(float, line), strict=True))
        for row, line in (TABLE_2 | TABLE_3).items()
    }
    gaps = []
    for row, line in table.items():
        for machine in MACHINES:
            cycles, column = f"{machine}, ICC", f"{machine}, op/M"
            ratio = line[cycles] / table["Multiplication"][cycles]
            if (row, column) in _RATIO_ERRATA:
                yield f"{row}, {column}", ratio
            else:
                gaps.append(abs(ratio - line[column]))
    yield "largest error among the other op/M", Computed(max(gaps), places=3)

    kp_1, kp_2, kg_2, kg_4, both_6, both_8 = ([*map(float, line)] for line in TABLE_4.values())
    gains = [100 * (1 - two / one) for one, two in zip(kp_1, kp_2, strict=True)]
    span = f"{min(gains):.1f}–{max(gains):.1f}%"
    yield "gain of s = 2 on a random point", Computed(span, note=_BOTH_SCENARIOS)
    runs = [int(table["Multi-squaring"][c] // table["Squaring"][c]) + 1 for c in CYCLE_COLUMNS]
    span = f"{min(runs)}–{max(runs)}"
    yield "squarings from which a table is faster", Computed(span, note=_RULE_OF_THUMB)

    best = CYCLE_COLUMNS.index("Sandy Bridge, GCC")
    unreduced = table["Unreduced multiplication"]["Sandy Bridge, GCC"]
    yield "microseconds for kP at 3.4 GHz", kp_2[best] / 3.4
    percentages = {
        "unreduced product, less time than Su and Fan": 1 - unreduced / 135,
        "kP, more time than Longa and Sica": kp_2[best] / 91 - 1,
        "kG, less time than Bernstein et al.": 1 - kg_4[best] / 70.292,
        "kG, less speed than Hamburg": 1 - 52 / kg_2[best],
        "kG + lQ, more speed than Hamburg": 165 / both_6[best] - 1,
        "kG + lQ, less time than Bernstein et al.": 1 - both_8[best] / 226.516,
    }
    yield from ((row, Computed(100 * share, places=1)) for row, share in percentages.items())
    yield "kG, more time than Hamburg", Computed(f"{kg_2[best] / 52 - 1:.1%}")
