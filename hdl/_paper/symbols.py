"""The paper's κ-symbols. Each but a row change stands for S ← τ^d(S + sP)."""

from amaranth.lib import data, enum

from koblitz_lab.recoding.expansion import Expansion

D_BITS = 6
D_MAX = (1 << D_BITS) - 1


class Step(enum.Enum, shape=2):  # type: ignore[call-arg]
    """The s of a symbol. A row change ends every row, the last one too."""

    NOTHING = 0
    ROW_CHANGE = 1
    ADD = 2
    SUBTRACT = 3


KAPPA = data.StructLayout({"d": D_BITS, "s": Step})


def kappa_symbols(expansion: Expansion, j: int) -> list[int]:
    """Rows 0 to j of an expansion in τ and τ − μ, each from its highest power of τ down."""
    symbols = []
    for row in range(j + 1):
        from_below, previous = [(Step.ROW_CHANGE, 0)], 0
        in_row = [(t.exponents[0], t.digit) for t in expansion.terms if t.exponents[1] == row]
        for exponent, digit in sorted(in_row):
            while exponent - previous > D_MAX:
                from_below.append((Step.NOTHING, D_MAX))
                previous += D_MAX
            from_below.append((Step.ADD if digit == 1 else Step.SUBTRACT, exponent - previous))
            previous = exponent
        symbols += [step.value << D_BITS | d for step, d in reversed(from_below)]
    return symbols
