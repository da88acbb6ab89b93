"""Every built-in formula: its proof, its cost, and its values on small curves."""

import pickle
import subprocess
import sys
from itertools import product
from random import Random

import pytest
from formulas.plain_curves import Curve, Field, inputs_for, is_plain, letters, stands_for, z_of

from koblitz_lab._formulas import Cost, formula, formulas

COSTS = {
    "affine/add": "2M + S + I",
    "affine/double": "2M + S + I",
    "affine/frobenius": "2S",
    "direct/double": "4M + 4S",
    "direct/from-affine": "0M",
    "direct/mixed-add": "10M + 5S",
    "direct/to-affine": "3M + S + I",
    "extended/add": "11M",
    "extended/add-a-1": "9M",
    "extended/double": "5M + 4S",
    "extended/mixed-add-a-1": "8M",
    "extended/triple": "12M + 3S",
    "extended/triple-without-t": "10M + 3S",
    "montgomery-xz/ladder": "6M + 4S",
    "yz/ladder": "7M + 4S",
    "jacobian/add": "12M + 4S",
    "jacobian/co-z-add": "5M + 2S",
    "jacobian/co-z-conjugate-add": "6M + 3S",
    "jacobian/double": "4M + 6S",
    "jacobian/double-a-3": "4M + 4S",
    "jacobian/double-a0": "3M + 4S",
    "jacobian/mixed-add": "8M + 3S",
    "jacobian/to-affine": "3M + S + I",
    "jacobian/triple": "9M + 7S",
    "jacobian/triple-a-3": "9M + 5S",
    "jacobian/triple-a0": "6M + 4S",
    "lambda/add": "11M + 2S",
    "lambda/double": "4M + 4S",
    "lambda/frobenius": "3S",
    "lambda/mixed-add": "8M + 2S",
    "lambda/triple": "8M + 5S",
    "lopez-dahab/add": "13M + 4S",
    "lopez-dahab/double": "3M + 5S",
    "lopez-dahab/double-any-b": "3M + 5S",
    "lopez-dahab/frobenius": "3S",
    "lopez-dahab/mixed-add": "8M + 5S",
    "lopez-dahab/mixed-add-dimitrov": "8M + 5S",
    "lopez-dahab/to-affine": "2M + S + I",
    "lopez-dahab/triple": "9M + 7S",
    "prime-affine/add": "2M + S + I",
    "prime-affine/double": "2M + 2S + I",
    "xs/add": "8M + 2S",
    "xs/add-any-b": "8M + 2S",
    "xs/frobenius": "4S",
    "xs/mixed-add": "7M + 2S",
    "xs/mixed-add-any-b": "7M + 2S",
}


def small_curves(f):
    if f.field == "binary":
        return [Curve(Field("binary", 0b100101), a, 1) for a in (0, 1)]
    return [Curve(Field("prime", 23), a, 1) for a in (1, 0, -3) if f.a in (None, a)]


def is_exceptional(f, curve, points):
    """The inputs that the manual says a formula may fail on."""
    result = curve.compute(f.computes, *points)
    if result is None or (f.coordinates == "lambda" and result[0].value == 0):
        return True
    if len(points) == 1:
        return False
    P, Q = points
    bad_partner = plus_point_of_order_2(curve, P) if f.coordinates == "xs" else P
    return bad_partner == Q


def in_xs(curve, P, z):
    zero = curve.field(0)
    return (z, z * z, zero, zero) if P is None else curve.write(P, "XSZT", "xs", z)


def plus_point_of_order_2(curve, P):
    return curve.add(P, (curve.field(0), curve.field(1)))


@pytest.mark.parametrize("name", formulas())
def test_is_proved(name):
    proof = formula(name).prove()
    assert proof
    assert proof.counterexample is None


