"""The unrolled formulas for 2^n P and 2^n2 (2^n1 P + Q)."""

import pickle
from itertools import product

import pytest
from formulas.plain_curves import Curve, Field

from koblitz_lab._formulas import Formula, direct, direct_formula, formula

CURVE = Curve(Field("prime", 23), 1, 1)  # 28 points, with orders 2 and 4 among them


def counts(f):
    return f.cost.M, f.cost.S, f.cost.I


def run(f, *coordinates):
    try:
        return f(*coordinates, a=CURVE.a)
    except ZeroDivisionError:
        return None


@pytest.mark.parametrize("n", [1, 2, 3, 12, 160])
def test_doublings_cost_what_sakai_and_sakurai_say(n):
    assert counts(direct_formula(n)) == (4 * n + 1, 4 * n + 1, 1)


@pytest.mark.parametrize(("n1", "n2"), list(product([1, 2, 12], [0, 1, 2, 12])))
def test_an_addition_among_them_costs_what_theorem_3_1_says(n1, n2):
    n = n1 + n2
    assert counts(direct_formula(n1, n2)) == (4 * n + 10, 4 * n + (6 if n2 else 5), 1)


@pytest.mark.parametrize("n", [1, 2, 5])
def test_doublings_are_right_or_divide_by_zero_at_infinity(n):
    f = direct_formula(n)
    for P in CURVE.points():
        assert run(f, *P) == CURVE.double(P, n)


@pytest.mark.parametrize(("n1", "n2"), [(1, 0), (2, 1), (1, 3)])
def test_sums_are_right_or_divide_by_zero_on_exceptional_points(n1, n2):
    f = direct_formula(n1, n2)
    for P, Q in product(CURVE.points(), repeat=2):
        R = CURVE.double(P, n1)
        expected = None if R in (None, Q) else CURVE.double(CURVE.add(R, Q), n2)
        assert run(f, *P, *Q) == expected


@pytest.mark.parametrize("ns", [(1,), (30,), (2, 0), (12, 12)])
def test_is_proved_by_its_steps(ns):
    assert direct_formula(*ns).prove()


def test_the_shortest_is_proved_as_a_whole_too():
    assert Formula(direct_formula(1).text, computes="double", coordinates="affine").prove()


def test_a_wrong_step_spoils_the_proof(monkeypatch):
    step = formula("direct/double")
    wrong = Formula(step.text.replace("16*F", "-16*F"), "double", "direct")
    monkeypatch.setattr(
        direct, "formula", lambda name: wrong if name == step.name else formula(name)
    )
    assert direct_formula(3).prove().counterexample.points
    assert not direct_formula(1).prove()  # though one doubling never reads the wrong U


def test_specialises_and_pickles():
    f = direct_formula(2, 1).specialise(a=0)
    restored = pickle.loads(pickle.dumps(f))
    assert restored == f != direct_formula(2, 1)
    assert restored.cost.M < 22
    assert restored.prove()


def test_bad_lengths():
    with pytest.raises(ValueError, match="n1 must be from 1 to 4096, got 0"):
        direct_formula(0)
    with pytest.raises(ValueError, match="n2 must be from 0 to 4096, got -1"):
        direct_formula(1, -1)
    with pytest.raises(TypeError, match="n1 must be an integer"):
        direct_formula(2.0)
