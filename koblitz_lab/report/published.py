"""What a paper says in one cell."""

from dataclasses import KW_ONLY, dataclass
from fractions import Fraction

from koblitz_lab._checks import integer_in

from .value import Value, parse

Printed = str | int | Fraction | Value


@dataclass(frozen=True)
class Published:
    """A figure as the paper prints it. Give decimals as text, which keeps their digits.

    `correction` is the figure that it should have printed, and `note` the evidence for that;
    without a correction, `note` says what was tried. `samples` is the paper's own sample size.
    """

    printed: Printed
    _: KW_ONLY
    correction: Printed | None = None
    note: str | None = None
    samples: int | None = None

    def __post_init__(self) -> None:
        text = self.value.text
        if self.corrected is not None and not (self.note or "").strip():
            raise ValueError(f"the correction of {text} needs a note that gives the evidence")
        if self.samples is not None:
            integer_in(self.samples, "samples", 1)

    @property
    def value(self) -> Value:
        return _read(self.printed)

    @property
    def corrected(self) -> Value | None:
        return None if self.correction is None else _read(self.correction)


def _read(printed: Printed) -> Value:
    if isinstance(printed, Value):
        return printed
    if isinstance(printed, bool) or not isinstance(printed, str | int | Fraction):
        raise TypeError(
            "a published figure must be text, which keeps its printed digits, an integer or "
            f"a Fraction, got {type(printed).__name__}"
        )
    return parse(str(printed))
