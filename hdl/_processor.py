"""`Processor`: the parameters that a user gives, checked and made into a design."""

from koblitz_lab._checks import integer_in, one_of
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.koblitz import KoblitzCurve
from koblitz_lab.hdl._design import Design
from koblitz_lab.hdl._fast.design import FastDesign
from koblitz_lab.hdl._paper.design import PaperDesign
from koblitz_lab.hdl._top import Top
from koblitz_lab.recoding.kleinian import MAX_B, checked_block_width

DESIGNS = "paper", "fast"

# Below this degree, n is too small beside the coordinates of δ for the reducer's estimates.
_LEAST_DEGREE = 11
_MOST_MULTIPLIERS = 8
_WIDEST_WINDOW = 6


class Processor(Top):
    """Takes integers k and points P of the subgroup, in step, and gives each kP.

    `design` is "paper" or "fast". Each multiplier makes `D` bits of a product in a cycle: by
    default 24, or m if that is less. The paper's design recodes blocks of `w` = 10 digits into the
    rows 0 to `j` = 3. The fast one has a window of `w` = 4 digits, and may have more `multipliers`.

    `scalar` and `converting` are in the clock domain "converter", and the other ports in "sync".
    Coordinates are in the normal basis, `kl.normal_basis(curve.field)`.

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
    ) -> None:
        self._name = one_of(design, "design", DESIGNS)
        super().__init__(_checked(curve, design, D, multipliers, w, j))

    @property
    def curve(self) -> KoblitzCurve:
        return self._design.curve

    @property
    def parameters(self) -> dict[str, str | int]:
        """The keyword arguments that make this processor, with the defaults filled in."""
        d = self._design
        rows = {"j": d.j} if isinstance(d, PaperDesign) else {}
        shared = {"D": d.digit_size, "multipliers": d.multipliers, "w": d.w}
        return {"design": self._name, **shared, **rows}

    @property
    def routines(self) -> dict[str, int]:
        """The instructions in each routine of the microcode, in the order that numbers them."""
        return {name: len(code) for name, code in self._design.microcode.routines.items()}

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        return f"Processor({self.curve.name}, {options})"


def design_of(processor: Processor) -> Design:
    if not isinstance(processor, Processor):
        raise TypeError(f"the processor must be an hdl.Processor, got {type(processor).__name__}")
    return processor._design


def _checked(
    curve: Curve, design: str, D: int | None, multipliers: int, w: int | None, j: int | None
) -> Design:
    if not isinstance(curve, Curve):
        raise TypeError(f"the curve must be one such as kl.curve('K-163'), got {curve!r:.60}")
    if not isinstance(curve, KoblitzCurve):
        raise ValueError(f"the processor needs a Koblitz curve, got {curve.name}")
    integer_in(curve.m, "the degree m of a processor's curve", _LEAST_DEGREE)
    try:
        _ = curve.order
    except ValueError as error:
        raise ValueError(f"the processor needs a subgroup of prime order, but {error}") from None

    size = integer_in(min(24, curve.m) if D is None else D, "the digit size D", 1, curve.m)
    units = integer_in(multipliers, "multipliers", 1, _MOST_MULTIPLIERS)
    if design == "fast":
        if j is not None:
            raise ValueError("the fast design has no rows, so it takes no j")
        width = integer_in(4 if w is None else w, "the window width w", 2, _WIDEST_WINDOW)
        return FastDesign(curve, size, units, width)
    if units != 1:
        raise ValueError(f"the paper's design has one multiplier; for {units}, use design='fast'")
    last_row = integer_in(3 if j is None else j, "j, the highest power of τ − μ,", 0, MAX_B)
    return PaperDesign(curve, size, units, checked_block_width(10 if w is None else w), last_row)
