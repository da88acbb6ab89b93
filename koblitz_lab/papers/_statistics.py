"""Small samples that an item draws and counts for itself."""

from collections.abc import Callable, Iterable
from random import Random
from statistics import fmean, stdev

from koblitz_lab._curves.group import Curve
from koblitz_lab._native.counting import Cost, counting
from koblitz_lab.papers._run import Run
from koblitz_lab.report import Sampled


def random_scalars(run: Run, curve: Curve, count: int) -> list[int]:
    """Uniform below the order of G, and the same for every item of the run."""
    random = Random(f"{run.seed:x}/{curve.name}")
    return [random.randrange(curve.order) for _ in range(count)]


def cost_of(function: Callable[..., object], /, *args: object, **options: object) -> Cost:
    """What the core counts during this call."""
    with counting() as cost:
        function(*args, **options)
    return cost


def mean_of(values: Iterable[float], places: int | None = None, unit: str | None = None) -> Sampled:
    sample = list(values)
    stderr = stdev(sample) / len(sample) ** 0.5
    return Sampled(fmean(sample), stderr, len(sample), places=places, unit=unit)
