"""Files that are slow to make, kept in the user's cache folder under a hash of their inputs."""

import fcntl
import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from koblitz_lab._cache import cache_folder


def cached(kind: str, inputs: list[str], make: Callable[[Path], Path]) -> Path:
    """The file that `make` leaves in an empty folder. It runs once, however many ask at a time."""
    name = f"{kind}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]}"
    path = _folder() / name
    if not path.exists():
        with locked(name):
            if not path.exists():
                with tempfile.TemporaryDirectory(prefix="making-", dir=path.parent) as scratch:
                    make(Path(scratch)).replace(path)
    return path


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keep out all other threads and processes that ask for this name."""
    with (_folder() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _folder() -> Path:
    return cache_folder("hdl").absolute()
