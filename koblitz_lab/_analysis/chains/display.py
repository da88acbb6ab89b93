"""A chain's figures and states in words, and its moves in a picture."""

from collections import defaultdict
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from koblitz_lab._algebra.ring import ZTau
from koblitz_lab._analysis.chains.process import Process
from koblitz_lab._checks import shown
from koblitz_lab._recoding.columns import Together
from koblitz_lab._recoding.display import digit_text
from koblitz_lab.report import Drawing, Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from koblitz_lab._analysis.chains.drawing import Move

MOST_DRAWN = 300

_MOST_ARROWS = 70
_LONGEST_STATE = 24  # characters
_LONGEST_FRACTION = 128  # bits


def figure_text(value: Any) -> str:
    """A fraction too long to read becomes a decimal."""
    if isinstance(value, Fraction) and value.denominator.bit_length() > _LONGEST_FRACTION:
        return f"about {float(value):.12f}"
    return shown(value, str)


def with_decimal(value: Any) -> str:
    """A fraction beside its value, as in 2/9 = 0.222222."""
    text = figure_text(value)
    return f"{text} = {float(value):.6f}" if isinstance(value, Fraction) and "/" in text else text


def state_text(state: Any) -> str:
    if isinstance(state, Together):
        return "+".join(map(digit_text, state.digits))
    if isinstance(state, tuple):
        return f"({','.join(map(state_text, state))})"
    return str(state).replace(" ", "") if isinstance(state, ZTau) else shown(state, str)


def check_size(process: Process) -> None:
    if (states := len(process.states)) > MOST_DRAWN:
        raise ValueError(
            f"the chain has {states:,} states, and the limit for showing is {MOST_DRAWN}"
        )


def figure(name: str, process: Process, fault: str | None = None) -> Figure:
    check_size(process)
    title = f"The chain of {name}{f' ({fault})' if fault else ''}"
    if not _is_a_graph(process):
        note = f"A square is a move. A chain of over {_MOST_ARROWS} moves is not drawn as a graph."
        return Figure(title, Drawing(partial(_draw, process), size=(5, 5), notes=[note]))
    from koblitz_lab._analysis.chains.drawing import laid_out

    size = laid_out(*_moves(process)).inches
    return Figure(title, Drawing(partial(_draw, process), size=size, notes=_key(process)))


def _is_a_graph(process: Process) -> bool:
    pairs = {(state, edge.target) for state, edges in enumerate(process.edges) for edge in edges}
    return len(pairs) <= _MOST_ARROWS


def _moves(process: Process) -> "list[Move]":
    """The edges from one state to another, with a line for each thing that they write."""
    from koblitz_lab._analysis.chains.drawing import Move

    written: dict[tuple[int, int], dict[str, Any]] = defaultdict(lambda: defaultdict(int))
    heavy = set()
    for state, edges in enumerate(process.edges):
        for target, chance, weight, digits in edges:
            text = " ".join(map(state_text, digits)) if process.direction else f"{weight:+}"
            written[state, target][text and f" [{text}]"] += process.chances[chance]
            heavy |= {(state, target)} if weight else set()
    public = cache(lambda chance: figure_text(process.chances.public(chance)))
    return [
        Move(*pair, "\n".join(public(p) + text for text, p in lines.items()), pair in heavy)
        for pair, lines in written.items()
    ]


def _key(process: Process) -> list[str]:
    """What a reader needs who has the graph alone."""
    brackets = (
        f"the digits that it writes, if any, from the {process.direction} end"
        if process.direction
        else "the change in the least weight"
    )
    notes = [f"An arrow reads one symbol. It has its probability, and in brackets {brackets}."]
    texts = list(map(state_text, process.states))
    if max(map(len, texts)) <= _LONGEST_STATE and texts != [*map(str, range(len(texts)))]:
        names = (f"{number}:\N{NO-BREAK SPACE}{text}" for number, text in enumerate(texts))
        notes.append(f"The states are {', '.join(names)}.")
    return notes


def _draw(process: Process, axes: "Axes") -> None:
    from koblitz_lab._analysis.chains import drawing

    if _is_a_graph(process):
        drawing.graph(axes, drawing.laid_out(*_moves(process)), set(process.recurrent))
    else:
        drawing.matrix(axes, _moves(process), len(process.states))
