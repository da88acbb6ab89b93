import pickle
import subprocess
import sys
from itertools import product

import pytest
from prime_reference import NAMED, PrimeReference, random_curve, small_curves
from reference import plain
from sympy import isprime, primerange
from vectors import cases

import koblitz_lab as kl

NIST = [name for name in NAMED if name.startswith("P-")]
P256 = kl.curve("P-256")

# RFC 5639: a prime of no special form, and an a that is neither 0 nor -3.
BRAINPOOL_160 = {
    "p": 0xE95E4A5F737059DC60DFC7AD95B3D8139515620F,
    "a": 0x340E7BE2A280EB74E2BE61BADA745D97E8F7C300,
    "b": 0x1E589A8595423412134FAA2DBDEC95C8D8675E58,
}
BRAINPOOL_ORDER = 0xE95E4A5F737059DC60DF5991D45029409E60FC09


@pytest.mark.parametrize("name", NAMED)
def test_products_agree_with_openssl(name, backend, openssl, rng):
    curve = kl.curve(name)
    peer, n, point = openssl(curve), curve.order, curve.random_point(1)
    assert peer.multiply(g=1) == curve.G
    assert isprime(n)
    for k in (0, 1, 2, n - 2, n - 1, n, n + 1, 2 ** n.bit_length() - 1, rng.getrandbits(900)):
        l = rng.randrange(n)
        assert k * curve.G == peer.multiply(g=k)
        assert k * point == peer.multiply(k=k, point=point) == -(-k * point)
        assert kl.multiply_add(k, curve.G, l, point) == peer.multiply(g=k, k=l, point=point)


@pytest.mark.parametrize("name", NIST)
def test_nist_key_pairs(name, backend):
    curve = kl.curve(name)
    unknown = 1 * curve.G  # without the table
    for case in cases("KeyPair.rsp", name, first="d"):
        d, x, y = (int(case[field], 16) for field in ("d", "Qx", "Qy"))
        assert plain(d * curve.G) == plain(d * unknown) == (x, y)


@pytest.mark.parametrize("name", NIST)
def test_nist_public_key_validation(name):
    for case in cases("PKV.rsp", name, first="Qx"):
        x, y = int(case["Qx"], 16), int(case["Qy"], 16)
        if case["Result"].startswith("P"):
            assert kl.curve(name).point(x, y).in_subgroup()
        else:
            with pytest.raises(ValueError, match=r"out of range|not on the curve"):
                kl.curve(name).point(x, y)


@pytest.mark.parametrize("curve", small_curves(), ids=str)
def test_every_point_of_a_small_curve(curve, backend):
    reference, points = PrimeReference(curve), curve.points()
    places = [xy for xy in product(range(curve.p), repeat=2) if reference.contains(*xy)]
    assert list(map(plain, points)) == [None, *places]
    for P, Q in product(points, repeat=2):
        assert plain(P + Q) == reference.add(plain(P), plain(Q))
    for P in [*points, curve.G]:
        assert curve.from_bytes(P.to_bytes(compressed=True)) == P
        multiples = reference.multiples(plain(P), len(points))
        for k in range(-3, 2 * len(points)):
            assert plain(k * P) == multiples[k % len(points)]


def test_subgroups_of_all_curves_over_some_small_fields():
    for p in (5, 7, 13):
        for a, b in product(range(p), repeat=2):
            if (4 * a**3 + 27 * b * b) % p:
                assert_subgroup(kl.prime_curve(p, a, b))


@pytest.mark.parametrize("curve", small_curves()[-3:], ids=str)
def test_any_point_may_be_the_generator(curve):
    for point in curve.points()[1::3]:
        assert_subgroup(kl.prime_curve(curve.p, curve.a, curve.b, generator=point))


def assert_subgroup(curve):
    points, members = curve.points(), {k * curve.G for k in range(curve.order)}
    assert (curve.order * -curve.G).is_infinity
    assert len(members) == curve.order == len(points) // curve.cofactor
    assert {point for point in points if point.in_subgroup()} == members
    assert curve.random_point(3) in members - {curve.infinity}


