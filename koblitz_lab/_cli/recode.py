"""koblitz-lab recode"""

from typing import Any

from koblitz_lab._algebra.ring import ZPhi, ZTau
from koblitz_lab._cli._options import mu_option, name_option
from koblitz_lab._cli._output import emit_each
from koblitz_lab._cli._scalar_commands import given_scalars, scalar_command, split_options
from koblitz_lab._cli._scalars import is_integer
from koblitz_lab._recoding.display import digit_text
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.registry import recode, resolve
from koblitz_lab._recoding.terms import Digit, Term, ratio


@scalar_command("recode", "[OPTIONS] [RECODER] (SCALAR... | --file FILE)")
@name_option("--curve", help="A τ-adic recoder reduces scalars for this curve.")
@mu_option
def command(
    words: tuple[str, ...], curve: str | None, mu: int | None, as_json: bool, **source: Any
) -> None:
    """Expand scalars with a recoder, by default naf.

    Prints each expansion on a line: its digits from high to low, or in several bases its terms.
    The recoder's own options follow it, as in "wnaf --w 5". A joint recoder takes tuples, as 51,169
    or as columns of a file.
    """
    plain, options = split_options(words)
    is_named = plain and plain[0][:1].isalpha() and not is_integer(plain[0].split(",")[0])
    recoder = plain.pop(0) if is_named else "naf"
    chosen = resolve(recoder, options)
    count = max([len(source["columns"]), *(word.count(",") + 1 for word in plain)], default=1)
    if count < 2 or len(chosen.dealt(2)) > chosen.scalars:  # then 1,234 is no pair
        count = chosen.scalars

    def result(scalars: tuple[int, ...]) -> object:
        k = scalars if count > 1 else scalars[0]
        expansion = recode(k, recoder, curve=curve, mu=mu, **options)
        return _record(scalars, expansion) if as_json else _line(expansion)

    rows = given_scalars(plain, count=count, **source)
    emit_each(map(result, rows), as_json=as_json)


def _line(expansion: Expansion) -> str:
    if len(expansion.bases) == 1:
        return " ".join(map(digit_text, reversed(expansion.digits))) or "0"
    bases = [str(base) if str(base) in ("τ", "φ") else digit_text(base) for base in expansion.bases]
    terms = [_term_text(term, bases) for term in reversed(expansion.terms)]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _term_text(term: Term, bases: list[str]) -> str:
    powers = [f"{base}^{e}" for base, e in zip(bases, term.exponents, strict=True) if e]
    text = "*".join([digit_text(term.digit), *powers])
    return text.replace("1*", "", 1) if term.digit in (1, -1) else text


def _record(scalars: tuple[int, ...], expansion: Expansion) -> dict[str, Any]:
    # As text, since most readers of JSON would round them.
    texts = list(map(str, scalars))
    return {
        "scalar": texts if len(texts) > 1 else texts[0],
        "bases": _plain(expansion.bases),
        "weight": expansion.weight,
        "length": expansion.length,
        "digits": list(map(_plain, expansion.digits)) if len(expansion.bases) == 1 else None,
        "terms": [{"digit": _plain(d), "exponents": e} for d, e in expansion.terms],
    }


def _plain(digit: Digit | ZPhi) -> Any:
    if isinstance(digit, tuple):
        return list(map(_plain, digit))
    if isinstance(digit, ZTau):
        return {"a": digit.a, "b": digit.b, "mu": digit.mu} if digit.b else digit.a
    if isinstance(digit, ZPhi):
        return {"a": digit.a, "b": digit.b, "eigenvalue": str(digit.eigenvalue)}
    numerator, denominator = ratio(digit)
    return digit if denominator == 1 else {"numerator": numerator, "denominator": denominator}
