from concurrent.futures import ThreadPoolExecutor

import pytest

import koblitz_lab as kl

E = kl.curve("K-283")
P = E.random_point(seed=1)
K = 3**177


def count(k=K, point=P, **options):
    with kl.counting() as cost:
        product = kl.multiply(k, point, **options)
    assert product == k * point
    return cost


@pytest.mark.parametrize(
    ("name", "products"), [("K-163", 6), ("K-233", 9), ("K-283", 13), ("K-409", 23), ("K-571", 36)]
)
def test_word_products_of_one_multiplication(name, products):
    field = kl.curve(name).field
    with kl.counting() as cost:
        field(3) * field(5)
    assert (cost.M, cost.word_products) == (1, products)


def test_an_inversion_is_one_i():
    with kl.counting() as cost:
        P.x**-1
    inner = cost.inside_inversions
    assert (cost.M, cost.S, cost.I, cost.multi_squarings) == (0, 0, 1, 0)
    assert (inner.M, inner.S, inner.multi_squarings) == (11, 19, 4)


@pytest.mark.parametrize("k", [K, 12345, -K])
def test_tnaf_costs_what_its_expansion_says(k):
    expansion = kl.recode(k, "tnaf", curve=E)
    additions, maps = expansion.weight - 1, expansion.length - 1
    cost = count(k, method="tnaf")
    assert (cost.point_additions, cost.frobenius, cost.doublings) == (additions, maps, 0)
    assert (8 * additions + 2, 5 * additions + 3 * maps + 1, 1) == (cost.M, cost.S, cost.I)
    with kl.counting() as by_tape:
        expansion.apply(P)
    assert by_tape == cost


def test_binary_and_the_ladder():
    cost = count(method="binary")
    assert (cost.doublings, cost.point_additions) == (K.bit_length() - 1, K.bit_count() - 1)
    assert count(method="ladder").doublings == K.bit_length()


def test_cached_tables_and_the_subgroup_test_are_not_counted():
    fresh = E.from_bytes(P.to_bytes())
    assert count(point=fresh, method="wtnaf") == count(point=fresh, method="wtnaf")
    options = {"point": E.G, "method": "aranha", "w_fixed": 7, "s": 3}
    assert count(**options) == count(**options)
    assert count(**options).I == 1


def test_interleaving_saves_frobenius_maps():
    maps = [count(method="aranha", s=s).frobenius for s in (1, 2, 4)]
    assert maps[0] > 275 > 150 > maps[1] > 130 > 80 > maps[2]


def test_blocks_nest_and_end():
    with kl.counting() as outer:
        P + E.G
        with kl.counting() as inner:
            P + E.G
        assert (outer.I, inner.I) == (2, 1)
    P + E.G
    assert (outer.I, inner.I) == (2, 1)


def test_each_thread_has_its_own_counts():
    scalars = [K >> 30 * i for i in range(8)] * 4
    with ThreadPoolExecutor(8) as pool:
        costs = list(pool.map(lambda k: count(k, method="binary"), scalars))
    assert [cost.doublings for cost in costs] == [k.bit_length() - 1 for k in scalars]
