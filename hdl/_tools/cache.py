"""Files that are slow to make, kept in the user's cache folder under a hash of their inputs."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from koblitz_lab._cache import cache_folder


def cached(kind: str, inputs: list[str], make: Callable[[Path], Path]) -> Path:
    """The file that `make` leaves in an empty folder. It runs once, however many ask at a time."""
    name = f"{kind}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]}"
    path = cache_folder("hdl") / name
    if not path.exists():
        with locked(name):
            if not path.exists():
                with tempfile.TemporaryDirectory(prefix="making-", dir=path.parent) as scratch:
                    make(Path(scratch)).replace(path)
    return path


def locked(name: str) -> FileLock:
    """Keeps out all other threads and processes that ask for this name."""
    return FileLock(cache_folder("hdl") / f"{name}.lock")
