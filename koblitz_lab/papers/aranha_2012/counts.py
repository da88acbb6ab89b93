"""The paper's operation counts."""

from collections import Counter
from random import Random

from koblitz_lab._curves.making import koblitz_curve
from koblitz_lab._formulas import Formula, formula
from koblitz_lab._methods.calls import multiply
from koblitz_lab._methods.registry import plan_for
from koblitz_lab._native.counting import Cost
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._statistics import cost_of, mean_of
from koblitz_lab.report import Finding, Published

_K283 = koblitz_curve(283, 0)
_UNCOUNTED_MAPS = Finding(
    "The cost of the affine precomputation in section 3.4 leaves out its Frobenius maps.",
    "Both schemes compute τ²P, τ³P, τ²α₅P and τ³α₅P. The projective total counts those six maps,"
    " and the affine total, at 2S for each, does not. The squarings in section 4.1's estimate are"
    " short by as many. The break-even, which ignores S, stands.",
    changes_result=True,
    reconstructed=False,
    extraction=False,
)

# The mixed addition when its first point is affine too.
_AFFINE_PAIR = """
A = Y1 + Y2
B = X1 + X2
Z3 = B^2
E = A*B
X3 = E + A^2 + B*Z3
Y3 = (X2*Z3 + X3)*(E + Z3) + (Y2 + X2)*Z3^2
"""


def _letters(cost: Cost) -> Counter[str]:
    return Counter(M=cost.M, S=cost.S, A=cost.additions, I=cost.I)


def _stated(statement: Formula) -> Counter[str]:
    cost = statement.specialise(a=0).cost
    return Counter(M=cost.M, S=cost.S, A=cost.additions, I=cost.I)


def _counted(operation: str) -> Cost:
    """One operation of the core, on coordinates that meet no special case."""
    x, y = int(_K283.G.x), int(_K283.G.y)
    return cost_of(lambda: _K283.engine().operate(operation, [x, y, x ^ y], [y, x, x ^ 1]))


def _total(*parts: tuple[int, Counter[str]]) -> Counter[str]:
    return Counter({letter: sum(n * cost[letter] for n, cost in parts) for letter in "MSAI"})


def _affine_precomputation() -> Cost:
    point = _K283.random_point(seed=1)
    cost = plan_for("aranha", [point], w=5, s=1).count((1,), (point,)).tables
    assert cost
    return cost


@item(
    "mixed-addition",
    "Section 3.2: mixed addition",
    published=grid(
        ["M", "S", "A", "reductions"],
        {"formula": [8, 5, 8, None], "lazy reduction": [8, 5, 10, 11]},
    )
    | {("formula", "is the group law"): "yes"},
)
def mixed_addition(run: Run) -> Results:
    """The formula is counted and proved as a straight-line program, for a = 0; a = 1 needs a
    further term. Lazy reduction is counted in the C core, where an unreduced addition counts as
    two."""
    statement, lazy = formula("lopez-dahab/mixed-add"), _counted("lopez-dahab/mixed-add")
    for letter in "MSA":
        yield "formula", letter, _stated(statement)[letter]
        yield "lazy reduction", letter, _letters(lazy)[letter]
    yield "lazy reduction", "reductions", lazy.reductions
    yield "formula", "is the group law", bool(statement.prove())


@item(
    "precomputation",
    "Section 3.4: the table for w = 5",
    published=grid(
        ["M", "S", "A", "I"],
        {
            "projective": [84, 50, 57, 1],
            "affine": [29, Published(7, correction=19, finding=_UNCOUNTED_MAPS), 56, 2],
        },
    )
    | {("affine", "wins below I/M"): 55},
)
def precomputation(run: Run) -> Results:
    """The affine scheme is counted in the C core as it builds a table. The projective scheme, which
    the paper rejects, is the sum of its formulas' costs. The break-even ignores S and A."""
    projective = _total(
        (3, _stated(Formula(_AFFINE_PAIR, computes="mixed-add", coordinates="lopez-dahab"))),
        (3, _stated(formula("lopez-dahab/mixed-add"))),
        (1, _stated(formula("lopez-dahab/add"))),
        (3, _stated(formula("affine/frobenius"))),
        (3, _stated(formula("lopez-dahab/frobenius"))),
        (7, _stated(formula("lopez-dahab/to-affine"))),
        (7 - 1, Counter(M=3, I=-1)),  # Montgomery's trick
    )
    affine = _letters(_affine_precomputation())
    for letter in "MSAI":
        yield "projective", letter, projective[letter]
        yield "affine", letter, affine[letter]
    break_even = (projective["M"] - affine["M"]) / (affine["I"] - projective["I"])
    yield "affine", "wins below I/M", break_even


@item(
    "estimate",
    "Section 4.1: the cost of kP for w = 5 and s = 1",
    published={
        ("additions", "estimate"): 47,
        ("Frobenius maps", "estimate"): 283,
        ("M", "estimate"): 407,
        ("S", "estimate"): 1092,
        ("I", "estimate"): 3,
        ("word products", "estimate"): 5291,
        ("word products of 4-GLV on a prime curve", "estimate"): 10704,
    },
)
def estimate(run: Run) -> Results:
    """The estimate takes m/(w + 1) additions and m Frobenius maps, at the costs counted in the C
    core. Like the paper, it leaves out the squarings of the table's own maps, and the next column
    puts them in. The last has the means over real products, whose additions and maps include the
    table's. The GLV figure is the paper's arithmetic on the 742 products and 225 squarings that it
    quotes."""
    additions, maps, table = round(_K283.m / (5 + 1)), _K283.m, _affine_precomputation()
    total = _total(
        (1, _letters(table)),
        (maps, _letters(_counted("lopez-dahab/frobenius"))),
        (additions, _letters(_counted("lopez-dahab/mixed-add"))),
        (1, _letters(_counted("lopez-dahab/to-affine"))),
    )
    yield "additions", "estimate", additions
    yield "Frobenius maps", "estimate", maps
    uncharged = _total((table.frobenius, _letters(_counted("affine/frobenius"))))
    yield from ((letter, "estimate", total[letter] - uncharged[letter]) for letter in "MSI")
    yield "S", "with the table's maps", total["S"]
    yield "word products", "estimate", total["M"] * _counted("field/mul").word_products
    yield "word products of 4-GLV on a prime curve", "estimate", (742 * 3 + 225 * 2) * 4

    random, point = Random(run.seed), _K283.random_point(run.seed)
    scalars = [random.randrange(_K283.order) for _ in range(run.size(100, 1000, 10_000))]
    costs = [cost_of(multiply, k, point, method="aranha", w=5, s=1) for k in scalars]
    counters = {"additions": "point_additions", "Frobenius maps": "frobenius", "M": "M", "S": "S"}
    for row, counter in (counters | {"I": "I", "word products": "word_products"}).items():
        yield row, "counted", mean_of(getattr(cost, counter) for cost in costs)