@pytest.mark.parametrize("name", [*filter(is_plain, formulas())])
def test_agrees_with_the_group_law_on_all_points(name):
    f, random = formula(name), Random(1)
    for curve in small_curves(f):
        finite = [P for P in curve.points() if f.coordinates != "lambda" or P[0].value]
        assert len(finite) > 15
        for points in product(finite, repeat=2 if letters(f.inputs, 2) else 1):
            zs = [curve.field(random.randrange(1, curve.field.size)) for _ in points]
            try:
                outputs = f(*inputs_for(f, curve, points, zs), a=curve.a, b=curve.b)
            except ZeroDivisionError:
                outputs = None
            if is_exceptional(f, curve, points):
                assert outputs is None or z_of(f, curve, outputs).value == 0
            else:
                assert stands_for(f, curve, outputs, curve.compute(f.computes, *points))


@pytest.mark.parametrize("name", ["xs/add", "xs/mixed-add"])
def test_xs_addition_fails_only_on_points_that_differ_by_order_2(name):
    f, random = formula(name), Random(1)
    for curve in small_curves(f):
        zero, one = curve.field(0), curve.field(1)
        everything = [None, *curve.points()]
        for P, Q in product(everything, everything if "Z2" in f.inputs else everything[1:]):
            z1, z2 = (curve.field(random.randrange(1, 32)) for _ in range(2))
            second = in_xs(curve, Q, z2) if "Z2" in f.inputs else in_xs(curve, Q, one)[:2]
            X, _, Z, _ = outputs = f(*in_xs(curve, P, z1), *second, a=curve.a)
            R = curve.add(P, Q)
            assert outputs == in_xs(curve, R, X if R is None else Z)
            assert (outputs == (zero,) * 4) == (plus_point_of_order_2(curve, P) == Q)


@pytest.mark.parametrize(("name", "cost"), COSTS.items())
def test_cost(name, cost):
    assert str(formula(name).cost) == cost


def test_additions_are_those_of_the_papers():
    assert formula("lopez-dahab/mixed-add").specialise(a=0).cost == Cost(M=8, S=5, additions=8)
    assert formula("lopez-dahab/add").cost == Cost(M=13, S=4, additions=9)
    assert formula("affine/add").cost == Cost(M=2, S=1, I=1, additions=8)


@pytest.mark.parametrize(
    ("name", "a", "cost"),
    [
        ("xs/add", 0, Cost(M=7, S=2, additions=5)),
        ("xs/add", 1, Cost(M=8, S=2, additions=7)),
        ("xs/mixed-add", 0, Cost(M=6, S=2, additions=5)),
        ("jacobian/double", 0, Cost(M=3, S=4, additions=3, small_products=5)),
    ],
)
def test_a_known_coefficient_removes_dead_work(name, a, cost):
    special = formula(name).specialise(a=a)
    assert special.cost == cost
    assert not any("a" in operation.operands for operation in special.operations)
    assert special.prove()
    assert formula(name).a is None


@pytest.mark.parametrize("name", formulas())
def test_operations_are_single_assignment_without_dead_code(name):
    f = formula(name)
    known, unread = {*f.inputs, *f.parameters}, set()
    for operation in f.operations:
        read = {operand for operand in operation.operands if isinstance(operand, str)}
        assert read <= known
        assert operation.result not in known
        known.add(operation.result)
        unread = unread - read | {operation.result}
    assert unread <= set(f.outputs) <= known


@pytest.mark.parametrize("name", formulas())
def test_has_a_source_and_survives_pickling(name):
    f = formula(name)
    restored = pickle.loads(pickle.dumps(f))
    assert f.source
    assert (restored, hash(restored), restored.name) == (f, hash(f), name)


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(ValueError, match="did you mean 'lopez-dahab/mixed-add'"):
        formula("lopez-dahab/mixedadd")
    with pytest.raises(TypeError, match="by name, got int"):
        formula(3)


def test_only_a_proof_loads_flint():
    script = """
import sys
from koblitz_lab._formulas import formula
f = formula("xs/add")
f.cost, f.latex()
print(not {"flint", "numpy", "sympy"}.isdisjoint(sys.modules))
f.prove()
print("flint" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["False", "True"]
