"""Work on its way to a worker, with the caller's present code in it.

A worker that imported a user's module would get what is on its disk, or what it imported long ago.
So every function, class and module that is not part of an installed library travels by value.
"""

import dis
import functools
import io
import pickle
import re
import sys
import sysconfig
import threading
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

_CACHED_FUNCTION = type(functools.cache(print))
_registry_lock = threading.Lock()


def pack(value: object) -> bytes:
    """Raises whatever pickling does, for a value that cannot leave this process."""
    libraries = tuple(_libraries())
    modules = {
        name: each for name, each in sys.modules.copy().items() if _is_users(each, libraries)
    }
    file = io.BytesIO()
    with _registry_lock:
        named = {name for name, module in modules.items() if module.__name__ == name}
        ours = [modules[name] for name in named - cloudpickle.list_registry_pickle_by_value()]
        for module in ours:
            cloudpickle.register_pickle_by_value(module)
        try:
            pickler = _ByValue(file, modules, libraries)
            pickler.dump(value)
            while pickler.imported:
                pickler.dump(pickler.imported.popitem())
        finally:
            for module in ours:
                cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def unpack(parcel: bytes) -> Any:
    """The modules that came with it take the place of any that this process has."""
    file = io.BytesIO(parcel)
    unpickler = pickle.Unpickler(file)
    value = unpickler.load()
    while file.tell() < len(parcel):
        name, module = unpickler.load()
        sys.modules[name] = module
    return value


class _ByValue(cloudpickle.Pickler):  # type: ignore[misc]
    """`imported` gathers the modules that a function may import only when it runs."""

    def __init__(
        self, file: io.BytesIO, modules: dict[str, ModuleType], libraries: tuple[str, ...]
    ) -> None:
        super().__init__(file)
        self._unsent, self._libraries = dict(modules), libraries
        self.imported: dict[str, ModuleType] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHED_FUNCTION):  # which would go by its name
            return _cached, (value.__wrapped__, value.cache_parameters())
        if _is_users(value, self._libraries):
            # It is filled in afterwards, since modules may refer to each other.
            left_behind = ("__builtins__", "__loader__", "__spec__")
            names = {name: each for name, each in vars(value).items() if name not in left_behind}
            return _module, (value.__name__,), names
        reduced = super().reducer_override(value)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            roots = set(_imports(value.__code__, value.__globals__.get("__package__") or ""))
            for name in [name for name in self._unsent if name.partition(".")[0] in roots]:
                self.imported[name] = self._unsent.pop(name)
        return reduced


def _libraries() -> Iterator[str]:
    """How the paths of installed files start.

    A .pth file may lead to libraries or to a user's project. The folder's name tells which, or else
    the records that an installer has left there.
    """
    yield f"{sysconfig.get_path('stdlib')}/"
    for folder in (Path(str(entry)) for entry in sys.path):
        if folder.name in ("site-packages", "dist-packages"):
            yield f"{folder}/"
            continue
        for library in metadata.distributions(path=[str(folder)]):
            tops = re.findall(r"^\w+(?:/|\.py)", library.read_text("RECORD") or "", re.MULTILINE)
            yield from (f"{folder}/{top}" for top in set(tops))


def _is_users(module: object, libraries: tuple[str, ...]) -> bool:
    names = vars(module) if isinstance(module, ModuleType) else {}
    if str(names.get("__name__")).partition(".")[0] == "koblitz_lab":
        return False
    folders = (f"{folder}/__init__.py" for folder in names.get("__path__", ()))
    file = str(names.get("__file__") or next(folders, ""))
    return file.endswith(".py") and not file.startswith(libraries)


def _imports(code: CodeType, package: str) -> Iterator[str]:
    """The top-level names that its import statements may reach."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            yield from (name.partition(".")[0] for name in (instruction.argval, package))
        elif isinstance(instruction.argval, CodeType):
            yield from _imports(instruction.argval, package)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _module(name: str) -> ModuleType:
    return ModuleType(name)
