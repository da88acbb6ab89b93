"""The paper's algorithms, each run as printed and held to an independent result."""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import mul
from random import Random

from koblitz_lab._algebra.ring import ZTau
from koblitz_lab._algebra.tau_digits import window_digits
from koblitz_lab._curves.making import koblitz_curve
from koblitz_lab._curves.named import curve as named_curve
from koblitz_lab._curves.standards import NIST_KOBLITZ
from koblitz_lab._native.counting import counting
from koblitz_lab._recoding.families.tau_naf import WindowTauNaf
from koblitz_lab._recoding.registry import setting_for
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._slips import slip, slip_or_faulty_copy
from koblitz_lab.papers._statistics import cost_of, mean_of
from koblitz_lab.papers.aranha_2012 import printed
from koblitz_lab.report import Published

_K283 = koblitz_curve(283, 0)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _reduces(goes_left: dict[int, bool]) -> bool:
    """Algorithm 2 is linear, so the monomials decide it for every input of degree below 576."""
    z = _K283.field(2)
    return all(printed.reduction(1 << i, goes_left) == z**i for i in reversed(range(576)))


def _shift_directions(run: Run) -> list[dict[int, bool]]:
    readings = product((False, True), repeat=len(printed.SHIFT_AMOUNTS))
    candidates = (dict(zip(printed.SHIFT_AMOUNTS, reading, strict=True)) for reading in readings)
    return list(filter(_reduces, candidates))


@item("table-1", "Table 1: the vector instructions' notation", rows="64-bit shift by")
def table_1(run: Run) -> Results:
    """Table 1 only names instructions: PCLMULQDQ, the 64-bit shifts PSLLQ and PSRLQ, the bytewise
    shifts, the bitwise operations and PALIGNR. The extracted text lacks the symbols that tell left
    from right, so these are the readings, out of all 256, under which Algorithm 2 reduces."""
    readings = run.once(_shift_directions)
    for amount in printed.SHIFT_AMOUNTS:
        names = {"PSLLQ (left)" if left[amount] else "PSRLQ (right)" for left in readings}
        yield amount, "instruction", " or ".join(sorted(names))


@item(
    "algorithm-1",
    "Algorithm 1: multiplication in GF(2^283)",
    published={
        "carry-less products": 13,
        "vector additions": 32,
        "register added in line 15": Published(
            "c₁₀",
            correction="c₆",
            finding=slip_or_faulty_copy(
                "Line 15 of Algorithm 1 adds c₁₀ where it must add c₆.",
                "With c₁₀ the result is not the product of the operands. Of all the registers c₀ to"
                " c₁₂ and m₀ to m₁₂, only c₆ gives the product.",
            ),
        ),
    },
)
def algorithm_1(run: Run) -> Results:
    """The algorithm is run with each register in line 15, on all pairs of unit words and on random
    operands. The products are counted in the C core, which uses the same formula."""
    random = Random(run.seed)
    operands = [(random.getrandbits(283), random.getrandbits(283)) for _ in range(4)]
    operands += [(1 << 64 * i, 1 << 64 * j) for i in range(5) for j in range(5)]
    right = [
        name
        for name in printed.LINE_15_CANDIDATES
        if all(
            printed.Multiplication(name)(a, b) == printed.carryless_product(a, b)
            for a, b in operands
        )
    ]
    algorithm = printed.Multiplication(right[0])
    algorithm(*operands[0])
    yield "carry-less products", cost_of(mul, _K283.G.x, _K283.G.y).word_products
    yield "vector additions", algorithm.additions
    yield "register added in line 15", " or ".join(right).translate(_SUBSCRIPTS)


@item(
    "algorithm-2",
    "Algorithm 2: reduction modulo z^283 + (z⁷ + 1)(z⁵ + 1)",
    published={
        "that is NIST's polynomial": "yes",
        "reduces every input of degree below 576": "yes",
    },
)
def algorithm_2(run: Run) -> Results:
    """The algorithm is linear, and is compared with the field on every monomial."""
    factored = 1 << 283 | printed.carryless_product(1 << 7 | 1, 1 << 5 | 1)
    yield "that is NIST's polynomial", factored == _K283.field.polynomial
    yield "reduces every input of degree below 576", bool(run.once(_shift_directions))


def _chain_exists(chain: Sequence[int], target: int, steps: int) -> bool:
    if chain[-1] == target or chain[-1] << steps < target or not steps:
        return chain[-1] == target
    sums = {u + v for u in chain for v in chain if chain[-1] < u + v <= target}
    return any(_chain_exists([*chain, total], target, steps - 1) for total in sums)


@item(
    "inversion",
    "Equation 2: Itoh–Tsujii inversion",
    published={
        "gives the inverse": "yes",
        "products": 11,
        "shortest addition chain for 282": 11,
        "multi-squarings": 4,
    },
)
def inversion(run: Run) -> Results:
    """Counted inside one inversion of the C core. The shortest chain is found by search."""
    x = _K283.field(Random(run.seed).randrange(1, 2**283))
    with counting() as cost:
        inverse = x**-1
    yield "gives the inverse", inverse * x == 1
    yield "products", cost.inside_inversions.M
    shortest = next(n for n in range(282) if _chain_exists([1], 282, n))
    yield "shortest addition chain for 282", shortest
    yield "multi-squarings", cost.inside_inversions.multi_squarings
    yield "single squarings", cost.inside_inversions.S


