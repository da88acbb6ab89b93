"""Section 2: the counts of Algorithms 1 and 3, Theorem 4, and the evidence for Conjecture 1."""

from collections.abc import Callable
from math import isqrt, log
from typing import Any

from koblitz_lab._algebra.ring import tau
from koblitz_lab._analysis.sampling import sample
from koblitz_lab._native.counting import Cost
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.registry import recode
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers._slips import slip, slip_or_faulty_copy
from koblitz_lab.papers._statistics import cost_of, mean_of, random_scalars
from koblitz_lab.papers.dimitrov_2006.weights import K163, NIST_CURVES
from koblitz_lab.report import Computed, Figure, Finding, Plot, Published, Sampled, Series


def _by_rows(expansion: Expansion) -> Cost:
    return cost_of(expansion.apply, K163.G, evaluation="rows", table="affine")


def _highest(expansion: Expansion, base: int) -> int:
    return max(term.exponents[base] for term in expansion.terms)


@item(
    "algorithm-1",
    "The cost of multiplying row by row",
    published={"additions, less d + max(b) − 1": 0, "doublings": 0},
)
def algorithm_1(run: Run) -> Results:
    """Operations counted in products on K-163, with blocking for w = 10 and b ≤ 6. The first two
    rows give the greatest departure in the sample.
    """
    scalars = random_scalars(run, K163, run.size(20, 200, 5000))
    expansions = [recode(k, "blocking", curve=K163) for k in scalars]
    costs = list(map(_by_rows, expansions))
    excess = [
        cost.point_additions - (e.weight + _highest(e, 1) - 1)
        for cost, e in zip(costs, expansions, strict=True)
    ]
    yield "additions, less d + max(b) − 1", max(excess, key=abs)
    yield "doublings", max(cost.doublings for cost in costs)
    yield "additions", mean_of([cost.point_additions for cost in costs])
    yield "Frobenius maps", mean_of([cost.frobenius for cost in costs])


@item(
    "algorithm-3",
    "Multiplying with three bases",
    published={
        "step 2's sum is the point for its term": Published(
            "yes",
            correction="no",
            finding=slip(
                "Step 2 of Algorithm 3 adds two points where it must compose two maps.",
                "Equation (5) needs (τ − 1)^i₁ (τ² − τ − 1)^i₂ P. The printed sum of (τ − 1)^i₁ P"
                " and (τ² − τ − 1)^i₂ P is another point. The right points cost no more additions,"
                " so the analysis stands.",
            ),
        ),
        "additions are d + max(b) max(c) − 1": Published(
            "yes",
            correction="no",
            finding=Finding(
                "Section 2's count of additions for three bases, d + max(b) max(c) − 1, is too"
                " low.",
                "With max(c) = 0 an expansion has two bases, and the count gives d − 1 where the"
                " line above it gives d + max(b) − 1. At the costs that the paper states, all the"
                " points for B = max(b) and C = max(c) take 2C + B(C + 1) additions. The asymptotic"
                " bound stands.",
                changes_result=True,
                reconstructed=True,
                extraction=False,
            ),
        ),
    },
)
def algorithm_3(run: Run) -> Results:
    """On K-163, with α = 0.367. Only the points that some term needs are computed. Three bases take
    more additions than the τNAF of Table 1, so they are of theoretical interest, as the paper says.
    """
    t, point = K163.tau, K163.G
    second, third = t - 1, t * t - t - 1
    scalars = random_scalars(run, K163, run.size(20, 200, 5000))
    expansions = [recode(k, "three-base", curve=K163) for k in scalars]
    additions = [_by_rows(e).point_additions for e in expansions]
    shapes = [(e.weight, _highest(e, 1), _highest(e, 2)) for e in expansions]
    printed = [d + b * c - 1 for d, b, c in shapes]
    bounds = [d - 1 + 2 * c + b * (c + 1) for d, b, c in shapes]
    summed = second * point + third * point
    yield "step 2's sum is the point for its term", summed == second * third * point
    yield "additions are d + max(b) max(c) − 1", additions == printed
    yield "additions are at most d − 1 + 2C + B(C + 1)", all(map(int.__le__, additions, bounds))
    yield "terms, d", mean_of([e.weight for e in expansions])
    yield "additions", mean_of(additions)


