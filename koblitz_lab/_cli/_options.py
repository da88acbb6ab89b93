"""The options that several commands have."""

from functools import partial
from pathlib import Path

import click

count_option = partial(click.option, type=int, metavar="N")
name_option = partial(click.option, metavar="NAME")
folder_option = partial(click.option, "--out", type=click.Path(path_type=Path), metavar="DIR")

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed_option = count_option("--seed", default=1, help="The seed for what is random.")
mu_option = count_option("--mu", metavar="1|-1", help="The sign in τ² = μτ − 2, without a curve.")
