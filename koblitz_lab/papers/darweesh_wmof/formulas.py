"""Sections 2, 3.1 and 3.2: the direct formulas, their costs and their break-even points."""

from fractions import Fraction
from itertools import product

from koblitz_lab._curves.group import Point
from koblitz_lab._curves.making import prime_curve
from koblitz_lab._formulas import direct_formula, formula
from koblitz_lab._methods.direct import direct_double
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._slips import slip, slip_or_faulty_copy
from koblitz_lab.papers.darweesh_wmof import costs
from koblitz_lab.papers.darweesh_wmof.costs import CHEAP_SQUARING, UNITS, shown, symbolic
from koblitz_lab.report import Computed, Published

_COLUMNS = [*UNITS, "break-even I/M"]


@item(
    "formulas",
    "The formulas of sections 2 and 3",
    published=grid(
        ["cost", "right"],
        {
            "addition (2.1)": [symbolic("2M + S + I"), "yes"],
            "doubling (2.2)": [symbolic("2M + 2S + I"), "yes"],
            "2(4P + Q), (3.1) to (3.12)": [symbolic("22M + 18S + I"), "yes"],
            "Sakai and Sakurai's 2^n P": [symbolic("(4n + 1)M + (4n + 1)S + I"), "yes"],
        },
    ),
)
def formulas(run: Run) -> Results:
    """Costs are counted in the C core, and sympy proves each formula. The direct ones are proved
    for every n, by the steps of their recurrence.
    """
    doublings = costs.in_general(costs.sakai_sakurai, adds_last=True)
    for row, cost, claim in [
        ("addition (2.1)", costs.addition(), formula("prime-affine/add")),
        ("doubling (2.2)", costs.doubling(), formula("prime-affine/double")),
        ("2(4P + Q), (3.1) to (3.12)", costs.direct(2, 1), direct_formula(2, 1)),
        ("Sakai and Sakurai's 2^n P", doublings, direct_formula(3)),
    ]:
        yield row, "cost", shown(cost)
        yield row, "right", bool(claim.prove())


_STALE_A = Published(
    "yes",
    correction="no",
    finding=slip_or_faulty_copy(
        "Step 4 of Algorithm 3.1 has wrong indices.",
        "It prints 3A′(i−1)² in B′(i), where step 2 and equation (3.9) have 3A′(i)², and so the"
        " point is wrong for n2 ≥ 2. Its products A′(i)C′(i)² must be A′(i−1)C′(i−1)², as in"
        " step 2.",
    ),
)


@item(
    "algorithm-3.1",
    "Algorithm 3.1 against affine arithmetic",
    published=grid(
        ["right as printed"],
        {f"n2 = {after}": [_STALE_A if after > 1 else "yes"] for after in range(4)},
    ),
)
def algorithm(run: Run) -> Results:
    """Whether the result is right, for n1 from 1 to 6 on secp160r1. Step 4 uses the products
    A′(i)C′(i)² before they are known, so both columns read them with i − 1.
    """
    P, Q = costs.operands()
    for after in range(4):
        cases = [(before, 2**after * (2**before * P + Q)) for before in range(1, 7)]
        printed = (_as_printed(P, before, Q, after) == (R.x, R.y) for before, R in cases)
        yield f"n2 = {after}", "right as printed", all(printed)
        corrected = (direct_double(P, before, Q, after) == R for before, R in cases)
        yield f"n2 = {after}", "right once corrected", all(corrected)


_RIGHT = "right for every pair that is no special case"


@item(
    "theorem-3.1",
    "The cost of Algorithm 3.1",
    published={"cost, n2 ≥ 1": symbolic("(4n + 10)M + (4n + 6)S + I"), _RIGHT: "yes"},
)
def theorem(run: Run) -> Results:
    """n is n1 + n2. The theorem gives an upper bound, and for n2 = 0 the square Z⁴ can be skipped.
    The paper builds on the affine formulas, which are for finite points with distinct x. So a pair
    is a special case if 2^n1 P is infinity or ±Q, or the result is infinity. The pairs are those of
    the finite points of y² = x³ + 1 over GF(13), with n1 = 2 and n2 = 1.
    """
    yield "cost, n2 ≥ 1", shown(costs.in_general(costs.direct))
    yield "cost, n2 = 0", shown(costs.in_general(costs.direct, adds_last=True))
    pairs = list(product(prime_curve(13, 0, 1).points()[1:], repeat=2))
    ordinary = [
        (P, Q, R)
        for P, Q in pairs
        if not (4 * P).is_infinity
        and 4 * P not in (Q, -Q)
        and not (R := 2 * (4 * P + Q)).is_infinity
    ]
    direct = direct_formula(2, 1)
    yield _RIGHT, all(tuple(direct(P.x, P.y, Q.x, Q.y, a=0)) == (R.x, R.y) for P, Q, R in ordinary)
    yield "pairs that are special cases", f"{len(pairs) - len(ordinary)} of {len(pairs)}"
    right = sum(direct_double(P, 2, Q, 1) == 2 * (4 * P + Q) for P, Q in pairs)
    yield "pairs for which kl.direct_double is right", f"{right} of {len(pairs)}"


_SWAP = slip(
    "Table 3.1 swaps S and M in its three rows for 3, 4 and 5 doublings and an addition.",
    "Its own last row gives 2n + 1 squarings and 2n + 2 products, as formulas (2.1) and (2.2) do."
    " The break-even points were worked out from the right counts.",
)


