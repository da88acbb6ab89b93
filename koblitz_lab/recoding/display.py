"""How an expansion shows itself."""

from typing import TYPE_CHECKING

from koblitz_lab._checks import brief
from koblitz_lab.recoding.terms import Digit, parts
from koblitz_lab.ztau.ring import ZTau

if TYPE_CHECKING:
    from koblitz_lab.recoding.expansion import Expansion

_MOST_DIGITS = 40


def summary(expansion: "Expansion") -> str:
    head = f"{expansion._name} of {_value_text(expansion.value)}"
    if len(expansion.bases) > 1:
        return (
            f"<{head} in bases {', '.join(map(str, expansion.bases))}; weight {expansion.weight}>"
        )
    row = [digit_text(digit) for digit in reversed(expansion.digits)] or ["0"]
    if len(row) > _MOST_DIGITS:
        row[_MOST_DIGITS // 2 : -_MOST_DIGITS // 2] = [f"… ({len(row)} digits) …"]
    (base,) = expansion.bases
    return f"<{head} in base {base}, high to low: {' '.join(row)}; weight {expansion.weight}>"


def digit_text(digit: Digit) -> str:
    """A digit without spaces, in brackets unless it is one integer."""
    text = ",".join(map(str, parts(digit))).replace(" ", "")
    return f"({text})" if isinstance(digit, tuple) or "τ" in text else text


def _value_text(value: Digit) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_value_text, value))})"
    if not isinstance(value, ZTau):
        return brief(value)
    bits = value.norm().bit_length()
    return str(value) if bits <= 128 else f"an element whose norm has {bits} bits"
