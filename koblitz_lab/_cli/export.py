"""koblitz-lab export"""

import sys
from pathlib import Path
from typing import Any

import click

import koblitz_lab as kl
from koblitz_lab._cli._options import count_option, name_option
from koblitz_lab._cli._scalar_commands import open_command, split_options


@open_command("export")
@name_option("--curve", default="K-233", help="A named curve.")
@name_option("--method", help="A named method.  [default: wtnaf, or else wnaf]")
@name_option("--prefix", default="koblitz", help="Starts every name in the file.")
@click.option("--fixed-base", is_flag=True, help="Multiply G, from a constant table.")
@count_option("--scalars", help="Make a sum of N products.")
@click.option("--out", metavar="FILE", help="Write this file.  [default: standard output]")
def command(words: tuple[str, ...], method: str | None, out: str | None, **target: Any) -> None:
    """Write a method as one file of C. It is not constant-time.

    The method's own options follow it, as in --method wtnaf --w 5 --coordinates lambda.
    """
    plain, options = split_options(words)
    if plain:
        raise ValueError(f"export takes options alone, got {plain[0]!r:.60}; try --method")
    text = kl.export_c(method, **target, **options)
    if out is None:
        sys.stdout.write(text)
    else:
        Path(out).write_text(text, encoding="ascii")
