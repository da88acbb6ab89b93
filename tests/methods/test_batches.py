import pickle
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from reference import BinaryReference, plain

import koblitz_lab as kl

E = kl.curve("K-283")
SMALL = [kl.koblitz_curve(m, a) for m in (5, 7) for a in (0, 1)]


def mixed_work(curve, count, rng):
    """Random products with the edge cases strewn among them."""
    n, base = curve.order, curve.random_point(seed=1)
    odd_points = [
        curve.infinity,
        curve.G,
        *curve.lift_x(0),
        *curve.lift_x(1),
        base + curve.point(0, 1),
    ]
    odd_scalars = [0, 1, -1, 2, n, n - 1, -n - 5, 7**400]
    scalars = [rng.choice([rng.randrange(n), rng.choice(odd_scalars)]) for _ in range(count)]
    points = [rng.choice([(i + 1) * base, rng.choice(odd_points)]) for i in range(count)]
    return scalars, points


@pytest.mark.parametrize("count", [1, 3, 8, 9, 45])
def test_batches_and_sums_equal_single_products(nist_koblitz, backend, count, rng):
    curve = nist_koblitz
    scalars, points = mixed_work(curve, count, rng)
    expected = [k * p for k, p in zip(scalars, points, strict=True)]
    assert list(kl.multiply_many(scalars, points)) == expected
    assert kl.multiply_sum(scalars, points) == sum(expected)
    assert list(kl.multiply_many(scalars, curve.G)) == [k * curve.G for k in scalars]


def test_a_long_batch_agrees_with_openssl(nist_koblitz, backend, openssl, rng):
    curve, count = nist_koblitz, 1100 if backend.startswith(("vpclmul", "pclmul", "pmull")) else 70
    logarithms = [rng.randrange(curve.order) for _ in range(count)]
    scalars = [rng.randrange(curve.order) for _ in range(count)]
    points = kl.multiply_many(logarithms, curve.G)
    products = kl.multiply_many(scalars, points, threads=2)
    exponents = [k * d % curve.order for k, d in zip(scalars, logarithms, strict=True)]
    assert products == kl.multiply_many(exponents, curve.G)
    oracle = openssl(curve)
    assert all(products[i] == oracle.multiply(g=exponents[i]) for i in range(0, count, 37))
    assert kl.multiply_sum(scalars, points) == oracle.multiply(g=sum(exponents) % curve.order)


@pytest.mark.parametrize("curve", SMALL, ids=str)
def test_every_product_of_a_small_curve(curve, backend):
    reference, count = BinaryReference(curve), curve.cardinality
    for point in [curve.G, *curve.points()[:: 1 if curve.m == 5 else 9]]:
        products = [plain(p) for p in kl.multiply_many(range(count), point)]
        assert products == reference.multiples(plain(point), count)


@pytest.mark.parametrize("count", [2, 30, 2500])
def test_sums_on_a_small_curve(backend, count, rng):
    curve = kl.koblitz_curve(7, 1)
    reference = BinaryReference(curve)
    for pool in (curve.points(), [p for p in curve.points() if p.in_subgroup()]):
        scalars, points = [rng.randrange(142) for _ in range(count)], rng.choices(pool, k=count)
        expected = None
        for k, p in zip(scalars, points, strict=True):
            expected = reference.add(expected, reference.multiply(k, plain(p)))
        assert plain(kl.multiply_sum(scalars, points)) == expected


def test_empty_batches():
    assert list(kl.multiply_many([], [])) == list(kl.multiply_many([], E.G)) == []
    assert kl.multiply_many([], E.G).to_numpy().shape == (0, 73)
    assert kl.multiply_sum([], E.G).is_infinity
    with pytest.raises(ValueError, match="at least one point"):
        kl.multiply_sum([], [])


def test_any_sequence_serves():
    points = [i * E.G for i in range(5)]
    expected = [i * p for i, p in enumerate(points)]
    for scalars in (np.arange(5), np.arange(5, dtype=object), range(5), iter(range(5))):
        assert kl.multiply_many(scalars, np.array(points, dtype=object)) == expected
    assert kl.multiply_many(tuple(range(5)), iter(points)) == expected


def test_the_result_is_a_sequence_that_exports_to_numpy():
    batch = kl.multiply_many([5, 0, 10], E.G)
    assert (len(batch), batch[-1], batch[::2]) == (3, 10 * E.G, [5 * E.G, 10 * E.G])
    assert batch.index(E.infinity) == 1
    assert pickle.loads(pickle.dumps(batch)) == batch
    rows = batch.to_numpy()
    assert rows.dtype == np.uint8
    assert [bytes(row) for row in rows] == [(5 * E.G).to_bytes(), bytes(73), (10 * E.G).to_bytes()]
    rows[:] = 255
    assert batch[0] == 5 * E.G
    with pytest.raises(IndexError):
        batch[3]


@pytest.mark.parametrize("function", [kl.multiply_many, kl.multiply_sum])
def test_a_bad_element_is_named_by_its_index(function):
    scalars, points = [1] * 3000, [E.G] * 3000
    with pytest.raises(TypeError, match=r"scalar at index 2500: .* got float"):
        function([*scalars[:2500], 1.0, *scalars[2501:]], points)
    with pytest.raises(TypeError, match=r"point at index 0: .* got NoneType"):
        function(scalars, [None, *points[1:]])
    with pytest.raises(ValueError, match=r"point at index 2999: .* K-283 and K-163"):
        function(scalars, [*points[1:], kl.curve("K-163").G])
    with pytest.raises(ValueError, match="3000 scalars and 2999 points"):
        function(scalars, points[1:])
    with pytest.raises(TypeError, match="scalars must be a sequence"):
        function(5, points)


def test_memory_is_the_output_and_a_block():
    count, point = 20_000, E.random_point(seed=1)
    kl.multiply_many([1], point)
    tracemalloc.start()
    kl.multiply_many(range(count), point, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 73 * count + 1_000_000


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_batch_that_would_take_minutes(threads):
    script = (
        "import koblitz_lab as kl, signal\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "class Scalars(list):\n"
        "    def __len__(self): return 5_000_000\n"
        "    def __iter__(self):\n"
        "        for i in range(len(self)):\n"
        "            if i == 1500: print(flush=True)\n"
        "            yield 3**350\n"
        f"kl.multiply_many(Scalars(), 2 * kl.curve('K-571').G, threads={threads})"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]


def test_threads_may_share_a_curve_that_has_built_nothing_yet():
    curve = kl.koblitz_curve(103, 0)
    with ThreadPoolExecutor(8) as pool:
        products = list(pool.map(lambda k: k * curve.G + k * (curve.G + curve.G), range(64)))
    assert products == kl.multiply_many(range(0, 192, 3), curve.G)
