"""koblitz-lab reproduce"""

from typing import Any

import click

from koblitz_lab._cli._options import count_option, folder_option, json_option, seed_option
from koblitz_lab._cli._output import emit, say
from koblitz_lab.papers import reproduce, select


@click.command("reproduce")
@click.argument("names", nargs=-1, metavar="[PAPER[/ITEM]]...")
@click.option("--quick", is_flag=True, help="Take small samples.")
@click.option("--full", is_flag=True, help="Take the papers' own sample sizes.")
@folder_option(default="report", help="The folder for the report.")
@click.option("--overwrite", is_flag=True, help="Replace items of a greater effort in DIR too.")
@seed_option
@count_option("--workers", help="Processes.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Sample on this Dask cluster.")
@click.option("--list", "only_list", is_flag=True, help="List the items, and compute nothing.")
@json_option
def command(names: tuple[str, ...], only_list: bool, as_json: bool, **options: Any) -> None:
    """Compute the papers' tables and figures again.

    Prints each beside the published one, and adds it to the report in DIR, whose other items stay.
    Without a name, takes every paper. A PAPER that ends in .py is a file of your own.
    """
    if only_list:
        _list(names, as_json)
        return
    report = reproduce(*names, **options)
    emit(report, report.to_dict(), as_json=as_json)
    say(f"The report is in {options['out'] / 'index.html'}")


def _list(names: tuple[str, ...], as_json: bool) -> None:
    titles = {paper.id_of(item): item.title for paper in select(*names) for item in paper.items}
    width = max(map(len, titles), default=0)
    emit(
        "\n".join(f"{id:{width}}  {title}" for id, title in titles.items()),
        [{"id": id, "title": title} for id, title in titles.items()],
        as_json=as_json,
    )
