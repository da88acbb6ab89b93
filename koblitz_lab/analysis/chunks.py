"""Random work in seeded chunks, so that its result does not depend on who does which."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import TypeVar

from joblib import Parallel, delayed

from koblitz_lab._checks import integer_in
from koblitz_lab._progress import progress
from koblitz_lab.analysis.checkpoints import Checkpoint
from koblitz_lab.analysis.cluster import run_on_cluster

CHUNK = 500  # changing this changes every sample
MAX_WORKERS = 1024

_Result = TypeVar("_Result")


def map_chunks(
    work: Callable[[Random, int], _Result],
    *,
    samples: int,
    seed: int,
    workers: int,
    scheduler: str | None,
    label: str,
) -> list[_Result]:
    """`work(random, count)` for each chunk, in order. A long run shows its progress."""
    integer_in(workers, "workers", 1, MAX_WORKERS)
    counts = [min(CHUNK, samples - start) for start in range(0, samples, CHUNK)]
    tasks = [partial(_run_chunk, work, f"{seed:x}/{i}", count) for i, count in enumerate(counts)]
    checkpoint = Checkpoint((work, samples, seed))
    done = len(checkpoint.finished)
    if scheduler is None:
        parallel = Parallel(n_jobs=max(min(workers, len(tasks) - done), 1), return_as="generator")
        results = parallel(delayed(task)() for task in tasks[done:])
    else:
        results = run_on_cluster(tasks[done:], scheduler)
    return checkpoint.extend(
        progress(results, label, total=len(tasks), initial=done, unit="chunk", delay=2)
    )


def _run_chunk(work: Callable[[Random, int], _Result], seed: str, count: int) -> _Result:
    return work(Random(seed), count)
