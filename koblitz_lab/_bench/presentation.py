"""A benchmark's results as tables, a plot and JSON."""

from collections.abc import Callable
from dataclasses import asdict
from statistics import geometric_mean
from typing import Any

from koblitz_lab._bench import sums
from koblitz_lab._bench.benchmark import Benchmark, Timing
from koblitz_lab._bench.dependence import KINDS
from koblitz_lab._bench.scenarios import BATCH, LADDER_BATCH, SCENARIOS
from koblitz_lab._native.backends import backend as usual_backend
from koblitz_lab.report import Figure, Measured, Plot, Series, Table, cpu_name

_NAMES = [scenario.name for scenario in SCENARIOS]
_FAMILIES = {"K-": "Koblitz mean", "B-": "B-curve mean"}  # by how their names start

Quantity = Callable[[Timing], float | None]


def tables(result: Benchmark) -> list[Table]:
    method = (
        f"Best of {result.rounds} interleaved rounds, from Python, on one thread of {cpu_name()}."
        f" A batch or a sum has {BATCH:,} points, and its figure is for one of them."
        f" On a binary curve that is not Koblitz's, a batch has {LADDER_BATCH}."
    )
    limit = "The time over that of the word products alone, at the rate that this processor issues."
    overhead = [
        [name, Measured(ns / 1000, places=2)] for name, ns in result.python_nanoseconds.items()
    ]
    found = [
        _table(result, "Microseconds for one product", lambda t: t.nanoseconds / 1000, method),
        _table(result, "Distance to the multiplier's limit", lambda t: t.distance, limit),
        Table.from_rows(f"Python's share of k * P on {usual_backend()}", ["curve", "µs"], overhead),
        _dependence_table(result),
        _table(
            result,
            "Times faster than OpenSSL",
            lambda t: t.speedup,
            f"Against EC_POINT_mul of {result.openssl}, or on Curve25519 its X25519, which gives x"
            " alone. Its kP and kG are meant for secrets, and its kG + lQ is not constant-time. Of"
            " ours, only the columns that say so are constant-time.",
        ),
        _against_libsecp256k1(result),
        sums.table(result.large_sums),
    ]
    return [table for table in found if table.cells]


def figure(result: Benchmark) -> Figure:
    """A panel for each scenario: the speedup, or the time if OpenSSL lacks any of its products."""

    def panel(scenario: str) -> Plot:
        compared = all(t.speedup for t in result.timings if t.scenario == scenario)
        series = []
        for backend in _backends(result):
            own = [t for t in result.timings if (t.backend, t.scenario) == (backend, scenario)]
            values = [(compared and t.speedup) or t.nanoseconds / 1000 for t in own]
            series.append(Series(backend, [t.curve for t in own], values, style="bars"))
        y_label = "times faster than OpenSSL" if compared else "µs for one product"
        return Plot(series, x_label="curve", y_label=y_label, title=scenario)

    panels = list(map(panel, _NAMES))
    distances = [
        Series(backend, list(means), list(means.values()), style="bars")
        for backend in _backends(result)
        if (means := _means(result, backend, lambda t: t.distance))
    ]
    if distances:
        title = "distance to the limit, mean over the Koblitz curves"
        panels += [Plot(distances, x_label="scenario", y_label="time over the limit", title=title)]
    return Figure(f"Speed on {cpu_name()}", *panels)


def to_json(result: Benchmark) -> dict[str, Any]:
    return {
        "machine": {"cpu": cpu_name(), "backend": usual_backend()},
        **asdict(result),
        "timings": [
            asdict(t) | {"speedup": t.speedup, "distance": t.distance} for t in result.timings
        ],
        "dependences": [asdict(d) | {"spread": d.spread} for d in result.dependences],
        "koblitz_mean_speedups": {
            b: _means(result, b, lambda t: t.speedup) for b in _backends(result)
        },
        "b_curve_mean_speedups": {
            b: _means(result, b, lambda t: t.speedup, "B-") for b in _backends(result)
        },
    }


def _table(result: Benchmark, title: str, quantity: Quantity, caption: str) -> Table:
    rows: dict[str, dict[str, float]] = {}
    for backend in _backends(result):
        for timing in result.timings:
            if timing.backend == backend and (value := quantity(timing)):
                rows.setdefault(f"{backend} {timing.curve}", {})[timing.scenario] = value
        for family, label in _FAMILIES.items():
            if len({t.curve for t in result.timings if t.curve.startswith(family)}) > 1:
                rows[f"{backend} {label}"] = _means(result, backend, quantity, family)

    def cell(value: float | None) -> Measured | None:
        return None if value is None else Measured(value, places=1 if value >= 10 else 2)

    lines = [[label, *map(cell, map(row.get, _NAMES))] for label, row in rows.items() if row]
    return Table.from_rows(title, ["back end and curve", *_NAMES], lines, caption=caption)


def _against_libsecp256k1(result: Benchmark) -> Table:
    rows = [
        [t.backend, *(Measured(n, places=2) for n in (ours / 1000, theirs / 1000, theirs / ours))]
        for t in result.timings
        if (ours := t.nanoseconds) and (theirs := t.libsecp256k1_nanoseconds)
    ]
    return Table.from_rows(
        "kP on secp256k1, against libsecp256k1",
        ["back end", "our µs", "its µs", "times faster"],
        rows,
        caption=f"Against the bare secp256k1_ec_pubkey_tweak_mul of {result.libsecp256k1}. Both"
        " take variable time, use the endomorphism, and give an affine point.",
    )


def _dependence_table(result: Benchmark) -> Table:
    rows = [
        [
            f"{d.backend} {d.curve} {d.method} {d.product}",
            *(Measured(d.nanoseconds[kind] / 1000, places=2) for kind in KINDS),
            Measured(100 * d.spread, places=1),
        ]
        for d in result.dependences
    ]
    caption = (
        "A sparse k has two bits set. Each time is the median share of many short turns, times the"
        " best turn. The spread is how far the longest lies above the shortest."
    )
    columns = ["product", *KINDS, "spread, %"]
    return Table.from_rows("Microseconds by the kind of scalar", columns, rows, caption=caption)


def _means(
    result: Benchmark, backend: str, quantity: Quantity, family: str = "K-"
) -> dict[str, float]:
    """For each scenario, the geometric mean over the curves whose names start so."""
    own = [t for t in result.timings if t.backend == backend and t.curve.startswith(family)]
    values = {
        name: [v for t in own if t.scenario == name and (v := quantity(t))] for name in _NAMES
    }
    return {name: geometric_mean(found) for name, found in values.items() if found}


def _backends(result: Benchmark) -> list[str]:
    return list(dict.fromkeys(timing.backend for timing in result.timings))
