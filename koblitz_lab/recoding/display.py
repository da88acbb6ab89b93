"""How an expansion shows itself."""

from collections import defaultdict
from html import escape
from typing import TYPE_CHECKING

from koblitz_lab._checks import brief
from koblitz_lab.recoding.terms import Digit, Number, parts
from koblitz_lab.ztau.ring import ZTau

if TYPE_CHECKING:
    from koblitz_lab.recoding.expansion import Expansion

_MOST_DIGITS = 40

_STRIP = 40  # columns of a drawing, which then goes on below
_MOST_CELLS = 20_000
_MOST_EMPTY_ROWS = 16

# Translucent colours suit light and dark themes alike.
_TABLE = "border-collapse:collapse;table-layout:auto;width:auto;margin:4px 0;font:11px monospace"
_LABEL = "padding:0 3px;text-align:center;font-weight:normal;opacity:.65;white-space:nowrap"
_CELL = "padding:1px 2px;min-width:1.4em;text-align:center;border:1px solid #8884"
_POSITIVE, _NEGATIVE = ";background:#0072b255", ";background:#d55e0055"

_Rows = dict[str, dict[int, list[Digit]]]  # by label, then by the exponent of the first base


def summary(expansion: "Expansion") -> str:
    if len(expansion.bases) > 1:
        return f"<{_heading(expansion)}; weight {expansion.weight}>"
    row = [digit_text(digit) for digit in reversed(expansion.digits)] or ["0"]
    if len(row) > _MOST_DIGITS:
        row[_MOST_DIGITS // 2 : -_MOST_DIGITS // 2] = [f"… ({len(row)} digits) …"]
    return f"<{_heading(expansion)}, high to low: {' '.join(row)}; weight {expansion.weight}>"


def drawing(expansion: "Expansion") -> str | None:
    """HTML: a row of digits for one base, a grid of exponents for more. None if it is too large."""
    if expansion.length > _MOST_CELLS:
        return None
    rows = _digit_rows(expansion) if len(expansion.bases) == 1 else _exponent_rows(expansion)
    if len(rows) * expansion.length > _MOST_CELLS:
        return None
    columns = range(max(expansion.length, 1))[::-1]
    corner, blank = _base_text(expansion.bases[0]), "0" if len(expansion.bases) == 1 else ""
    strips = [
        _strip(corner, columns[start : start + _STRIP], rows, blank)
        for start in range(0, len(columns), _STRIP)
    ]
    caption = escape(f"{_heading(expansion)}; weight {expansion.weight}")
    return f'<div style="overflow-x:auto"><div>{caption}</div>{"".join(strips)}</div>'


def digit_text(digit: Digit) -> str:
    """A digit without spaces, in brackets unless it is one integer."""
    text = ",".join(map(str, parts(digit))).replace(" ", "")
    return f"({text})" if isinstance(digit, tuple) or "τ" in text else text


def _heading(expansion: "Expansion") -> str:
    bases = f"base{'s' * (len(expansion.bases) > 1)} {', '.join(map(_base_text, expansion.bases))}"
    return f"{expansion._name} of {_value_text(expansion.value)} in {bases}"


def _base_text(base: Number) -> str:
    """τ first, as the papers write τ − 1."""
    if isinstance(base, ZTau) and base.b == 1 and base.a:
        return f"τ {'+' if base.a > 0 else '-'} {abs(base.a)}"
    return str(base)


def _digit_rows(expansion: "Expansion") -> _Rows:
    """One row, or one for each scalar of a joint expansion."""
    labels = [f"scalar {i + 1}" for i in range(expansion._arity)] if expansion._arity else [""]
    rows: _Rows = {label: {} for label in labels}
    for exponent, digit in enumerate(expansion.digits):
        for label, part in zip(labels, parts(digit), strict=True):
            rows[label][exponent] = [part] if part else []
    return rows


def _exponent_rows(expansion: "Expansion") -> _Rows:
    """A row for each product of the further bases; with two bases, short gaps show too."""
    rows: dict[tuple[int, ...], dict[int, list[Digit]]] = defaultdict(dict)
    for digit, (first, *further) in expansion.terms:
        rows[tuple(further)].setdefault(first, []).append(digit)
    height = max(rows, default=(0,))[0] + 1
    if len(expansion.bases) == 2 and height - len(rows) <= _MOST_EMPTY_ROWS:
        rows = {(b,): rows[b,] for b in range(height)}
    names = [f"({_base_text(base)})" for base in expansion.bases[1:]]
    return {
        "".join(f"{name}<sup>{e}</sup>" for name, e in zip(names, exponents, strict=True)): row
        for exponents, row in rows.items()
    }


def _strip(corner: str, columns: range, rows: _Rows, blank: str) -> str:
    def label(text: object) -> str:
        return f'<th style="{_LABEL}">{text}</th>'

    lines = [[label(f"power of {corner}:"), *map(label, columns)]]
    for name, row in rows.items():
        lines.append([label(name), *(_cell(row.get(column, []), blank) for column in columns)])
    body = "".join(f'<tr style="background:none">{"".join(line)}</tr>' for line in lines)
    return f'<table style="{_TABLE}">{body}</table>'


def _cell(digits: list[Digit], blank: str) -> str:
    text = " ".join(map(digit_text, digits))
    tint = (_NEGATIVE if text.lstrip("(").startswith("-") else _POSITIVE) if digits else ""
    return f'<td style="{_CELL}{tint}">{text or blank}</td>'


def _value_text(value: Digit) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_value_text, value))})"
    if not isinstance(value, ZTau):
        return brief(value)
    bits = value.norm().bit_length()
    return str(value) if bits <= 128 else f"an element whose norm has {bits} bits"
