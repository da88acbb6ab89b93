"""The C formulas are held to the straight-line programs: the same outputs, at the same cost."""

import pytest

import koblitz_lab as kl

IN_THE_CORE = [
    name
    for name in kl.formulas()
    if name.split("/")[0] in ("affine", "lopez-dahab", "lambda", "xs") and "dimitrov" not in name
]


def operands(formula, curve, rng):
    """Random coordinates for each point, by name. Formulas are identities, so any will do."""
    values = {name: curve.field(rng.randrange(1, curve.field.order)) for name in formula.inputs}
    points = [[int(values[n]) for n in formula.inputs if n.endswith(index)] for index in "12"]
    return values, points


@pytest.mark.parametrize("name", IN_THE_CORE)
def test_the_core_computes_the_formula(name, nist_koblitz, backend, rng):
    curve, formula = nist_koblitz, kl.formula(name)
    values, points = operands(formula, curve, rng)
    expected = formula(**values, a=curve.field(curve.a))
    assert curve._engine().operate(name, *points)[: len(expected)] == list(expected)


@pytest.mark.parametrize("name", IN_THE_CORE)
@pytest.mark.parametrize("curve", [kl.curve("K-163"), kl.curve("K-283")], ids=str)
def test_the_core_pays_the_formulas_cost(name, curve, rng):
    formula = kl.formula(name).specialise(a=curve.a)
    _, points = operands(formula, curve, rng)
    curve._engine()
    with kl.counting() as cost:
        curve._engine().operate(name, *points)
    assert (cost.M, cost.S, cost.I) == (formula.cost.M, formula.cost.S, formula.cost.I)
