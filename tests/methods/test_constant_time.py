"""The constant-time method gives the right points. tests/memcheck checks that it is constant."""

from math import sqrt

import pytest

import koblitz_lab as kl
from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._algebra.tau_digits import conjugate_digits
from koblitz_lab._curves.constant_time import multipliers
from koblitz_lab._curves.kernels.tau_windows import aligned_digits, most_windows
from koblitz_lab._native.backends import COUNTING, EMULATED, using_backend


def protected(k, point):
    return kl.multiply(k, point, method="constant-time")


def edge_scalars(curve, rng):
    n, top = curve.order, 2 ** (curve.field.order - 1).bit_length()
    ks = [0, 1, 2, 16, 17, 32, n - 1, n, n + 1, n + 2, n - 2, n + 30, 2 * n, n // 2, top - 1]
    return [*ks, 2 * top - 1, 2 * top, -1, -rng.randrange(n), rng.getrandbits(700)]


def outsider(curve):
    points = (point for x in range(1, 99) for point in curve.lift_x(x))
    return next(point for point in points if not point.in_subgroup())


@pytest.mark.parametrize("name", kl.curves())
def test_every_named_curve_agrees_with_openssl(name, openssl, rng):
    curve = kl.curve(name)
    oracle, n = openssl(curve), curve.order
    for point in (curve.G, curve.random_point(1)):
        for k in [0, 1, n - 1, *(rng.randrange(n) for _ in range(3))]:
            assert protected(k, point) == oracle.multiply(k=k, point=point)


@pytest.mark.parametrize(
    "name",
    [
        *["K-163", "K-233", "K-283", "K-409", "K-571", "B-163", "sect113r1", "c2tnb191v3"],
        *["P-224", "P-256", "secp256k1", "P-521", "brainpoolP160r1", "secp112r2"],
        *["P-384", "Curve25519", "Ed25519", "BLS12-381"],
    ],
)
def test_all_back_ends_agree_on_edge_scalars_and_outside_the_subgroup(name, backend, rng):
    curve = kl.curve(name)
    is_slow = backend in ("portable", EMULATED, COUNTING)
    with using_backend(None):
        points = [curve.G, curve.random_point(2), curve.infinity]
        if curve.cofactor > 1:
            points += [outsider(curve), curve.order * outsider(curve), *curve.lift_x(0)]
        cases = [(k, point) for k in edge_scalars(curve, rng) for point in points]
        cases = rng.sample(cases, 12 if curve.order >> 400 else 40) if is_slow else cases
        expected = [kl.multiply(k, point, method="binary") for k, point in cases]
    assert [protected(k, point) for k, point in cases] == expected


SMALL = [
    (kl.koblitz_curve, 5, 0),
    (kl.koblitz_curve, 5, 1),
    (kl.binary_curve, 5, 2, 3),
    (kl.binary_curve, 5, 0, 6),
    (kl.prime_curve, 5, 1, 0),
    (kl.prime_curve, 31, 0, 1),
    (kl.prime_curve, 43, 0, 7),
    (kl.prime_curve, 61, -3, 5),
    (kl.prime_curve, 67, 2, 0),
]


@pytest.mark.parametrize("recipe", SMALL, ids=lambda recipe: "-".join(map(str, recipe[1:])))
def test_every_product_on_a_small_curve(recipe):
    curve = recipe[0](*recipe[1:])
    for point in [curve.G, *curve.points()]:
        multiple = curve.infinity
        for k in range(2 * curve.field.order + 3):
            assert protected(k, point) == multiple
            multiple += point


@pytest.mark.parametrize(("m", "a"), [(9, 0), (11, 1), (13, 0), (63, 1), (127, 0), (191, 0)])
def test_other_degrees_with_or_without_a_generator(m, a, backend, rng):
    curve = kl.koblitz_curve(m, a)
    for point in [point for x in range(12) for point in curve.lift_x(x)[:1]]:
        for P in (point, 4 * point):
            k = rng.getrandbits(m + 1)
            assert protected(k, P) == k * P


@pytest.mark.parametrize(
    "name", ["K-163", "K-283", "B-233", "P-256", "secp256k1", "Curve25519", "BLS12-381"]
)
def test_many_random_scalars(name, rng):
    curve = kl.curve(name)
    for point in (curve.G, curve.random_point(3)):
        ks = [rng.randrange(2 * curve.field.order) for _ in range(1000)]
        expected = [kl.multiply(k, point, method="wnaf") for k in ks]
        assert [protected(k, point) for k in ks] == list(kl.multiply_many(ks, point)) == expected


@pytest.mark.parametrize(
    ("p", "a", "b"),
    [
        pytest.param(140053, 0, 5, marks=pytest.mark.long),
        (2053, 0, 2),
        (2017, 0, 3),
        (2011, -3, 3),
        (2029, 1, 7),
    ],
)
def test_every_scalar_where_only_the_last_additions_are_complete(p, a, b):
    counted = kl.prime_curve(p, a, b)
    G, n, h = counted.G, counted.order, counted.cofactor
    curve = kl.prime_curve(p, a, b, generator=(int(G.x), int(G.y)), order=n, cofactor=h)
    point, ks = curve.random_point(1), range(n + 9000)
    assert multipliers(curve).inside.period == n
    assert [protected(k, point) for k in ks] == [k * point for k in ks]


@pytest.mark.parametrize("name", ["P-192", "P-256", "P-384", "P-521", "secp256k1", "BLS12-381"])
def test_scalars_at_which_an_addition_meets_its_own_point(name):
    curve = kl.curve(name)
    point, n = curve.random_point(8), curve.order
    for k in [centre + d for centre in (0, n, 2 * n) for d in range(-64, 65)]:
        assert protected(k, point) == k * point


@pytest.mark.parametrize("name", ["Curve25519", "Ed25519"])
def test_the_ladder_of_curve25519_takes_points_of_every_order(name, backend):
    curve = kl.curve(name).weierstrass
    lifts = (point for x in range(99) for point in curve.lift_x(x))
    mixed = next(point for point in lifts if not (4 * curve.order * point).is_infinity)
    small = curve.order * mixed
    for point in [mixed, *(i * small for i in range(8))]:
        ks = [*range(9), curve.order - 1, curve.order, 8 * curve.order - 1]
        expected = [kl.multiply(k, point, method="binary") for k in ks]
        assert [protected(k, point) for k in ks] == [k * point for k in ks] == expected
        assert kl.multiply_many(ks, point) == expected
        assert [kl.multiply_add(1, curve.G, k, point) - curve.G for k in ks] == expected


def test_the_ladder_serves_the_twist_of_curve25519_and_no_other_curve(rng):
    model = kl.curve("Curve25519").weierstrass
    for a, b, is_ladder in (4 * model.a, 8 * model.b, True), (model.a, model.b + 1, False):
        curve = kl.prime_curve(model.p, a % model.p, b % model.p)
        point = next(point for x in range(99) for point in curve.lift_x(x))
        for k in (rng.getrandbits(256), rng.getrandbits(900)):
            assert protected(k, point) == k * point == kl.multiply(k, point, method="binary")
        with kl.counting() as cost:
            protected(5, point)
        assert (cost.point_additions == cost.doublings) == is_ladder


def test_a_large_cofactor_costs_no_doublings():
    curve = kl.curve("BLS12-381")
    for point, most in (curve.random_point(9), 130), (outsider(curve), 256):
        with kl.counting() as cost:
            protected(curve.order - 1, point)
        assert cost.doublings <= most


@pytest.mark.parametrize("mu", [-1, 1])
@pytest.mark.parametrize("width", [3, 4, 5])
def test_the_windows_hold_every_element_within_their_radius(width, mu):
    digits, modulus = aligned_digits(width, mu)[0], tau(mu) ** width
    assert all(not (digit - u) % modulus for u, digit in enumerate(digits))
    root = next(t for t in range(2**width) if not (tau(mu) - t) % modulus)
    for z in [ZTau(a, b, mu) for a in range(-60, 61, 7) for b in range(-60, 61, 11)]:
        for _ in range(most_windows(digits, sqrt(z.norm()) + 1e-9)):
            z = (z - digits[(z.a + z.b * root) % 2**width]) // modulus
        assert not z


@pytest.mark.parametrize("mu", [-1, 1])
@pytest.mark.parametrize("width", [3, 4, 5])
def test_every_expansion_in_powers_of_the_conjugate_ends(width, mu):
    """A step shortens any element above 3 in absolute value, so a cycle would be among these."""
    t, digits = tau(mu), conjugate_digits(width, mu)
    assert sqrt(digits[-1].norm()) / (sqrt(2**width) - 1) < 3
    signed = [*digits, *(-digit for digit in digits)]
    for z in [ZTau(a, b, mu) for a in range(-5, 6) for b in range(-4, 5)]:
        for _ in range(12):
            if z.a % 2:
                (digit,) = [digit for digit in signed if not (z - digit) % t**width]
                z -= digit
            z //= t
        assert not z


@pytest.mark.parametrize("name", ["K-163", "K-233", "P-256", "Curve25519", "BLS12-381"])
def test_every_scalar_has_the_same_counts_and_trace(name, rng):
    curve = kl.curve(name)
    for point in (curve.G, curve.random_point(4)):
        seen = set()
        for k in (0, 1, 2**100, curve.order - 1, rng.randrange(curve.order)):
            with kl.counting(trace=True) as cost:
                protected(k, point)
            seen.add((repr(cost), cost.trace))
        assert len(seen) == 1
        assert cost.point_additions > 20


def test_a_koblitz_point_takes_the_ladder_only_outside_the_subgroup(nist_koblitz):
    for point in [point for x in range(2, 24) for point in nist_koblitz.lift_x(x)[:1]]:
        with kl.counting() as cost:
            protected(5, point)
        assert (cost.doublings == 0) == point.in_subgroup()


@pytest.mark.parametrize("name", ["K-233", "P-256"])
def test_a_precomputed_point_needs_no_maps(name, rng):
    curve = kl.curve(name)
    point, k = curve.random_point(5), rng.randrange(curve.order)
    table = kl.precompute(point, method="constant-time")
    with kl.counting() as cost:
        counted = kl.precompute(point, method="constant-time").multiply(k)
    assert counted == table.multiply(k) == k * point == -table.multiply(-k)
    assert cost.doublings == cost.frobenius == 0


def test_sums_and_refusals():
    curve = kl.curve("K-163")
    G, Q = curve.G, curve.random_point(6)
    assert kl.multiply_add(3, G, -5, Q, method="constant-time") == 3 * G - 5 * Q
    with pytest.raises(TypeError, match="scalar must be an integer"):
        protected(curve.tau, G)
    with pytest.raises(TypeError, match="'w'"):
        kl.multiply(3, G, method="constant-time", w=4)
    with pytest.raises(TypeError, match="expected a point"):
        protected(3, 5)


@pytest.mark.parametrize("name", ["K-163", "P-256"])
def test_the_protocols_multiply_secrets_in_the_same_steps(name):
    curve = kl.curve(name)
    Q = curve.random_point(7)
    for use in (
        lambda d: kl.ecdh(d, Q),
        lambda d: kl.ecdh(d, Q, cofactor=True),
        lambda d: kl.ecdsa_sign(d, b"sample", curve),
        lambda d: kl.Key.from_secret(d, curve),
    ):
        costs = set()
        for d in (1, 2**100, 3**100, curve.order - 1):
            with kl.counting(trace=True) as cost:
                use(d)
            costs.add((repr(cost), cost.trace))
        assert len(costs) == 1