def _swapped(squarings: int, products: int, inversions: int) -> list[Published | int]:
    return [
        Published(squarings, correction=products, finding=_SWAP),
        Published(products, correction=squarings, finding=_SWAP),
        inversions,
    ]


@item(
    "table-3.1",
    "Algorithm 3.1 against n doublings and an addition",
    published=grid(
        _COLUMNS,
        {
            "DECDBL(3)": [18, 22, 1, "7.6"],
            "DECDBL(4)": [22, 26, 1, "6.6"],
            "DECDBL(5)": [26, 30, 1, "6"],
            "DECDBL(n)": [symbolic("4n + 6"), symbolic("4n + 10"), 1, symbolic("(3.6n + 12)/n")],
        },
    )
    | grid(
        list(UNITS),
        {
            "3 doublings + 1 addition": _swapped(8, 7, 4),
            "4 doublings + 1 addition": _swapped(10, 9, 5),
            "5 doublings + 1 addition": _swapped(12, 11, 6),
            "n doublings + 1 addition": [*map(symbolic, ["2n + 1", "2n + 2", "n + 1"])],
        },
    ),
)
def table_3_1(run: Run) -> Results:
    """Counted in the C core, for n2 ≥ 1. Direct is cheaper above the break-even, at S = 0.8M."""
    for total in (3, 4, 5, costs.n):
        direct = costs.in_general(costs.direct) if total is costs.n else costs.direct(total - 1, 1)
        plain = costs.one_at_a_time(total)
        yield from _cost_row(f"DECDBL({total})", direct, against=plain)
        yield from _cost_row(f"{total} doublings + 1 addition", plain)


@item(
    "table-3.2",
    "Algorithm 3.1 against Sakai and Sakurai's doublings",
    published=grid(
        _COLUMNS,
        {
            "n1 = 4, n2 = 0: DECDBL": [22, 26, 1, "4.2"],
            "n1 = 3, n2 = 1: DECDBL": [22, 26, 1, "0.6"],
            "n1 = 2, n2 = 2: DECDBL": [22, 26, 1, "-3"],
            "n1 + n2 = n: DECDBL": [
                symbolic("4n + 6"),
                symbolic("4n + 10"),
                1,
                symbolic("(8.4 − 7.2n2)/2"),
            ],
        },
    )
    | grid(
        list(UNITS),
        {
            "n1 = 4, n2 = 0: Sakai–Sakurai": [19, 20, 3],
            "n1 = 3, n2 = 1: Sakai–Sakurai": [23, 24, 3],
            "n1 = 2, n2 = 2: Sakai–Sakurai": [27, 28, 3],
            "n1 + n2 = n: Sakai–Sakurai": [symbolic("4(n + n2) + 3"), symbolic("4(n + n2 + 1)"), 3],
        },
    ),
)
def table_3_2(run: Run) -> Results:
    """As in the paper, S = 0.8M, and the numbered rows are the general ones at those n1 and n2. For
    n2 = 0 that charges the baseline for a doubling of Q, and Algorithm 3.1 for Z⁴; the rows "as
    run" count only what is needed. The paper's baseline doubles P and Q apart. The rows "in turn"
    double, add and double again, and against that the break-even does not fall with n2.
    """
    direct, apart, in_turn = map(
        costs.in_general, (costs.direct, costs.doubled_apart, costs.doubled_in_turn)
    )
    for after in range(3):
        case = f"n1 = {4 - after}, n2 = {after}"
        ours, theirs = (cost.subs({costs.n: 4, costs.n2: after}) for cost in (direct, apart))
        yield from _cost_row(f"{case}: DECDBL", ours, against=theirs)
        yield from _cost_row(f"{case}: Sakai–Sakurai", theirs)
    needed = costs.doubled_apart(4, 0)
    yield from _cost_row("n1 = 4, n2 = 0, as run: DECDBL", costs.direct(4, 0), against=needed)
    yield from _cost_row("n1 = 4, n2 = 0, as run: Sakai–Sakurai", needed)
    yield from _cost_row("n1 + n2 = n: DECDBL", direct, against=apart)
    yield from _cost_row("n1 + n2 = n: Sakai–Sakurai", apart)
    yield from _cost_row("in turn: DECDBL", direct, against=in_turn)
    yield from _cost_row("in turn: Sakai–Sakurai", in_turn)


def _cost_row(row: str, cost: costs.Expression, against: costs.Expression = None) -> Results:
    for column, unit in UNITS.items():
        count = cost.expand().coeff(unit)
        yield row, column, int(count) if count.is_Integer else shown(count)
    if against is not None:
        ratio = costs.break_even(cost, against, CHEAP_SQUARING)
        number = Computed(Fraction(ratio.p, ratio.q), places=1) if ratio.is_Rational else None
        yield row, _COLUMNS[-1], number or shown(ratio)


def _as_printed(P: Point, before: int, Q: Point, after: int) -> tuple[object, ...]:
    double, add = formula("direct/double"), formula("direct/mixed-add")
    a = P.curve.field(-3 % P.curve.field.order)
    A, C, Z, U = P.x, P.y, P.curve.field(1), a
    for _ in range(before):
        A, C, Z, U = double(A, C, Z, U, a=a)
    A, C, Z, U = add(A, C, Z, U, Q.x, Q.y, a=a)
    earlier = A
    for _ in range(after):
        # The step forms B = 3A² + U, so this U gives it the printed B.
        printed_u, earlier = U + 3 * (earlier * earlier - A * A), A
        A, C, Z, _ = double(A, C, Z, printed_u, a=a)
        U = a * Z**4
    return tuple(formula("direct/to-affine")(A, C, Z, U, a=a))
