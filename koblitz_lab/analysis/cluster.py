"""Running tasks on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from operator import call
from typing import Any, TypeVar

_Result = TypeVar("_Result")

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 30


def run_on_cluster(tasks: Sequence[Callable[[], _Result]], address: str) -> Iterator[_Result]:
    """The tasks' results, in order. The scheduler gives a lost worker's tasks to the others."""
    with connect(address) as client:
        for future in client.map(call, tasks, pure=False):
            yield future.result()


def connect(address: str) -> Any:
    """A client of the scheduler, once that has a worker."""
    if not isinstance(address, str):
        raise TypeError(
            f"scheduler is an address like 'tcp://127.0.0.1:8786', got {type(address).__name__}"
        )
    if not address.strip():
        raise ValueError("the scheduler's address is empty")
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise ValueError("a scheduler needs Dask: install koblitz-lab's [cluster] extra") from None

    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise ConnectionError(
            f"the Dask scheduler at {address} did not answer in {_CONNECT_SECONDS} seconds"
        ) from None
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise ConnectionError(f"the Dask scheduler at {address} has no workers") from None
    return client
