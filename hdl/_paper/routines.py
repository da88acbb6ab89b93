"""The control sequences of Algorithm 1.

The table's one entry is the affine point Pᵢ = (τ − μ)^i P. A row is summed in S and the rows in Q,
both in López–Dahab coordinates. Each addition tests Z and X of its result: Z is zero if the points
were equal or opposite, and X is too if they were equal.
"""

from collections import defaultdict

from koblitz_lab._formulas import Formula, formula
from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.machine import Machine, Word

VARIABLES = 6

# The chord rule, with its sums ordered so that the fewest wait for the slope.
CHORD = Formula(
    """
    D = X1 + X2
    L = (Y1 + Y2)/D
    X3 = L^2 + (L + (D + a))
    Y3 = L*(L^2 + (L + (X2 + a))) + (X3 + Y1)
    """,
    computes="add",
    coordinates="affine",
    field="binary",
)


def routines(machine: Machine, a: int) -> dict[str, Graph]:
    graphs: dict[str, Graph] = defaultdict(lambda: Graph(machine, a))
    P = Word(2), Word(0), Word(1)  # x, y, and the y of −Pᵢ
    signed_P = [Word(word.address, term=0) for word in P]
    S = [machine.variable(i) for i in range(3)]
    Q = [machine.variable(i) for i in range(3, 6)]
    double = formula("lopez-dahab/double")

    g = graphs["initialise"]
    x, y = g.point()
    g.store(P, [x, y, x + y])

    g = graphs["copy point"]
    g.store(S, [*g.read(*signed_P[:2]), g.one])

    g = graphs["mixed addition"]
    x, y, minus_y = g.read(*signed_P)
    g.assume_sum(x, y, minus_y)
    X, Y, Z = g.apply(formula("lopez-dahab/mixed-add-dimitrov"), *g.read(*S), x, y)
    g.store(S, [X, Y, Z])
    g.test(Z, X)

    g = graphs["double point"]
    g.store(S, g.apply(double, *g.read(*signed_P[:2]), g.one))

    g = graphs["Frobenius map"]
    g.store(S, [value.frobenius(term=0) for value in g.read(*S)])

    g = graphs["copy row"]
    g.store(Q, g.read(*S))

    g = graphs["add row"]
    X, Y, Z = g.apply(formula("lopez-dahab/add"), *g.read(*Q), *g.read(*S))
    g.store(Q, [X, Y, Z])
    g.test(Z, X)

    g = graphs["double row"]
    g.store(Q, g.apply(double, *g.read(*S)))

    # τPᵢ is never ±Pᵢ in the subgroup, so the chord rule has no exception here.
    g = graphs["next point"]
    x, y, minus_y = g.read(*P)
    x, y = g.apply(CHORD, x, minus_y if a else y, x.squared(), y.squared())
    g.store(P, [x, y, x + y])

    g = graphs["to affine"]
    g.show(*g.apply(formula("lopez-dahab/to-affine"), *g.read(*Q)))
    return dict(graphs)