def _expansions(m: int, a: int, w: int, count: int, seed: int) -> Iterator[list[tuple[int, int]]]:
    """The terms of random scalars, as the core's recoder gives them."""
    curve, random = koblitz_curve(m, a), Random(seed)
    native = WindowTauNaf(w).native(setting_for(curve))
    assert native
    return (native.recoder.recode(random.randrange(1, curve.order)) for _ in range(count))


@item(
    "recoding",
    "The length of a width-w τNAF",
    rows="curve",
    published=grid(["at most m + 1"], {name: ["yes"] for name in NIST_KOBLITZ}),
)
def recoding(run: Run) -> Results:
    """Over random scalars, reduced modulo δ, at the paper's widths 5, 6 and 8. A sample can refute
    the bound, but not prove it."""
    count = run.size(300, 3000, 100_000)
    for m, a in ((E.m, int(E.a)) for E in map(named_curve, NIST_KOBLITZ)):
        samples = (_expansions(m, a, w, count, run.seed) for w in (5, 6, 8))
        longest = max(terms[-1][0] + 1 for sample in samples for terms in sample)
        yield f"K-{m}", "at most m + 1", longest <= m + 1
        yield f"K-{m}", "longest", longest


@item(
    "algorithm-3",
    "Algorithm 3: interleaving by τ^⌊m/s⌋",
    published={
        "right as printed for s = 1": "yes",
        "line 11 adds": Published(
            "P(0, u)",
            correction="P(s − 1, u)",
            finding=slip(
                "Line 11 of Algorithm 3 takes its point from the first table, and needs the last.",
                "A digit at i ≥ s⌊m/s⌋ meets only i − (s − 1)⌊m/s⌋ Frobenius maps, so its point"
                " must carry the rest. As printed, a scalar with such a digit gets a wrong product"
                " whenever s > 1. The paper's counts and times do not depend on it.",
            ),
        ),
        "line 19 tests the sign of": Published(
            "u(i)",
            correction="u(i + j⌊m/s⌋)",
            finding=slip_or_faulty_copy(
                "Line 19 of Algorithm 3 tests the sign of u(i), and not of the digit that it adds.",
                "Lines 17 and 18 take the digit u(i + j⌊m/s⌋). With the sign of u(i), the product"
                " is wrong for s = 2, 3 and 4.",
            ),
        ),
        "section 3.1: the second half is scaled by": Published(
            "2^⌊m/2⌋",
            correction="τ^⌊m/2⌋",
            finding=slip_or_faulty_copy(
                "Section 3.1 writes kP = k₁P + 2^⌊m/2⌋k₂P, with 2 in place of τ.",
                "The right side of the same equation applies ψ = τ^⌊m/2⌋, and only that power makes"
                " the two halves of the expansion add up to k.",
            ),
        ),
    },
)
def algorithm_3(run: Run) -> Results:
    """Each reading is run in Z[τ] for s = 2, 3 and 4, on random expansions with one digit appended
    beyond the last row, and those that always give the scalar are shown."""
    tau, alphas = _K283.tau, window_digits(5, _K283.mu)

    def signed_digits(terms: list[tuple[int, int]]) -> list[tuple[int, ZTau]]:
        found = {i: (1 if ref > 0 else -1, alphas[abs(ref) - 1]) for i, ref in terms}
        return [found.get(i, (0, 0 * tau)) for i in range(285)]

    def value(digits: Sequence[tuple[int, ZTau]]) -> ZTau:
        return sum(
            (sign * alpha * tau**i for i, (sign, alpha) in enumerate(digits) if sign), 0 * tau
        )

    trials = [signed_digits([*terms, (284, 2)]) for terms in _expansions(283, 0, 5, 4, run.seed)]

    def works(s: int, row_11: int, own_sign: bool) -> bool:
        return all(
            printed.interleaving(u, tau, 283, s, row_11=row_11, own_sign=own_sign) == value(u)
            for u in trials
        )

    rows = {"P(0, u)": 0, "P(s − 1, u)": -1}
    signs = {"u(i)": False, "u(i + j⌊m/s⌋)": True}
    right = [
        (r, g)
        for r, g in product(rows, signs)
        if all(works(s, rows[r], signs[g]) for s in (2, 3, 4))
    ]
    yield "right as printed for s = 1", works(1, 0, False)
    yield "line 11 adds", " or ".join(row for row, _ in right)
    yield "line 19 tests the sign of", " or ".join(sign for _, sign in right)

    factors = {"2^⌊m/2⌋": 2**141 + 0 * tau, "τ^⌊m/2⌋": tau**141}
    u = trials[0]
    scaling = [
        name for name, z in factors.items() if value(u[:141]) + z * value(u[141:]) == value(u)
    ]
    yield "section 3.1: the second half is scaled by", " or ".join(scaling)

    count = run.size(500, 5000, 40_000)
    for w in (5, 8):
        reach = [100.0 * (terms[-1][0] >= 280) for terms in _expansions(283, 0, w, count, run.seed)]
        share = mean_of(reach, unit="%")
        yield f"scalars that reach line 11, for s = 4 and w = {w}", share
