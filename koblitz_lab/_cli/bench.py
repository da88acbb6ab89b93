"""koblitz-lab bench"""

import os
from pathlib import Path

import click

from koblitz_lab._bench import presentation
from koblitz_lab._bench.benchmark import run_benchmark
from koblitz_lab._checks import one_of
from koblitz_lab._cli._options import count_option, json_option, name_option, seed_option
from koblitz_lab._cli._output import emit, say
from koblitz_lab._curves.named import curve
from koblitz_lab._curves.standards import MAIN_PRIME, NIST_KOBLITZ, NIST_RANDOM
from koblitz_lab._native.backends import backend, backends, usable

_USUAL_CURVES = (*NIST_KOBLITZ, *NIST_RANDOM, *MAIN_PRIME, "Curve25519", "BLS12-381", "BN254")


@click.command("bench")
@name_option("--curve", "names", multiple=True, help="Repeat it for several.")
@name_option("--backend", "chosen", multiple=True, help="Repeat it for several.")
@count_option("--rounds", type=click.IntRange(1), default=15, help="Each figure is the best of N.")
@seed_option
@click.option(
    "--plot",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Draw the results, as .svg, .pdf or .png.",
)
@json_option
def command(
    names: tuple[str, ...],
    chosen: tuple[str, ...],
    rounds: int,
    seed: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Time this package and OpenSSL, taking turns.

    Takes NIST's curves, secp160r1, secp256k1, Curve25519, BLS12-381 and BN254, and every back end
    of this processor, unless some are named. On the curves of proof systems it times large sums
    too, beside blst if its shared library is found, or named in KOBLITZ_LAB_BLST.
    """
    backend()  # a bad KOBLITZ_LAB_BACKEND is an error now, not minutes in
    if plot:
        one_of(plot.suffix.lower(), "kind of plot file", [".svg", ".pdf", ".png"])
        if not os.access(plot.parent, os.W_OK):
            raise ValueError(f"cannot write the plot into {plot.parent}")
    result = run_benchmark(
        list(dict.fromkeys(map(curve, names or _USUAL_CURVES))),
        list(dict.fromkeys(map(usable, chosen or backends()))),
        rounds=rounds,
        seed=seed,
    )
    for note in result.notes:
        say(f"{note}; going on without the comparison")
    text = "\n\n".join(table.to_text() for table in presentation.tables(result))
    emit(text, presentation.to_json(result), as_json=as_json)
    if plot:
        presentation.figure(result).save(plot)
        say(f"The plot is in {plot}")
