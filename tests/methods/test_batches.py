import os
import pickle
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


@pytest.mark.parametrize("vectors", [21, 22, 32, 57])
def test_batches_whose_frobenius_maps_are_made_in_bit_slices(nist_koblitz, backend, vectors, rng):
    """A group has 32 vectors, and one of up to 21 keeps to plain squares."""
    lanes = nist_koblitz.engine().lanes
    if lanes == 8:
        pytest.skip("eight lanes have no bit slices")
    scalars, points = mixed_work(nist_koblitz, vectors * lanes, rng)
    expected = [k * p for k, p in zip(scalars, points, strict=True)]
    assert list(kl.multiply_many(scalars, points)) == expected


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


SLOW_CALLS = {
    "a long batch": "kl.multiply_many([3**350] * 500_000, 2 * kl.curve('K-571').G",
    "one slow block": "kl.multiply_many([3**400] * 336, WIDEST",
    "a sum": "kl.multiply_sum([3**400 + i**25 for i in range(30_000)], WIDEST",
    "a sum in one bucket": "kl.multiply_sum([3**400] * 100_000, WIDEST",
    "a prime sum": "kl.multiply_sum([3**320] * 200_000, 2 * kl.curve('P-521').G",
    "huge scalars": "kl.multiply_many([3**1_000_000] * 8, NO_ORDER",
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("call", SLOW_CALLS)
def test_ctrl_c_stops_a_batch_and_its_threads(call, threads):
    """Both times are the process's own on the processor, so the machine's load does not count."""
    script = (
        "import koblitz_lab as kl, signal, threading, time, os\n"
        "WIDEST = kl.koblitz_curve(639).random_point(seed=1)\n"
        "NO_ORDER = kl.prime_curve(2**521 - 1, 1, 1).point(0, 1)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def press():\n"
        "    while time.process_time() < pressed: time.sleep(0.01)\n"
        "    os.kill(os.getpid(), signal.SIGINT)\n"
        "pressed = time.process_time() + 0.3\n"
        "threading.Thread(target=press, daemon=True).start()\n"
        f"try: {SLOW_CALLS[call]}, threads={threads})\n"
        "except KeyboardInterrupt:\n"
        "    for thread in threading.enumerate()[1:]: thread.join()\n"
        "    print(time.process_time() - pressed)"
    )
    slowest = {**os.environ, "KOBLITZ_LAB_BACKEND": "emulated"}
    ended = subprocess.run([sys.executable, "-c", script], env=slowest, capture_output=True)
    assert not ended.stderr
    assert float(ended.stdout) < 1


@pytest.mark.parametrize("name", ["K-163", "P-192"])
def test_a_sum_is_one_sum_whose_window_grows(name, rng):
    curve = kl.curve(name)

    def additions_for_each(count):
        logarithms, ks = ([rng.getrandbits(48) for _ in range(count)] for _ in range(2))
        points = kl.multiply_many(logarithms, curve.G)
        expected = sum(k * d for k, d in zip(ks, logarithms, strict=True)) * curve.G
        assert kl.multiply_sum(ks, points, threads=3) == expected
        with kl.counting() as cost:
            assert kl.multiply_sum(ks, points) == expected
        return cost.point_additions / count

    assert additions_for_each(2**15) < 0.8 * additions_for_each(2**11)


def test_a_large_sum_on_p256_takes_under_24_additions_for_each_point(rng):
    curve = kl.curve("P-256")
    logarithms, ks = ([rng.getrandbits(bits) for _ in range(2**16)] for bits in (40, 256))
    points = kl.multiply_many(logarithms, curve.G)
    with kl.counting() as cost:
        total = kl.multiply_sum(ks, points)
    assert total == sum(k * d for k, d in zip(ks, logarithms, strict=True)) * curve.G
    assert cost.point_additions < 24 * 2**16


def test_a_sum_whose_points_crowd_into_few_buckets(backend):
    curve = kl.curve("K-163")
    points = kl.multiply_many(range(1300), curve.G)
    ks = [(77, -5, 77)[i % 3] % 1024 for i in range(1300)]
    assert kl.multiply_sum(ks, points) == sum(i * k for i, k in enumerate(ks)) * curve.G


@pytest.mark.parametrize(
    "point",
    [
        *(kl.curve(name).G for name in ("K-163", "K-571", "P-256", "P-521")),
        kl.koblitz_curve(5, 1).G,
        kl.koblitz_curve(639).random_point(seed=1),
        kl.prime_curve(2**61 - 1, 1, 1).point(0, 1),
    ],
    ids=lambda point: point.curve.name[:20],
)
def test_a_batch_is_taken_back_without_making_its_points(point, monkeypatch):
    batch, ks = kl.multiply_many([3, 0, 5, -7, 11], point), [2, 9, -3, 7**300, 4]
    expected = [k * p for k, p in zip(ks, batch, strict=True)]
    made, get = [], type(batch).__getitem__
    monkeypatch.setattr(type(batch), "__getitem__", lambda *at: made.append(at) or get(*at))
    products, total = kl.multiply_many(ks, batch), kl.multiply_sum(ks, batch)
    assert len(made) <= 2  # the first, for its curve
    assert (list(products), total) == (expected, sum(expected))
    assert kl.multiply_many(ks[1:4], batch[1:4]) == expected[1:4]
    assert batch[4:2] == []


def test_threads_may_share_a_curve_that_has_built_nothing_yet():
    curve = kl.koblitz_curve(103, 0)
    with ThreadPoolExecutor(8) as pool:
        products = list(pool.map(lambda k: k * curve.G + k * (curve.G + curve.G), range(64)))
    assert products == kl.multiply_many(range(0, 192, 3), curve.G)
