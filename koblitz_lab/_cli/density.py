"""koblitz-lab density"""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import click

from koblitz_lab._analysis.chains import chain
from koblitz_lab._analysis.chains.display import state_text, with_decimal
from koblitz_lab._cli._options import count_option, json_option, mu_option, name_option
from koblitz_lab._cli._output import emit
from koblitz_lab._cli._scalar_commands import open_command, split_options
from koblitz_lab._cli._scalars import long_decimals


@open_command("density", "[OPTIONS] RECODER")
@name_option("--curve", help="Gives a τ-adic recoder its μ.")
@mu_option
@click.option("--probabilities", metavar="P,P...", help="Of the input symbols, as 1/3,2/3.")
@count_option("--bits", help="Give the weights of N-bit scalars too.")
@click.option("--chain", "with_chain", is_flag=True, help="Show the Markov chain too.")
@json_option
@long_decimals()
def command(
    words: tuple[str, ...],
    curve: str | None,
    mu: int | None,
    probabilities: str | None,
    bits: int | None,
    with_chain: bool,
    as_json: bool,
) -> None:
    """Derive a recoder's exact density, and its variance for each digit.

    The recoder's own options follow it, as in "wnaf --w 5" or "minimal --digits 1,3,5".
    """
    names, options = split_options(words)
    if len(names) != 1:
        raise ValueError(f"give one recoder, such as jsf, got {len(names)}")
    if isinstance(options.get("digits"), int):
        options["digits"] = [options["digits"]]
    (recoder,) = names
    found = chain(recoder, curve=curve, mu=mu, probabilities=_fractions(probabilities), **options)

    figures = {"density": found.density, "variance": found.variance}
    lines = [f"{label:10}{with_decimal(figure)}" for label, figure in figures.items()]
    lines.append(f"{'states':10}{len(found.states)}")
    data: dict[str, Any] = {
        "recoder": recoder,
        **{label: {"text": str(x), "value": float(x)} for label, x in figures.items()},
        "states": len(found.states),
    }
    if bits is not None:
        shares = found.distribution(bits)
        mean = float(sum(weight * share for weight, share in shares.items()))
        lines += ["", f"the mean weight at {bits} bits is {mean:.6f}", "weight  chance"]
        lines += [f"{weight:6}  {_decimal(share)}" for weight, share in shares.items()]
        data |= {"mean": mean, "distribution": {w: str(share) for w, share in shares.items()}}
    if with_chain and as_json:
        data["chain"] = {
            "matrix": [list(map(str, row)) for row in found.matrix],
            "states": list(map(state_text, found.states)),
            "stationary": list(map(str, found.stationary)),
        }
    elif with_chain:
        lines += ["", found.table().to_text()]
    emit("\n".join(lines), data, as_json=as_json)


def _decimal(share: Fraction) -> str:
    """A float would round the rarest weights' chances to zero."""
    return f"{Decimal(share.numerator) / share.denominator:.6g}"


def _fractions(text: str | None) -> list[Fraction] | None:
    if text is None:
        return None
    try:
        if "e" not in text.lower():  # a huge exponent would take for ever
            return [Fraction(word) for word in text.split(",")]
    except (ValueError, ZeroDivisionError):
        pass
    raise ValueError(f"probabilities are written like 1/3,2/3 or 0.3,0.7, got {text!r:.60}")
