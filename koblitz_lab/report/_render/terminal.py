"""Plain text for a terminal."""

import shutil
import textwrap
from functools import partial

from koblitz_lab.report._grid import Grid
from koblitz_lab.report._render.layout import Group, Layout, Strip, one_line

_GAP = "  "


def table(table: Grid, title: str, width: int | None = None) -> str:
    layout, width = Layout(table), width or shutil.get_terminal_size(fallback=(120, 24)).columns
    fill = partial(textwrap.fill, width=width, break_on_hyphens=False)
    footer = "\n".join(fill(one_line(x), subsequent_indent="    ") for x in layout.footer)
    grids = map(_grid, layout.blocks(width))
    return paragraphs(one_line(title), fill(one_line(table.caption)), *grids, footer)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _grid(groups: list[Group]) -> str:
    lines = (_GAP.join(parts).rstrip() for parts in zip(*map(_group_lines, groups), strict=True))
    return "\n".join(lines).lstrip("\n")


def _group_lines(group: Group) -> list[str]:
    width = group.width - len(_GAP)
    heading, *rows = map(_GAP.join, zip(*map(_strip_lines, group.strips), strict=True))
    return [line.ljust(width) for line in [one_line(group.heading), heading, "─" * width, *rows]]


def _strip_lines(strip: Strip) -> list[str]:
    align, width = str.rjust if strip.right else str.ljust, strip.width
    return [align(one_line(text), width) for text in [strip.heading, *strip.texts]]
