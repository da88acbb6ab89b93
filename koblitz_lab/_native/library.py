"""The compiled core, and the ownership of what it allocates."""

from typing import Any, TypeAlias

try:
    from koblitz_lab._native._core import ffi, lib
except ModuleNotFoundError as error:
    raise ImportError(
        "koblitz_lab's C core is not built: run `pip install .` in the source folder"
    ) from error

__all__ = ["ELEMENT_BYTES", "CData", "check_memory", "ffi", "lib", "owned"]

CData: TypeAlias = Any

ELEMENT_BYTES: int = 8 * lib.KL_WORDS


def check_memory(succeeded: object) -> None:
    if not succeeded:
        raise MemoryError("the C core ran out of memory")


def owned(pointer: CData, release: CData = lib.kl_free) -> CData:
    """A pointer from the core, released when Python lets go of it."""
    check_memory(pointer)
    return ffi.gc(pointer, release)
