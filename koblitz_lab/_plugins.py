"""Families of recoders and methods: finding them, and setting their options."""

import dataclasses
import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any, TypeVar

_Configured = TypeVar("_Configured")


def collect(package: str, attribute: str) -> dict[str, Any]:
    """The classes that a package's modules list under `attribute`, by their `name`."""
    modules = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    return {
        member.name: member
        for name in sorted(module.name for module in modules)
        for member in getattr(importlib.import_module(name), attribute, ())
    }


def configure(kind: type[_Configured], name: str, options: Mapping[str, Any]) -> _Configured:
    """An instance of a dataclass whose fields are its options."""
    known = [field.name for field in dataclasses.fields(kind) if field.init]  # type: ignore[arg-type]
    for option in options:
        if option not in known:
            offer = f"its options are {', '.join(known)}" if known else "it takes none"
            raise TypeError(f"{name} has no option {option!r}; {offer}")
    return kind(**options)


def settle(instance: object, **options: Any) -> None:
    """Replace a frozen dataclass's options by their checked values, in `__post_init__`."""
    for name, value in options.items():
        object.__setattr__(instance, name, value)
