"""The prover accepts users' right formulas, and refutes wrong ones with true counterexamples."""

import re

import pytest
from formulas.plain_curves import Curve, Field, inputs_for, is_plain, stands_for

from koblitz_lab._formulas import Formula, formula, formulas
from koblitz_lab._formulas.prove.prover import holds_in
from koblitz_lab._formulas.prove.scene import generic_fields


def rewritten(f, text):
    return Formula(text, f.computes, f.coordinates, field=f.field, a=f.a)


def with_one_sign_changed(f):
    """Each + or - in turn, and then the sign of the second output."""
    text = re.sub("#.*", "", f.text)
    for sign in re.finditer(r"(?<=\S )[+-] ", text):
        other = "- " if sign[0] == "+ " else "+ "
        yield text[: sign.start()] + other + text[sign.end() :]
    yield f"{f.text}\n{f.outputs[1]} = -{f.outputs[1]}"


def with_one_operand_changed(f):
    """Each use of a coordinate of the first point in turn, replaced by another coordinate."""
    first, second = f.inputs[:2]
    for name in re.finditer(r"\b[XYZLST]1\b", f.text):
        other = second if name[0] == first else first
        yield f.text[: name.start()] + other + f.text[name.end() :]


def assert_refuted(f):
    """Both halves of the prover reject `f`, and the plain reference confirms the example."""
    proof = f.prove()
    assert not proof
    assert not all(holds_in(field, f._program, f._claim) for field in generic_fields(f._claim))

    example = proof.counterexample
    field = Field(example.field, example.modulus)
    curve = Curve(field, example.a, example.b)
    points = [tuple(map(field, P)) for P in example.points]
    inputs = [field(example.inputs[name]) for name in f.inputs]
    zs = [field(example.inputs.get(name, 1)) for name in ("Z1", "Z2")]
    right = curve.compute(f.computes, *points)
    assert all(P in curve for P in points)
    assert inputs == inputs_for(f, curve, points, zs)
    assert right == tuple(map(field, example.expected_point))
    assert stands_for(f, curve, tuple(map(field, example.expected.values())), right)
    if example.outputs is None:
        with pytest.raises(ZeroDivisionError):
            f(*inputs, a=curve.a, b=curve.b)
    else:
        outputs = f(*inputs, a=curve.a, b=curve.b)
        assert outputs == tuple(map(field, example.outputs.values()))
        assert not stands_for(f, curve, outputs, right)
    return example


@pytest.mark.parametrize("name", [*filter(is_plain, formulas())])
def test_any_one_change_is_refuted(name):
    f = formula(name)
    texts = list(with_one_sign_changed(f) if f.field == "prime" else with_one_operand_changed(f))
    assert texts
    for text in texts:
        assert_refuted(rewritten(f, text))


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("jacobian/add", "X3 = 0; Y3 = 0; Z3 = 0"),
        ("jacobian/add", "Z3 = 0"),
        ("jacobian/double", "O = Y1^2 - X1^3 - a*X1*Z1^4 - b*Z1^6; X3 = O; Y3 = O; Z3 = O"),
        ("lopez-dahab/add", "X3 = a*X3; Y3 = a*Y3; Z3 = a*Z3"),
        ("prime-affine/double", "O = Y1^2 - X1^3 - a*X1 - b; X3 = X3*O/O"),
    ],
)
def test_a_degenerate_formula_is_refuted(name, ending):
    f = formula(name)
    example = assert_refuted(rewritten(f, f"{f.text}\n{ending}"))
    assert example.outputs is None or example.outputs["Z3"] == 0


@pytest.mark.parametrize(("name", "extra"), [("xs/add", "T3"), ("direct/double", "U3")])
def test_the_redundant_coordinate_is_proved_too(name, extra):
    f = formula(name)
    example = assert_refuted(rewritten(f, f"{f.text}\n{extra} = {extra}*Z3"))
    assert [k for k in f.outputs if example.outputs[k] != example.expected[k]] == [extra]


