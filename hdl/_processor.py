"""`Processor`: the parameters that a user gives, checked and made into a design."""

from collections.abc import Callable, Iterable
from inspect import signature
from typing import Any

from koblitz_lab._algebra.fields.prime import is_prime
from koblitz_lab._checks import integer_in, one_of
from koblitz_lab._curves.families.koblitz import KoblitzCurve
from koblitz_lab._curves.group import Curve
from koblitz_lab._formulas import Formula
from koblitz_lab._recoding.kleinian import MAX_B, checked_block_width
from koblitz_lab._recoding.recoder import checked_width
from koblitz_lab.hdl._design import Design
from koblitz_lab.hdl._fast.design import FastDesign
from koblitz_lab.hdl._field.bases import BASES
from koblitz_lab.hdl._paper.design import PaperDesign
from koblitz_lab.hdl._pipelined.design import PipelinedDesign
from koblitz_lab.hdl._programmable.design import ProgrammableDesign
from koblitz_lab.hdl._programmable.system import checked_system
from koblitz_lab.hdl._top import Top

# Below this degree, n is too small beside the coordinates of δ for the reducer's estimates.
_LEAST_DEGREE = 11
_MOST_MULTIPLIERS = 8
_MOST_PIPELINES = 2
_WIDEST_WINDOW = 6
_WIDEST_BUCKETED_WINDOW = 5


class Processor(Top):
    """Takes integers k and points P of the subgroup, in step, and gives each kP.

    The `design` "paper" recodes blocks of `w` = 10 digits into the rows 0 to `j` = 3. "fast" has a
    window of `w` = 4 digits, and may have more `multipliers`. Both work in the normal basis, where
    a multiplier makes `D` bits of a product in a cycle: by default 24, or m if that is less.
    "pipelined" works in the polynomial basis, and has `w` = 4. Each of its one or two
    `multipliers` starts a product in every cycle.

    "programmable" runs the tape of any method. Its `basis` is "normal", the default, or
    "polynomial". `formulas` are Formulas or their names, in one system of coordinates, and built-in
    ones serve for whatever they leave out. By default they are the xs formulas.

    `scalar` and `converting` are in the clock domain "converter", and the other ports in "sync".
    Coordinates are in the design's basis; the normal one is `kl.normal_basis(curve.field)`.

    >>> Processor(kl.curve("K-163"), design="fast", multipliers=4)
    Processor(K-163, design='fast', D=24, multipliers=4, w=4)
    """

    # One that only names a cached simulator is never elaborated, and that is no mistake.
    _MustUse__silence = True

    def __init__(
        self,
        curve: Curve,
        *,
        design: str = "paper",
        D: int | None = None,
        multipliers: int = 1,
        w: int | None = None,
        j: int | None = None,
        basis: str | None = None,
        formulas: Iterable[Formula | str] | None = None,
    ) -> None:
        make = DESIGNS[one_of(design, "design", DESIGNS)]
        units = integer_in(multipliers, "multipliers", 1, _MOST_MULTIPLIERS)
        options: dict[str, object]
        options = {"D": D, "multipliers": units if units > 1 else None, "w": w, "j": j}
        options |= {"formulas": formulas}
        given = {name: value for name, value in options.items() if value is not None}
        for name in given:
            if name not in signature(make).parameters:
                raise ValueError(f"the {design} design {_LACKS[name]}, so it takes no {name}")
        if basis is not None and "basis" in signature(make).parameters:
            given["basis"] = basis
        made = make(_checked_curve(curve), **given)
        if basis is not None and one_of(basis, "basis", BASES) != made.basis.name:
            raise ValueError(f"the {design} design works in the {made.basis.name} basis alone")
        super().__init__(made)

    @property
    def curve(self) -> KoblitzCurve:
        return self._design.curve

    @property
    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this processor, with the defaults filled in."""
        return self._design.parameters

    @property
    def routines(self) -> dict[str, int]:
        """The instructions in each routine of the microcode, in the order that numbers them."""
        return self._design.microcode.lengths

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        return f"Processor({self.curve.name}, {options})"


def design_of(processor: Processor) -> Design:
    if not isinstance(processor, Processor):
        raise TypeError(f"the processor must be an hdl.Processor, got {type(processor).__name__}")
    return processor._design


def _checked_curve(curve: Curve) -> KoblitzCurve:
    if not isinstance(curve, Curve):
        raise TypeError(f"the curve must be one such as kl.curve('K-163'), got {curve!r:.60}")
    if not isinstance(curve, KoblitzCurve):
        raise ValueError(
            "the processor needs a Koblitz curve, y² + xy = x³ + ax² + 1 over GF(2^m) with a = 0 or"
            f" 1, in that very form; got {curve.name}"
        )
    integer_in(curve.m, "the degree m of a processor's curve", _LEAST_DEGREE)
    # The reducer, the formulas and the driver's test of a point all count on this.
    needs = "the processor needs a subgroup of prime order with the cofactor 2 or 4, but"
    if not is_prime(curve.m):
        raise ValueError(f"{needs} {curve.name} has none, since its degree {curve.m} is not prime")
    if not is_prime(curve.delta.norm()):
        raise ValueError(f"{needs} on {curve.name} the number of points of odd order is not prime")
    return curve


def _digit_size(curve: KoblitzCurve, D: int | None) -> int:
    return integer_in(min(24, curve.m) if D is None else D, "the digit size D", 1, curve.m)


def _paper(curve: KoblitzCurve, D: int | None = None, w: int = 10, j: int = 3) -> Design:
    last_row = integer_in(j, "j, the highest power of τ − μ,", 0, MAX_B)
    return PaperDesign(curve, _digit_size(curve, D), checked_block_width(w), last_row)


def _fast(curve: KoblitzCurve, D: int | None = None, multipliers: int = 1, w: int = 4) -> Design:
    width = checked_width(w, most=_WIDEST_WINDOW)
    return FastDesign(curve, _digit_size(curve, D), multipliers, width)


def _pipelined(curve: KoblitzCurve, multipliers: int = 1, w: int = 4) -> Design:
    integer_in(multipliers, "the multipliers of the pipelined design", 1, _MOST_PIPELINES)
    width = checked_width(w, most=_WIDEST_BUCKETED_WINDOW)
    return PipelinedDesign(curve, multipliers, width)


def _programmable(
    curve: KoblitzCurve,
    basis: str = "normal",
    D: int | None = None,
    multipliers: int = 1,
    formulas: Iterable[Formula | str] | None = None,
) -> Design:
    system = checked_system(formulas, curve)
    if one_of(basis, "basis", BASES) == "normal":
        return ProgrammableDesign(curve, basis, _digit_size(curve, D), multipliers, system)
    if D is not None or multipliers > 1:
        raise ValueError(
            "in the polynomial basis one multiplier makes a whole product in each cycle, so there"
            " is no D, and no more multipliers"
        )
    return ProgrammableDesign(curve, basis, curve.m, multipliers, system)


DESIGNS: dict[str, Callable[..., Design]] = {
    "paper": _paper,
    "fast": _fast,
    "pipelined": _pipelined,
    "programmable": _programmable,
}

# Why a design that does not take an option has no use for it.
_LACKS = {
    "D": "makes a whole product in each cycle",
    "multipliers": "has one multiplier, unlike design='fast'",
    "w": "leaves the recoding to the method",
    "j": "has no rows",
    "formulas": "has its formulas built in, unlike design='programmable'",
}
