"""Exact densities, from the Markov chain of a recoder's own transducer."""

from typing import Any

from koblitz_lab._curves.curve import Curve
from koblitz_lab.analysis.chains.carry_costs import carry_cost_process
from koblitz_lab.analysis.chains.markov import Chain
from koblitz_lab.analysis.chains.process import process_of
from koblitz_lab.recoding.families.minimal import Minimal
from koblitz_lab.recoding.registry import RecoderLike, resolve, setting_for

__all__ = ["Chain", "chain", "density"]


def chain(
    recoder: RecoderLike,
    *,
    probabilities: Any = None,
    mu: int | None = None,
    curve: Curve | str | None = None,
    **options: Any,
) -> Chain:
    """The Markov chain of a Transducer, or of a named recoder with its options.

    Input symbols are independent, and equally likely unless `probabilities` gives one for each, as
    a sequence or a mapping. They may be sympy expressions. For pairs of bits, those of 0 and 1 are
    enough. A τ-adic recoder takes `mu`, or the `curve` that has it.

    >>> kl.chain("naf")
    <chain of naf: 3 states, density 1/3, variance 2/27>
    """
    chosen, setting = resolve(recoder, options), setting_for(curve, mu)
    chosen.check(setting, chosen.scalars[0])
    if isinstance(chosen, Minimal) and not chosen.look_ahead:
        return Chain(chosen.name, carry_cost_process(chosen.least_weight(), probabilities))
    return Chain(chosen.name, process_of(chosen.transducer(setting.mu), probabilities))


def density(
    recoder: RecoderLike,
    *,
    probabilities: Any = None,
    mu: int | None = None,
    curve: Curve | str | None = None,
    **options: Any,
) -> Any:
    """The terms for each input symbol in the long run, exactly. The arguments are `chain`'s.

    >>> kl.density("jsf"), kl.density("wtnaf", w=5, mu=-1)
    (Fraction(1, 2), Fraction(1, 6))
    """
    return chain(recoder, probabilities=probabilities, mu=mu, curve=curve, **options).density
