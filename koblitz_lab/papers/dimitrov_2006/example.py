"""The worked example of section 3.1, and its figure."""

from functools import partial
from typing import TYPE_CHECKING

from koblitz_lab._curves.making import koblitz_curve
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.kleinian import block_table
from koblitz_lab._recoding.registry import recode
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers._slips import slip
from koblitz_lab.papers.dimitrov_2006.weights import K163
from koblitz_lab.report import Computed, Drawing, Figure, Published

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_K = 6465
_SMALL_CURVE = koblitz_curve(17, 1)
_WIDTH = 7
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _power(base: str, exponent: int) -> str:
    return {0: "", 1: base}.get(exponent, base + str(exponent).translate(_SUPERSCRIPTS))


def _written(expansion: Expansion) -> str:
    """A sum of terms ±τ^a (τ − 1)^b, by increasing b and then a, as the paper orders them."""
    text = "".join(
        f" {'+' if digit == 1 else '−'} {''.join(map(_power, ('τ', '(τ − 1)'), exponents)) or 1}"
        for digit, exponents in expansion.terms
    )
    return text.removeprefix(" + ") if text.startswith(" +") else f"−{text[3:]}"


def _blocks() -> list[int]:
    """The unsigned digits of ξ in sevens, low end first."""
    bits = sum(
        1 << term.exponents[0] for term in recode(_K, "tau-unsigned", curve=_SMALL_CURVE).terms
    )
    return [bits % 2**_WIDTH, bits >> _WIDTH]


@item(
    "example",
    "The expansions of 6465",
    published={
        "6465 modulo δ, m = 163": Published(
            "−104 + 50τ",
            correction=_K,
            finding=slip(
                "The example of section 3.1 reduces 6465 for m = 17, and not for m = 163.",
                "6465 is far smaller than (τ¹⁶³ − 1)/(τ − 1), so on K-163 it is its own remainder,"
                " and −104 + 50τ gives another point. The rest of the example holds for"
                " −104 + 50τ.",
            ),
        ),
        "6465 modulo δ, m = 17": "−104 + 50τ",
        "greedy": "τ⁸(τ − 1) + τ²(τ − 1)² + τ⁸(τ − 1)⁶",
        "unsigned expansion": "τ² + τ⁵ + τ⁹ + τ¹¹ + τ¹² + τ¹³",
        "blocking, w = 7: value": "−104 + 50τ",
        "blocking, w = 7: terms": 3,
    },
)
def example(run: Run) -> Results:
    """δ is (τ^m − 1)/(τ − 1). The expansions are of ξ = −104 + 50τ, with powers of τ − 1 up to the
    sixth."""
    xi = _SMALL_CURVE.reduce(_K)
    blocking = recode(xi, "blocking", w=_WIDTH)
    yield "6465 modulo δ, m = 163", str(K163.reduce(_K))
    yield "6465 modulo δ, m = 17", str(xi)
    yield "greedy", _written(recode(xi, "greedy"))
    yield "unsigned expansion", _written(recode(xi, "tau-unsigned"))
    yield "blocking, w = 7: value", str(blocking.value)
    yield "blocking, w = 7: terms", blocking.weight
    yield "ξP = 6465P on K-163", xi * K163.G == _K * K163.G


@item(
    "figure-1",
    "The expansion of −104 + 50τ by Algorithm 4",
    published={
        ("right block", "digits"): "τ² + τ⁵",
        ("right block", "terms"): 1,
        ("right block", "expansion"): "τ²(τ − 1)²",
        ("left block", "digits"): "τ² + τ⁴ + τ⁵ + τ⁶",
        ("left block", "terms"): 2,
    },
)
def figure_1(run: Run) -> Results:
    """Each block of seven unsigned digits is replaced by a minimal expansion."""
    table = block_table(w=_WIDTH)
    ties = "The paper's τ(τ − 1) + τ(τ − 1)⁶ is another of this block's forms with two terms."
    for side, block, note in zip(("right", "left"), _blocks(), (None, ties), strict=True):
        entry = table[block]
        yield f"{side} block", "digits", _written(recode(entry.value, "tau-unsigned"))
        yield f"{side} block", "terms", entry.weight
        yield f"{side} block", "expansion", Computed(_written(entry), note=note)
    xi = _SMALL_CURVE.reduce(_K)
    panels = {
        "unsigned digits": recode(xi, "tau-unsigned"),
        "blocking, w = 7": recode(xi, "blocking", w=_WIDTH),
        "greedy, which gives the paper's terms": recode(xi, "greedy"),
    }
    yield Figure(
        "−104 + 50τ on the grid of exponents",
        *(Drawing(partial(_grid, e), title=title, size=(4.2, 2.1)) for title, e in panels.items()),
    )


def _grid(expansion: Expansion, axes: "Axes") -> None:
    from matplotlib.patches import Rectangle

    columns, rows = 2 * _WIDTH, 7
    for digit, (a, *further) in expansion.terms:
        b, positive = sum(further), digit == 1
        axes.add_patch(Rectangle((a - 0.5, b - 0.5), 1, 1, color="C0" if positive else "C1"))
        axes.text(a, b, "+1" if positive else "−1", color="white", ha="center", va="center")
    axes.set(xlim=(columns - 0.5, -0.5), ylim=(rows - 0.5, -0.5), aspect="equal")
    axes.set(xticks=range(columns), yticks=range(rows))
    axes.set(xlabel="power of τ", ylabel="power of τ − 1")
    axes.set_xticks([a - 0.5 for a in range(columns + 1)], minor=True)
    axes.set_yticks([b - 0.5 for b in range(rows + 1)], minor=True)
    axes.grid(which="minor")
    axes.tick_params(which="both", length=0)
    axes.axvline(_WIDTH - 0.5, color="black", linewidth=1.2)
