"""The algorithms as they run: lengths of expansions, and operations counted in the core."""

from fractions import Fraction
from itertools import accumulate
from operator import mul
from random import Random

from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._analysis.sampling import sample
from koblitz_lab._curves.named import curve as named_curve
from koblitz_lab._methods.precomputed import precompute
from koblitz_lab._native.counting import counting
from koblitz_lab._recoding.families.tau_naf import TauUnsigned
from koblitz_lab._recoding.registry import recode, setting_for
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._statistics import cost_of, mean_of, random_scalars
from koblitz_lab.papers.hanser_2013.model import estimate, prices
from koblitz_lab.papers.hanser_2013.printed import CURVES, METHODS, WIDTHS, row_label
from koblitz_lab.report import Computed, Sampled

_RIGHT = "right"
_LONG_BITS = 4096


def _exponents(run: Run, name: str) -> list[list[int]]:
    """The places of the ones in the unsigned expansions of random reduced scalars."""
    curve = named_curve(name)
    native = TauUnsigned().native(setting_for(curve))
    assert native
    scalars = random_scalars(run, curve, run.size(300, 3000, 25_000))
    return [[term[0] for term in native.recoder.recode(k)] for k in scalars]


@item("algorithm-2", "The unsigned τ-adic expansion", unit="digits")
def algorithm_2(run: Run) -> Results:
    """Lengths and weights for scalars below the order of G, once reduced modulo δ.
    Unreduced, an expansion is twice as long as the scalar, as the paper says.
    """
    for name in CURVES:
        curve, expansions = named_curve(name), run.once(_exponents, name)
        lengths = [ones[-1] + 1 for ones in expansions]
        scalars = random_scalars(run, curve, run.size(10, 50, 500))
        mu = setting_for(curve).mu
        yield name, "length of the order", curve.order.bit_length()
        yield name, "length", mean_of(lengths)
        yield name, "longest", max(lengths)
        yield name, "weight", mean_of([len(ones) for ones in expansions])
        yield name, "unreduced", mean_of([recode(k, "tau-unsigned", mu=mu).length for k in scalars])


@item(
    "algorithm-3",
    "Algorithm 3, and the two meanings of t",
    published={(name, _RIGHT): "yes" for name in CURVES},
    unit={f"w = {w}": "%" for w in WIDTHS},
)
def algorithm_3(run: Run) -> Results:
    """In Algorithms 2 and 3, t is the length of the τ-adic string. With d = ⌈t/w⌉ for that t no
    digit is dropped, and the algorithm, run in Z[τ] on the longest sampled strings, is right.
    Section 2.1 also uses t for the length of the group's order, and a table built in advance needs
    some such fixed t. The other columns give the share of scalars whose string would not fit w·d
    places then, so an implementation must choose a larger t or lengthen the last row.
    """
    for name in CURVES:
        curve, expansions = named_curve(name), run.once(_exponents, name)
        t, base = curve.order.bit_length(), tau(setting_for(curve).mu)
        longest = sorted(expansions, key=max)[-3:]
        powers = list(accumulate([base] * longest[-1][-1], mul, initial=base**0))
        right = all(
            _tau_comb(set(ones), w, base) == sum(powers[i] for i in ones)
            for ones in longest
            for w in WIDTHS
        )
        yield name, _RIGHT, right
        for w in WIDTHS:
            beyond = [100 * (ones[-1] >= w * -(-t // w)) for ones in expansions]
            yield name, f"w = {w}", mean_of(beyond, places=1)


def _tau_comb(ones: set[int], w: int, base: ZTau) -> ZTau:
    """Algorithm 3 on P = 1, for the string with ones at these places."""
    d = -(-(max(ones) + 1) // w)
    rows, total = [base ** (j * d) for j in range(w)], 0 * base
    for i in reversed(range(d)):
        total = base * total + sum(rows[j] for j in range(w) if j * d + i in ones)
    return total


@item(
    "equation-4",
    "Additions and doublings of the comb",
    published=grid(
        ["additions", "doublings"], {"w = 8, d = 29": [Fraction(255, 256) * 29 - 1, 28]}
    ),
)
def equation_4(run: Run) -> Results:
    """(1 − 2^−w)d − 1 additions and d − 1 doublings, against counts on K-233 for scalars of
    w·d = 232 random bits. The equation holds where the digits fill the rows like this.
    """
    table, random = precompute(named_curve("K-233").G, method="comb", w=8), Random(run.seed)
    scalars = [random.getrandbits(232) for _ in range(run.size(200, 400, 400))]
    costs = [cost_of(table.multiply, k) for k in scalars]
    yield "w = 8, d = 29", "additions", mean_of([cost.point_additions for cost in costs])
    yield "w = 8, d = 29", "doublings", mean_of([cost.doublings for cost in costs], places=2)


@item(
    "equation-6",
    "Additions of WTNAF for each digit",
    published={f"w = {w}": Fraction(1, w + 1) for w in WIDTHS},
)
def equation_6(run: Run) -> Results:
    """The density 1/(w + 1), against the weights of expansions of about 8,192 digits."""
    for w in WIDTHS:
        found = sample("wtnaf", w=w, bits=_LONG_BITS, samples=run.size(20, 40, 40), **run.options)
        digits = 2 * _LONG_BITS
        yield f"w = {w}", Sampled(found.mean / digits, found.stderr / digits, len(found.weights))


def counted(run: Run, name: str, w: int, method: str) -> Sampled:
    """The point operations that really run, at the model's prices."""
    curve, (A, D, T) = named_curve(name), prices(name)
    with counting():  # so that only the counting back end builds the table
        table = precompute(curve.G, method=METHODS[method], w=w)
    costs = [cost_of(table.multiply, k) for k in random_scalars(run, curve, run.size(4, 40, 1000))]
    totals = (c.point_additions * A + c.doublings * D + c.frobenius * T for c in costs)
    return mean_of(totals, places=1)


@item("cost-model", "The cost model beside real counts", unit="M")
def cost_model(run: Run) -> Results:
    """Equations 4 and 6, and the counted additions, doublings and Frobenius maps at the same
    prices. Table 2 has the times. The model charges WTNAF for its first addition, which is free.
    """
    for name in CURVES:
        for w in WIDTHS:
            for method in METHODS:
                row = row_label(name, w)
                yield row, f"{method}, model", Computed(estimate(name, w, method), places=1)
                yield row, f"{method}, counted", run.once(counted, name, w, method)
