"""A recoder's Markov chain, as its users see it."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from html import escape
from typing import Any

from koblitz_lab._analysis.chains import display
from koblitz_lab._analysis.chains.chances import Chance
from koblitz_lab._analysis.chains.display import figure_text, state_text, with_decimal
from koblitz_lab._analysis.chains.paths import Paths
from koblitz_lab._analysis.chains.process import Process
from koblitz_lab._checks import integer_in, shown
from koblitz_lab._stored import stored
from koblitz_lab.report import Figure, Table
from koblitz_lab.report._display import Displayable

_MAX_MATRIX = 5000
_MAX_BITS = 4096
_MOST_SHOWN = 40


@stored
class Matrix(tuple[tuple[Any, ...], ...]):
    """Rows of probabilities. `matrix[i][j]` is `matrix[i, j]`, the chance of going from i to j."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            return self[index[0]][index[1]]
        return super().__getitem__(index)

    def _repr_latex_(self) -> str | None:
        import sympy

        return f"${sympy.latex(sympy.Matrix(list(self)))}$" if len(self) <= _MOST_SHOWN else None


@stored
class Chain(Displayable):
    """The Markov chain of a recoder on random input. One step reads one symbol.

    Its figures are Fractions, or sympy expressions if the probabilities hold symbols.
    """

    def __init__(
        self, name: str, process: Process, paths: Callable[[], Paths], *, fault: str | None = None
    ) -> None:
        self.name = name
        self._find_paths: Callable[[], Paths] | None = paths
        self._fault = fault
        self._process = process
        self._lumped = process.lumped()
        self._public = process.chances.public

    @property
    def fault(self) -> str | None:
        """Why the machine is no valid recoder, with a scalar that it gets wrong; else None."""
        return self._fault and f"{self.name} is not a valid recoder: {self._fault}"

    @cached_property
    def states(self) -> tuple[Any, ...]:
        """All that can occur, the transient ones included."""
        return tuple(self._process.states)

    @cached_property
    def matrix(self) -> Matrix:
        """The transition probabilities, in the order of `states`."""
        if len(self.states) > _MAX_MATRIX:
            raise ValueError(
                f"the chain has {len(self.states):,} states, and the limit for its matrix is"
                f" {_MAX_MATRIX:,}"
            )
        return Matrix(self._dense(self._process.row(state)) for state in range(len(self.states)))

    @cached_property
    def stationary(self) -> tuple[Any, ...]:
        """The share of the time spent in each of `states`, which is zero for a transient one."""
        return self._dense(self._process.stationary)

    @property
    def density(self) -> Any:
        """The weight of n symbols' digits, over n, as n grows."""
        return self._public(self._density)

    @cached_property
    def variance(self) -> Any:
        """The variance of that weight, over n, as n grows."""
        process, density = self._lumped, self._density
        surplus = process.expected(lambda edge: edge.weight - density)
        ahead = process.equations.potential(surplus)
        # With the surplus still to come counted in, the steps are uncorrelated. The mean of their
        # squares, less what cancels by stationarity, is this.
        squares = process.mean(
            lambda edge: (edge.weight - density) * (edge.weight - density + 2 * ahead[edge.target])
        )
        return self._public(squares)

    def distribution(self, bits: int = 256) -> dict[int, Fraction]:
        """The exact chance of each weight, for a scalar of up to `bits` symbols, ends included.

        With the default probabilities, that is a uniform scalar below 2^`bits`, or a pair of them.

        >>> kl.chain("naf").distribution(bits=3)
        {0: Fraction(1, 8), 1: Fraction(3, 8), 2: Fraction(1, 2)}
        """
        bits = integer_in(bits, "bits", 0, _MAX_BITS)
        if self._fault:
            warnings.warn(str(self.fault), stacklevel=2)
        return self._paths.distribution(bits)

    def frequency(self, digits: Iterable[Any]) -> Any:
        """How often this run of digits, low end first, is written for each symbol read."""
        process = self._process
        if process.direction is None:
            raise ValueError("the automaton of carry costs counts terms, and writes no digits")
        pattern = tuple(digits)[:: 1 if process.direction == "low" else -1]
        if not pattern:
            raise ValueError("the run must hold at least one digit")
        return self._public(process.frequency(pattern))

    def table(self) -> Table:
        """The matrix beside the stationary distribution."""
        display.check_size(self._process)
        header = ["state", "stationary", *(f"to {i}" for i in range(len(self.states)))]
        rows = []
        for i, state in enumerate(self.states):
            moves = (shown(p, str) if p else None for p in self.matrix[i])
            rows.append([f"{i}: {state_text(state)}", figure_text(self.stationary[i]), *moves])
        title = f"Transitions of {self.name}"
        return Table.from_rows(title, header, rows, caption=self.fault or "")

    def figure(self) -> Figure:
        """The graph, with a key; or, if it has too many edges to follow, the matrix as squares."""
        return display.figure(self.name, self._process, self.fault)

    def to_text(self) -> str:
        fault = f"; not a valid recoder: {self._fault}" if self._fault else ""
        return f"<{self._summary(figure_text)}{fault}>"

    def to_html(self) -> str:
        parts = [f"<p><b>Warning: {escape(self.fault)}.</b></p>"] if self.fault else []
        parts.append(f"<p>{escape(self._summary(with_decimal))}</p>")
        if len(self.states) <= _MOST_SHOWN:
            parts.append(replace(self.table(), caption="").to_html())
        if len(self.states) <= display.MOST_DRAWN:
            parts.append(display.figure(self.name, self._process).to_html())
        return "\n".join(parts)

    def _summary(self, text: Callable[[Any], str]) -> str:
        size = f"{len(self.states):,} state{'s' * (len(self.states) > 1)}"
        figures = f"density {text(self.density)}, variance {text(self.variance)}"
        return f"chain of {self.name}: {size}, {figures}"

    def __getstate__(self) -> dict[str, Any]:
        """The paths stand in for the machine, whose functions may not pickle."""
        with suppress(Exception):  # they are too many, or `finish` fails; the rest is still good
            _ = self._paths
        return vars(self) | {"_find_paths": None}

    @cached_property
    def _paths(self) -> Paths:
        if not self._find_paths:
            raise ValueError(
                "this chain was stored without its ends, which a distribution needs; call kl.chain"
                " again"
            )
        return self._find_paths()

    @cached_property
    def _density(self) -> Chance:
        return self._lumped.mean(lambda edge: edge.weight)

    def _dense(self, values: dict[int, Chance]) -> tuple[Any, ...]:
        row = [self._public(0)] * len(self.states)
        for state, value in values.items():
            row[state] = self._public(value)
        return tuple(row)
