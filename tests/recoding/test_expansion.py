import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import koblitz_lab as kl
from koblitz_lab import Expansion, ZTau

E = kl.curve("K-283")
SMALL = kl.koblitz_curve(7, 0)
OUTSIDE = E.G + E.point(1, 0)

numbers = st.integers(-40, 40) | st.builds(
    ZTau, st.integers(-9, 9), st.integers(-9, 9), st.just(-1)
)
bases = st.lists(numbers.filter(lambda z: z not in (0, 1, -1)), min_size=1, max_size=3)
coordinates = st.sampled_from(["affine", "lopez-dahab", "lambda"])
points = st.sampled_from([*SMALL.points()])


def expansions(digits):
    def over(chosen):
        exponents = st.tuples(*[st.integers(0, 6)] * len(chosen))
        return st.builds(
            Expansion, st.just(chosen), st.lists(st.tuples(digits, exponents), min_size=1)
        )

    return bases.flatmap(over)


def plain_sum(terms, chosen):
    total = 0
    for digit, exponents in terms:
        for base, exponent in zip(chosen, exponents, strict=True):
            digit = digit * base**exponent
        total += digit
    return total


@given(expansions(numbers), points, coordinates)
def test_any_expansion_multiplies_by_its_value(expansion, point, system):
    assert expansion.value == plain_sum(expansion.terms, expansion.bases)
    assert expansion.apply(point, coordinates=system) == expansion.value * point
    assert expansion.apply(OUTSIDE, coordinates=system) == expansion.value * OUTSIDE


@given(expansions(st.tuples(numbers, numbers)), points, points, coordinates)
def test_any_joint_expansion_gives_both_products(expansion, p, q, system):
    k, l = expansion.value
    assert expansion.apply(p, q, coordinates=system) == k * p + l * q


def test_its_parts():
    expansion = Expansion.from_digits([-1, 0, 3, 0], base=2)
    assert (expansion.value, expansion.weight, expansion.length) == (11, 2, 3)
    assert expansion.digits == [-1, 0, 3]
    assert [(t.digit, t.exponents) for t in expansion.terms] == [(-1, (0,)), (3, (2,))]
    assert {expansion: 1}[pickle.loads(pickle.dumps(expansion))] == 1
    interleaved = Expansion([2], [((1, 0), [1]), ((0, 3), [1])])
    assert (interleaved.weight, interleaved.digits) == (2, [(0, 0), (1, 3)])
    assert Expansion.from_digits([]).apply(E.G).is_infinity
    assert Expansion.from_digits([3**900]).apply(E.G) == 3**900 * E.G


def test_a_reduced_expansion_refuses_points_where_it_does_not_hold():
    expansion = kl.recode(5**120, "tnaf", curve=E)
    with pytest.raises(ValueError, match="subgroup"):
        expansion.apply(OUTSIDE)
    with pytest.raises(ValueError, match="reduced for the curve K-283, not K-233"):
        expansion.apply(kl.curve("K-233").G)
    with pytest.raises(ValueError, match="mu=-1, but K-163 has mu=1"):
        expansion.apply(kl.curve("K-163").G)
    with pytest.raises(TypeError, match="one point, got 2"):
        expansion.apply(E.G, E.G)


@pytest.mark.parametrize(
    ("given_bases", "terms", "error", "cause"),
    [
        ([], [], ValueError, "at least one base"),
        ([1], [], ValueError, "must not be 0, 1 or -1"),
        (2, [], TypeError, "bases must be a sequence"),
        ([2], [(0.5, [0])], TypeError, "a digit must be an integer"),
        ([2], [(1, [-1])], ValueError, "exponent must be from 0"),
        ([2], [(1, [2**40])], ValueError, "exponent must be from 0"),
        ([2, 3], [(1, [1])], ValueError, "one for each base"),
        ([2], [(1, [0]), ((1, 1), [1])], ValueError, "all be pairs"),
        ([ZTau(0, 1, 1)], [(ZTau(0, 1, -1), [0])], ValueError, "mix"),
    ],
)
def test_bad_expansions(given_bases, terms, error, cause):
    with pytest.raises(error, match=cause):
        Expansion(given_bases, terms)


def ternary(k):
    digits = []
    while k:
        digits.append((k + 1) % 3 - 1)
        k = (k - digits[-1]) // 3
    return Expansion.from_digits(digits, base=3)


def reducing(k, curve):
    return kl.recode(k, "tnaf", curve=curve)


@pytest.mark.parametrize("k", [0, -5, 11**100])
def test_a_users_recoder_is_a_method(k):
    assert kl.recode(k, ternary).value == k
    assert kl.multiply(k, OUTSIDE, method=ternary) == k * OUTSIDE
    assert kl.multiply(k, E.G, method=reducing, coordinates="lambda") == k * E.G


def test_a_users_joint_recoder_and_its_options():
    def whole(pair, *, base):
        return Expansion.from_digits([pair], base=base)

    assert kl.multiply_add(5, E.G, -9, OUTSIDE, method=whole, base=2) == 5 * E.G - 9 * OUTSIDE


def test_a_wrong_expansion_is_an_error_and_never_a_product():
    with pytest.raises(ValueError, match="does not equal its scalar"):
        kl.multiply(6, E.G, method=lambda k: ternary(k + 1))
    with pytest.raises(ValueError, match="outside G's subgroup"):
        kl.multiply(E.order, OUTSIDE, method=reducing)
    with pytest.raises(TypeError, match="must return an Expansion, got list"):
        kl.multiply(6, E.G, method=lambda k: [0, 1, 1])
