"""What `bench` times: each scenario from Python, on fresh random scalars and points."""

from collections.abc import Callable
from functools import partial
from operator import call
from random import Random
from typing import Any, NamedTuple

from koblitz_lab._bench.libsecp256k1 import Libsecp256k1
from koblitz_lab._bench.openssl import X25519, OpenSSL
from koblitz_lab._curves.families.binary import BinaryCurve
from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._methods.batches import multiply_many
from koblitz_lab._methods.calls import multiply, multiply_add, multiply_sum
from koblitz_lab._native.backends import backend as usual_backend
from koblitz_lab._native.backends import using_backend
from koblitz_lab._native.timing import Timer, product_timer, python_timer

BATCH = 1000
LADDER_BATCH = 200  # ladders share work only within a vector, so more would only take longer

# Single products are timed in slices of one length for all, so that noise hits all alike.
_SLICE_NANOSECONDS = 1_000_000
_SLICES_IN_A_ROUND = 4


class Inputs(NamedTuple):
    G: Point
    ks: list[int]
    ls: list[int]
    points: list[Point]

    @classmethod
    def draw(cls, curve: Curve, count: int, random: Random) -> "Inputs":
        ks, ls, logarithms = ([random.randrange(curve.order) for _ in range(count)] for _ in "kld")
        return cls(curve.G, ks, ls, list(multiply_many(logarithms, curve.G)))


class Scenario(NamedTuple):
    name: str
    run: Callable[[Inputs], object]
    peer: str  # the scenario of OpenSSL's that one product stands against
    batched: bool = False

    def batch_size(self, curve: Curve) -> int:
        return LADDER_BATCH if self.name == "batch" and type(curve) is BinaryCurve else BATCH


def _unknown_point(given: Inputs) -> None:
    for k, point in zip(given.ks, given.points, strict=True):
        k * point


def _generator(given: Inputs) -> None:
    G = given.G
    for k in given.ks:
        k * G


def _both(given: Inputs) -> None:
    G = given.G
    for k, l, point in zip(given.ks, given.ls, given.points, strict=True):
        multiply_add(k, G, l, point)


def _secret_times_unknown_point(given: Inputs) -> None:
    for k, point in zip(given.ks, given.points, strict=True):
        multiply(k, point, method="constant-time")


def _secret_times_generator(given: Inputs) -> None:
    G = given.G
    for k in given.ks:
        multiply(k, G, method="constant-time")


SCENARIOS = [
    Scenario("kP", _unknown_point, "kP"),
    Scenario("kG", _generator, "kG"),
    Scenario("kG + lQ", _both, "kG + lQ"),
    Scenario("batch", lambda given: multiply_many(given.ks, given.points), "kP", batched=True),
    Scenario("sum", lambda given: multiply_sum(given.ks, given.points), "kP", batched=True),
    Scenario("constant-time kP", _secret_times_unknown_point, "kP"),
    Scenario("constant-time kG", _secret_times_generator, "kG"),
]


def our_timer(curve: Curve, scenario: Scenario, backend: str, random: Random) -> Timer:
    def time(count: int) -> float:
        given = Inputs.draw(curve, count, random)
        with using_backend(None if backend == usual_backend() else backend):
            return python_timer(partial(scenario.run, given), count)()

    return partial(time, scenario.batch_size(curve)) if scenario.batched else _in_slices(time)


def peer_timer(
    peer: OpenSSL | X25519 | Libsecp256k1, curve: Curve, scenario: str, random: Random
) -> Timer:
    """One call alone: its arguments are converted beforehand, and its result is not converted."""

    def time(count: int) -> float:
        _, ks, ls, points = Inputs.draw(curve, count, random)
        operands: list[dict[str, Any]] = [
            {"kP": {"k": l, "point": P}, "kG": {"g": k}, "kG + lQ": {"g": k, "k": l, "point": P}}
            for k, l, P in zip(ks, ls, points, strict=True)
        ]
        calls = [peer.prepare(**each[scenario]) for each in operands]
        return python_timer(lambda: list(map(call, calls)), count)()

    return _in_slices(time)


def _in_slices(time: Callable[[int], float]) -> Timer:
    """`time(count)` gives the mean of so many products. Each slice sizes the next."""
    count = 1

    def timer() -> float:
        nonlocal count
        means = []
        for _ in range(_SLICES_IN_A_ROUND):
            means.append(time(count))
            count = max(round(_SLICE_NANOSECONDS / min(means)), 1)
        return min(means)

    return timer


def overhead_timers(curve: Curve, random: Random) -> tuple[Timer, Timer]:
    """The same few products, as `k * P` and inside the core."""
    given, fastest = Inputs.draw(curve, 50, random), curve.kernels()
    raws, scalars = [p.raw for p in given.points], b"".join(map(fastest.scalar, given.ks))
    from_python = python_timer(partial(_unknown_point, given), len(raws))
    return from_python, product_timer(fastest.products, raws, scalars)
