"""Finished chunks on disk, so that an interrupted run can resume."""

import pickle
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import joblib

from koblitz_lab._cache import cache_folder
from koblitz_lab._version import __version__

_folder: ContextVar[Path | None] = ContextVar("checkpoints", default=None)


@contextmanager
def resumable(run: object) -> Iterator[None]:
    """Keep the block's chunks until it ends well. The same `run` finds them again."""
    folder = cache_folder("unfinished", joblib.hash((__version__, run)))
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)
    shutil.rmtree(folder, ignore_errors=True)


class Checkpoint:
    """The leading chunks of one piece of work, as a file that grows by a pickle for each."""

    def __init__(self, work: object) -> None:
        self.finished: list[Any] = []
        self._path = None
        self._length = 0  # of the whole pickles; an interruption may have left part of one more
        with suppress(pickle.PicklingError):  # a function with no name cannot be recognised again
            self._path = (folder := _folder.get()) and folder / joblib.hash(work)
        if self._path and self._path.exists():
            with self._path.open("rb") as file, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self.finished.append(pickle.load(file))
                    self._length = file.tell()

    def extend(self, results: Iterable[Any]) -> list[Any]:
        """Record the chunks that follow, as they come, and return all."""
        if not self._path:
            return [*self.finished, *results]
        with self._path.open("ab", buffering=0) as file:
            file.truncate(self._length)
            for result in results:
                file.write(pickle.dumps(result))
                self.finished.append(result)
        return self.finished
