"""What the items of one run are told, and what they share."""

import importlib.util
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Concatenate, Literal, ParamSpec, TypedDict, TypeVar, cast

T = TypeVar("T")
P = ParamSpec("P")
Effort = Literal["quick", "default", "full"]


class LeftOut(Exception):
    """Raised by an item that cannot run here. The report gives the message as the reason."""


class SamplingOptions(TypedDict):
    seed: int
    workers: int
    scheduler: str | None


@dataclass(frozen=True)
class Run:
    """The settings of one call of `reproduce`."""

    seed: int = 1
    effort: Effort = "default"
    workers: int = 1
    scheduler: str | None = None
    _memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def options(self) -> SamplingOptions:
        """The keyword arguments that this run passes on to sampling."""
        return {"seed": self.seed, "workers": self.workers, "scheduler": self.scheduler}

    def size(self, quick: T, default: T, full: T) -> T:
        """Choose by effort. `full` should be the paper's own sample size."""
        return {"quick": quick, "default": default, "full": full}[self.effort]

    def once(
        self, measure: "Callable[Concatenate[Run, P], T]", /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`measure(run, ...)`, called once in this run, however many items ask for it."""
        key = (measure, args, frozenset(kwargs.items()))
        if key not in self._memo:
            self._memo[key] = measure(self, *args, **kwargs)
        return cast(T, self._memo[key])

    def require(self, module: str, *, extra: str) -> None:
        """Leave the item out unless the top-level `module`, which `extra` installs, is there."""
        if importlib.util.find_spec(module) is None:
            raise LeftOut(f"needs {module}: pip install 'koblitz-lab[{extra}]'")