def test_counting_agrees_with_legendre_symbols(rng):
    for p in [*primerange(223, 300), 1009, 4099]:
        symbols = [0] + [1 if pow(n, (p - 1) // 2, p) == 1 else -1 for n in range(1, p)]
        for a, b in [(0, 1), (1, 0), (-1, 0), (rng.randrange(p), rng.randrange(p))]:
            count = p + 1 + sum(symbols[(x**3 + a * x + b) % p] for x in range(p))
            assert kl.prime_curve(p, a, b).cardinality == count


def test_counting_just_below_the_limit():
    p = 2**32 - 5  # 3 modulo 4, so that y² = x³ + x is supersingular
    assert kl.prime_curve(p, 1, 0).cardinality == p + 1


@pytest.mark.parametrize("bits", [33, 64, 65, 127, 128, 255, 256, 257, 384, 385, 512, 521])
def test_curves_of_unknown_order_take_any_scalar(bits, backend, rng):
    curve = random_curve(bits, rng, a=rng.choice([None, None, 0, -3]))
    reference, P, Q = PrimeReference(curve), curve.random_point(1), curve.random_point(2)
    size = 8 * curve._scalar_bytes
    ks = [0, -1, 2**size - 1, 2**size, -rng.getrandbits(2 * size + 9)]
    expected = [reference.multiply(k, plain(P)) for k in ks]
    assert [plain(k * P) for k in ks] == expected
    assert [plain(R) for R in kl.multiply_many(ks, P)] == expected
    assert kl.multiply_sum(ks, [P] * len(ks)) == sum(ks) * P
    assert kl.multiply_add(ks[-1], P, ks[-2], Q) == ks[-1] * P + ks[-2] * Q
    assert plain(kl.multiply(ks[-1], P, method="wnaf")) == expected[-1]
    for name in ("G", "order", "cofactor"):
        with pytest.raises(ValueError, match="not counted"):
            getattr(curve, name)


def test_an_order_gives_a_generator_and_a_cofactor():
    curve = kl.prime_curve(**BRAINPOOL_160, order=BRAINPOOL_ORDER)
    assert curve.cofactor == 1
    assert plain(-5 * curve.G) == PrimeReference(curve).multiply(-5, plain(curve.G))
    without = kl.prime_curve(**BRAINPOOL_160, generator=plain(curve.G))
    assert plain(2**400 * without.G) == plain(2**400 * curve.G)


def test_a_standard_curve_is_recognised():
    assert kl.prime_curve(P256.p, -3, P256.b) is P256
    assert kl.prime_curve(P256.p, -3, P256.b, generator=P256.G, order=P256.order) is P256
    assert kl.curve("prime256v1") is kl.curve("secp256r1") is kl.curve("p256") is P256
    other = kl.prime_curve(P256.p, -3, P256.b, generator=2 * P256.G)
    assert (plain(3 * other.G), other.order) == (plain(6 * P256.G), P256.order)


@pytest.mark.parametrize("name", NAMED)
def test_compressed_points(name, openssl):
    curve = kl.curve(name)
    for point in map(curve.random_point, range(4)):
        assert curve.from_bytes(point.to_bytes(compressed=True)) == point
        assert openssl(curve).multiply(k=1, point=point) == point
        assert point.to_bytes(compressed=True)[0] == 2 + int(point.y) % 2


@pytest.mark.parametrize("curve", [P256, kl.prime_curve(97, 2, 3, generator=(3, 6))], ids=str)
def test_curves_and_points_pickle(curve):
    assert pickle.loads(pickle.dumps(curve)) is curve
    assert pickle.loads(pickle.dumps(3 * curve.G)) == 3 * curve.G


def test_curves_show_their_equations():
    assert repr(kl.prime_curve(97, -1, 3)) == "<y^2 = x^3 - x + 3 over GF(97)>"
    assert "y^2 = x^3 - 3x + b " in P256._repr_latex_()
    assert "y^2 = x^3 + 7 " in kl.curve("secp256k1")._repr_latex_()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"p": 91}, ValueError, "composite"),
        ({"p": 3215031751}, ValueError, "composite"),
        ({"p": 3}, ValueError, "above 3"),
        ({"p": -97}, ValueError, "above 3"),
        ({"p": 2**1279 - 1}, ValueError, "768 bits"),
        ({"p": 97.0}, TypeError, "p must be an integer"),
        ({"a": -3, "b": 2}, ValueError, r"^y\^2 = x\^3 - 3x \+ 2 is singular over GF\(97\)"),
        ({"a": 97, "b": 0}, ValueError, "singular"),
        ({"generator": (3, 7)}, ValueError, "generator.*not on the curve"),
        ({"generator": 3}, TypeError, "pair"),
        ({"generator": (3, 6), "order": 10}, ValueError, "order is 5, not 10"),
        ({"generator": (3, 6), "order": 4}, ValueError, "order is wrong"),
        ({"order": 7}, ValueError, "100 points"),
        ({"order": 5, "cofactor": 21}, ValueError, "100 points"),
        ({"order": 100}, ValueError, "no point of order 100"),
        ({**BRAINPOOL_160, "order": BRAINPOOL_ORDER + 2}, ValueError, "order or cofactor is wrong"),
        ({**BRAINPOOL_160, "order": 2**200}, ValueError, "rules out"),
        ({**BRAINPOOL_160, "order": 5}, ValueError, "needs generator"),
        ({**BRAINPOOL_160, "cofactor": 1}, ValueError, "needs order"),
    ],
)
def test_bad_curves_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        kl.prime_curve(**{"p": 97, "a": 2, "b": 3} | arguments)


def test_a_named_curve_loads_nothing_heavy():
    code = (
        "import sys, koblitz_lab as kl; E = kl.curve('P-224'); 5 * E.random_point(1), 5 * E.G\n"
        "assert not {'sympy', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
