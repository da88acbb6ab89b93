"""One run of the benchmark: every curve, scenario and back end, taking turns with OpenSSL."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from koblitz_lab._bench import libsecp256k1, openssl, sums
from koblitz_lab._bench.dependence import Dependence, dependences
from koblitz_lab._bench.rounds import best_of
from koblitz_lab._bench.scenarios import (
    SCENARIOS,
    Inputs,
    Scenario,
    our_timer,
    overhead_timers,
    peer_timer,
)
from koblitz_lab._curves.families.binary import BinaryCurve
from koblitz_lab._curves.families.koblitz import KoblitzCurve
from koblitz_lab._curves.group import Curve
from koblitz_lab._native.backends import using_backend
from koblitz_lab._native.counting import counting
from koblitz_lab._native.timing import Timer, operation_timer
from koblitz_lab._progress import progress

_PEER = "OpenSSL"
_MULTIPLIER = "word product"


@dataclass(frozen=True)
class Timing:
    """Nanoseconds for one product: ours, OpenSSL's, and those of its word products alone."""

    curve: str
    backend: str
    scenario: str
    nanoseconds: float
    openssl_nanoseconds: float | None
    limit_nanoseconds: float | None
    libsecp256k1_nanoseconds: float | None = None

    @property
    def speedup(self) -> float | None:
        return self.openssl_nanoseconds and self.openssl_nanoseconds / self.nanoseconds

    @property
    def distance(self) -> float | None:
        """How many times slower this is than the carry-less multiplier alone would allow."""
        return self.limit_nanoseconds and self.nanoseconds / self.limit_nanoseconds


@dataclass
class Benchmark:
    rounds: int
    openssl: str | None = None  # its version
    timings: list[Timing] = field(default_factory=list)
    python_nanoseconds: dict[str, float] = field(default_factory=dict)  # in `k * P`, by curve
    notes: list[str] = field(default_factory=list)
    libsecp256k1: str | None = None  # where it came from
    dependences: list[Dependence] = field(default_factory=list)  # on the first back end
    large_sums: list[sums.SumTiming] = field(default_factory=list)  # likewise

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def run_benchmark(
    curves: Sequence[Curve], backends: Sequence[str], *, rounds: int, seed: int
) -> Benchmark:
    result, random = Benchmark(rounds), Random(seed)
    for curve in progress(curves, "bench", unit="curve"):
        _time_curve(result, curve, backends, random)
        result.dependences += dependences(curve, backends[0], rounds, random)
        if curve.name in sums.CURVES:
            result.large_sums += sums.time_sums(curve, backends[0], rounds, random, result.note)
    return result


def _time_curve(result: Benchmark, curve: Curve, backends: Sequence[str], random: Random) -> None:
    timers: dict[tuple[str, str], Timer] = {}
    try:
        peer = openssl.peer_for(curve)
        result.openssl = openssl.version()
        timers = {(_PEER, s): peer_timer(peer, curve, s, random) for s in peer.scenarios}
    except openssl.Unavailable as reason:
        result.note(str(reason))
    if second := libsecp256k1.peer_for(curve):
        result.libsecp256k1 = second.version
        timers[libsecp256k1.NAME, "kP"] = peer_timer(second, curve, "kP", random)
    for backend in backends:
        timers |= {(backend, s.name): our_timer(curve, s, backend, random) for s in SCENARIOS}
        if isinstance(curve, BinaryCurve) and backend != "portable":
            timers[backend, _MULTIPLIER] = _multiplier_timer(curve, backend)
    best = best_of(timers, result.rounds)

    for scenario in SCENARIOS:
        limited = [backend for backend in backends if (backend, _MULTIPLIER) in best]
        work = _word_products(curve, scenario, random) if limited else 0
        for backend in backends:
            limit = work * best[backend, _MULTIPLIER] if backend in limited else None
            ours, theirs = best[backend, scenario.name], best.get((_PEER, scenario.peer))
            others = theirs, limit, best.get((libsecp256k1.NAME, scenario.name))
            result.timings.append(Timing(curve.name, backend, scenario.name, ours, *others))

    if isinstance(curve, KoblitzCurve):  # elsewhere it is lost in the noise
        outside, inside = best_of(dict(enumerate(overhead_timers(curve, random))), 200).values()
        result.python_nanoseconds[curve.name] = outside - inside


def _multiplier_timer(curve: Curve, backend: str) -> Timer:
    """One 64 × 64-bit product, when the processor has nothing else to do."""
    with using_backend(backend):
        engine = curve.engine()
    run = operation_timer(engine, "field/word-products", [int(curve.G.x)], [], 5000)
    return lambda: run() / (16 * engine.lanes)


def _word_products(curve: Curve, scenario: Scenario, random: Random) -> float:
    """The word products in one product's field multiplications, from the counting build."""
    count = scenario.batch_size(curve) if scenario.batched else 50
    given = Inputs.draw(curve, count, random)
    with counting() as cost:
        scenario.run(given)
    return (cost.word_products + cost.inside_inversions.word_products) / count
