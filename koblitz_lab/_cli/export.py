"""koblitz-lab export"""

import sys
from pathlib import Path

import click

import koblitz_lab as kl
from koblitz_lab._cli._scalar_commands import open_command, split_options


@open_command("export")
@click.option("--curve", metavar="NAME", default="K-233", show_default=True, help="A named curve.")
@click.option("--method", metavar="NAME", help="A named method.  [default: wtnaf, or else wnaf]")
@click.option("--prefix", metavar="NAME", default="koblitz", help="Starts every name in the file.")
@click.option("--fixed-base", is_flag=True, help="Multiply G, from a constant table.")
@click.option("--scalars", type=int, metavar="N", help="Make a sum of N products.")
@click.option("--out", metavar="FILE", help="Write this file.  [default: standard output]")
def command(
    words: tuple[str, ...],
    curve: str,
    method: str | None,
    prefix: str,
    fixed_base: bool,
    scalars: int | None,
    out: str | None,
) -> None:
    """Write a method as one file of C. It is not constant-time.

    The method's own options follow it, as in --method wtnaf --w 5 --coordinates lambda.
    """
    plain, options = split_options(words)
    if plain:
        raise ValueError(f"export takes options alone, got {plain[0]!r:.60}; try --method")
    text = kl.export_c(
        method, curve=curve, prefix=prefix, fixed_base=fixed_base, scalars=scalars, **options
    )
    if out is None:
        sys.stdout.write(text)
    else:
        Path(out).write_text(text, encoding="ascii")
