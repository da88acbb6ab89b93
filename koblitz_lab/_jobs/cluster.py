"""Running tasks on a Dask cluster. However that fails, the error is a ConnectionError."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from koblitz_lab._jobs.identity import fingerprint
from koblitz_lab._jobs.processes import Record, Tasks
from koblitz_lab._version import __version__

_Outcome = tuple[Any, Any, BaseException | None]  # a future, and its result or its error

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 30  # without a worker, or without a word from the scheduler
_POLL_SECONDS = 0.5


def run_on_cluster(parcel: bytes, tasks: Tasks, address: str, record: Record) -> None:
    """Call `record` with each task's key and result, as it finishes.

    The scheduler gives a lost worker's tasks to the others.
    """
    with _without_dasks_log():
        client = connect(address)
        try:
            with _scheduler_may_be_lost(address):
                futures = client.map(_on_a_worker(parcel), list(tasks.values()), pure=False)
            keys = dict(zip(futures, tasks, strict=True))
            outcomes: SimpleQueue[_Outcome] = SimpleQueue()
            ended = import_module("distributed").as_completed(futures, loop=client.loop)
            Thread(target=_fetch, args=(ended, outcomes), daemon=True).start()
            while keys:
                try:
                    future, result, error = outcomes.get(timeout=_POLL_SECONDS)
                except Empty:
                    _await_a_worker(client, address, outcomes.empty)
                    continue
                if error is not None:
                    raise _explained(error, address) if future.status == "error" else _lost(address)
                record(keys.pop(future), result)
        finally:
            _close(client)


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

    with _without_dasks_log():
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise ConnectionError(
                f"the Dask scheduler at {address} did not answer in {_CONNECT_SECONDS} seconds"
            ) from None
        try:
            _await_a_worker(client, address)
            with _scheduler_may_be_lost(address):
                answers = client.run(_on_a_worker(b""), None, on_error="return")
            for answer in answers.values():
                if type(answer) is ConnectionError:
                    raise answer
        except BaseException:
            _close(client)
            raise
    return client


def _on_a_worker(parcel: bytes) -> Callable[..., Any]:
    """A local function goes by value, so it runs whatever the worker has installed. Every task
    checks that, since a worker may join at any time.
    """
    version, sources = __version__, fingerprint()

    def task(arguments: tuple[Any, ...] | None, dask_worker: Any = None) -> Any:
        try:
            theirs = f"koblitz-lab {import_module('koblitz_lab').__version__}"
        except ImportError:
            theirs = "no koblitz-lab"
        if theirs == f"koblitz-lab {version}":
            if import_module("koblitz_lab._jobs.identity").fingerprint() == sources:
                unpack = import_module("koblitz_lab._jobs.parcel").unpack
                return arguments and unpack(parcel)(*arguments)
            theirs += " with other sources"
        worker = dask_worker or import_module("distributed").get_worker()
        name = worker.address + f" ({worker.name})" * (worker.name != worker.address)
        raise ConnectionError(
            f"the Dask worker {name} has {theirs}, and this is koblitz-lab {version};"
            " install the same on every worker"
        )

    return task


def _fetch(futures: Iterable[Any], outcomes: SimpleQueue[_Outcome]) -> None:
    """In a thread of its own, since even a finished result is waited for if its worker is lost."""
    for future in futures:
        try:
            outcomes.put((future, future.result(), None))
        except BaseException as error:
            outcomes.put((future, None, error))
            return


def _await_a_worker(client: Any, address: str, no_news: Callable[[], bool] = lambda: True) -> None:
    """Dask itself would wait for one for ever. News of a task may say why the last one is gone."""
    deadline = time.monotonic() + _WORKER_SECONDS
    while no_news():
        with _scheduler_may_be_lost(address):
            if client.nthreads(callback_timeout=_WORKER_SECONDS):
                return
        if time.monotonic() > deadline:
            raise ConnectionError(
                f"the Dask scheduler at {address} has no workers, and none came in"
                f" {_WORKER_SECONDS} seconds"
            )
        time.sleep(_POLL_SECONDS)


def _explained(error: BaseException, address: str) -> BaseException:
    """A task's own error as it is, and one of the cluster's in a line."""
    kind = type(error).__name__ if type(error).__module__.startswith("distributed") else None
    if kind == "KilledWorker":
        cause = "lost every worker that tried one chunk; their logs say why, such as lack of memory"
    elif kind:
        cause = f"gave up a chunk: {error}"
    elif isinstance(error, RuntimeError) and "deserialization" in str(error):
        cause = "cannot load the work; it needs the same Python as this machine"
    else:
        return error
    failure = ConnectionError(f"the Dask scheduler at {address} {cause}")
    failure.__cause__ = error
    return failure


@contextmanager
def _scheduler_may_be_lost(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, CancelledError) as error:
        raise _lost(address) from error


def _lost(address: str) -> ConnectionError:
    return ConnectionError(f"the Dask scheduler at {address} no longer answers, or was restarted")


def _close(client: Any) -> None:
    with suppress(OSError):
        client.close()


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """A client that loses its scheduler logs tracebacks, beside the error that we raise."""
    loggers = [logging.getLogger(name) for name in ("distributed.client", "tornado.application")]

    def drop(record: logging.LogRecord) -> bool:
        return False

    for logger in loggers:
        logger.addFilter(drop)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(drop)
