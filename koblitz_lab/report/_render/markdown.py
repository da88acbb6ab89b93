"""Markdown, with GitHub's pipe tables."""

import re

from koblitz_lab.report._grid import Grid
from koblitz_lab.report._render.layout import Layout, Strip, one_line

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?=[ -]|$)")


def table(table: Grid) -> str:
    layout = Layout(table)
    strips = [layout.labels]
    for group in layout.groups():
        for strip in group.strips:
            heading = ": ".join(filter(None, [strip.heading and group.heading, strip.heading]))
            strips.append(Strip(heading, strip.texts, strip.right))
    grid = "\n".join(f"| {' | '.join(row)} |" for row in zip(*map(_lines, strips), strict=True))
    parts = [f"### {_escape(table.title)}", _paragraph(table.caption), grid]
    return "\n\n".join(filter(None, [*parts, *map(_paragraph, layout.footer)])) + "\n"


def _lines(strip: Strip) -> list[str]:
    heading, *texts = map(_escape, [strip.heading, *strip.texts])
    width = max(3, *map(len, [heading, *texts]))
    rule = "-" * (width - 1) + (":" if strip.right else "-")
    align = str.rjust if strip.right else str.ljust
    return [align(text, width) for text in [heading, rule, *texts]]


def _paragraph(text: str) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _escape(text))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