@item(
    "theorem-4",
    "The identities in the proof of Theorem 4",
    published={
        ("τ(1 − τ)", "μ = +1"): 2,
        ("1 − τ − τ²", "μ = +1"): Published(
            3,
            correction="3 − 2τ",
            finding=slip_or_faulty_copy(
                "The two identities in the proof of Theorem 4 need opposite signs of μ.",
                "2 = τ(1 − τ) needs μ = +1, and 3 = 1 − τ − τ² needs μ = −1. For μ = +1 the second"
                " must read 3 = 1 + τ − τ², which is minus the third base, as the proof needs.",
            ),
        ),
    },
)
def theorem_4(run: Run) -> Results:
    """The proof turns sums of 2^x 3^y into Kleinian terms by writing 2 and 3 in τ. The last two
    rows do so for either μ."""
    for mu, column in ((1, "μ = +1"), (-1, "μ = −1")):
        t = tau(mu)
        yield "τ(1 − τ)", column, str(t * (1 - t))
        yield "1 − τ − τ²", column, str(1 - t - t * t)
        yield "τ(μ − τ)", column, str(t * (mu - t))
        yield "1 + μτ − τ²", column, str(1 + mu * t - t * t)


_READING = (
    "The paper gives its range of α for 163 < N(ζ) < 571, and no base for its logarithms. Here"
    " those are bounds on log₂ N(ζ), and the logarithms are natural. That gives the lower end of"
    " its range, but not the upper."
)


@item(
    "alpha",
    "The best α for Algorithm 3",
    published={
        ("K-163", "α"): Published("0.368", note=_READING),
        ("K-571", "α"): "0.365",
    },
)
def alpha(run: Run) -> Results:
    """The α that minimises the paper's estimate L^α + L^2α + 2L/(α log L), for L = log 2^m."""
    for curve in NIST_CURVES:
        size = curve.m * log(2)
        estimates = {
            a: size**a + size ** (2 * a) + 2 * size / (a * log(size))
            for a in (step / 10_000 for step in range(1, 5000))
        }
        best = min(estimates, key=estimates.__getitem__)
        yield curve.name, "α", Computed(best, places=3)
        yield curve.name, "estimate", Computed(estimates[best], places=0, unit="additions")


# Each recoder's options for a norm of n bits.
_GROWTH: dict[str, tuple[str, Callable[[int], dict[str, Any]]]] = {
    "table-free, b ≤ √n": ("table-free", lambda n: {"max_b": isqrt(n)}),
    "greedy, b ≤ 6": ("greedy", lambda n: {"max_b": 6}),
    "greedy, any b": ("greedy", lambda n: {"max_b": n + 2}),
    "three bases": ("three-base", lambda n: {}),
    "τNAF": ("tnaf", lambda n: {}),
}
_FALLS = "density falls"


_CONSTANT_BOUND = (
    "Section 3.2 speaks of sublinear density with a constant max(b). That must mean a bound chosen"
    " for each size, as Theorem 5 has it: with one bound for all sizes, the weight is linear."
)


@item("conjecture-1", "Weight against size", published={("table-free, b ≤ √n", _FALLS): "yes"})
def conjecture_1(run: Run) -> Results:
    """Terms for an integer whose norm has n bits, with μ = +1. The density, terms over n, "falls"
    if the last quadrupling of n lowers it by 6%. The conjecture says that some recoder stays
    bounded in the second panel. The paper's greedy one does not, even with any b: all norms of
    terms are powers of 2, so the nearest gains only a few bits. Working from the low end does,
    since each term then clears more than log₂ max(b) places.
    """
    sizes = [2**i for i in range(5, run.size(12, 13, 14))]
    weights, scaled = [], []
    for label, (recoder, options) in _GROWTH.items():
        means = {}
        for n in sizes:
            count = run.size(20_000, 80_000, 800_000) // max(n, 128)
            found = sample(recoder, bits=n // 2, samples=count, **run.options, **options(n))
            means[n] = found.mean
            yield label, f"n = {n}", Sampled(found.mean, found.stderr, count, places=1)
        falls = means[sizes[-1]] < 0.94 * 4 * means[sizes[-3]]
        note = _CONSTANT_BOUND if label == "greedy, b ≤ 6" else None
        yield label, _FALLS, Computed(falls, note=note)
        weights.append(Series(label, sizes, list(means.values())))
        scaled.append(Series(label, sizes, [d * log(n, 2) / n for n, d in means.items()]))
    bits = "n, the bits of the norm"
    yield Figure(
        "Evidence for Conjecture 1",
        Plot(weights, x_label=bits, y_label="terms", log_x=True, log_y=True),
        Plot(scaled, x_label=bits, y_label="terms ÷ (n / log₂ n)", log_x=True),
    )