def test_the_mixed_addition_as_printed_holds_for_a_0_only():
    f = formula("lopez-dahab/mixed-add")
    printed = rewritten(f, f.text.replace(" + a*Z3", ""))
    assert printed.specialise(a=0).prove()
    assert assert_refuted(printed).a == 1


def test_a_doubling_for_one_a_is_refuted_for_all():
    assert_refuted(Formula(formula("jacobian/double-a-3").text, computes="double"))


def test_an_error_that_a_small_field_hides_is_found():
    f = formula("prime-affine/add")
    assert assert_refuted(rewritten(f, f"{f.text}; X3 = X3 + 103")).modulus > 103


def test_an_error_that_every_sample_hides_is_found_in_another_field():
    f = formula("prime-affine/add")
    example = assert_refuted(rewritten(f, f"{f.text}; X3 = X3 + 103*109*(2^31 - 1)"))
    assert example.modulus > 2**63


def test_a_wrong_formula_of_huge_degree_is_refuted():
    proof = Formula("X3 = (X1 + Y1)^1000000; Y3 = Y1; Z3 = Z1", computes="double").prove()
    assert proof.counterexample.outputs != proof.counterexample.expected


@pytest.mark.parametrize(
    ("computes", "coordinates", "text"),
    [
        ("negate", "jacobian", "X3 = X1; Y3 = Y1; Z3 = -Z1"),
        ("negate", "xs", "X3 = X1; S3 = S1 + T1; Z3 = Z1; T3 = T1"),
        ("from-affine", "lambda", "X3 = X1^2; L3 = X1^2 + Y1; Z3 = X1"),
        # Right only on the curve, so the proof has to use its equation.
        ("double", "affine", "x3 = x1^2 + b/x1^2; y3 = x1^2 + (x1 + y1/x1)*x3 + x3"),
        (
            "double",
            "jacobian",
            """M = (3*X1^2 + a*Z1^4)/2; S = X1*Y1^2
            X3 = M^2 - 2*S; Y3 = M*(S - X3) - Y1^4; Z3 = Y1*Z1""",
        ),
        (
            "triple",
            "affine",
            """l = (3*x1^2 + a)/(2*y1); x = l^2 - 2*x1; m = 2*y1/(x1 - x) - l
            x3 = m^2 - x - x1; y3 = m*(x1 - x3) - y1""",
        ),
        (
            "add",
            "projective",
            """u = Y2*Z1 - Y1*Z2; v = X2*Z1 - X1*Z2; R = v^2*X1*Z2; A = u^2*Z1*Z2 - v^3 - 2*R
            X3 = v*A; Y3 = u*(R - A) - v^3*Y1*Z2; Z3 = v^3*Z1*Z2""",
        ),
    ],
)
def test_a_users_formula_is_proved(computes, coordinates, text):
    assert Formula(text, computes=computes, coordinates=coordinates).prove()


@pytest.mark.parametrize(
    ("coordinates", "curve"),
    [("jacobian", r"y² = x³ \+ \d+x \+ \d+ over GF\(103\)"), ("lopez-dahab", r"GF\(2\^7\)")],
)
def test_a_refutation_shows_its_evidence(coordinates, curve):
    shown = repr(Formula("X3 = X1; Y3 = Y1; Z3 = Z1*Z2", coordinates=coordinates).prove())
    assert shown.startswith(f"refuted: add in {coordinates} coordinates")
    assert re.search(rf"{curve}.*P = \(.*Q = \(.*got: +X3 = .*expected: X3 = ", shown, re.DOTALL)


def test_a_refutation_does_not_pass_for_a_formula_without_exceptions():
    proof = Formula("X3 = X1; Y3 = Y1; Z3 = Z1", "double").prove()
    with pytest.raises(ValueError, match=r"refuted formula has no list.*counterexample"):
        _ = proof.exceptions
    assert proof.complete_if is None
