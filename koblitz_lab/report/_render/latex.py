"""LaTeX that pdflatex compiles, with booktabs rules."""

import re
import textwrap

from koblitz_lab.report._grid import Grid
from koblitz_lab.report._render.latex_text import escape
from koblitz_lab.report._render.layout import Group, Layout, Strip

_PACKAGES = r"\usepackage{amsmath,amssymb,array,booktabs,longtable}"
_LINE_CHARACTERS = 100
_MOST_FLOATING_ROWS = 30  # a float cannot break across pages
_NARROWEST_HEADING = 20
_NUMBERED = re.compile(r"((?:Table|Figure|Algorithm|Section|Theorem) [\d.]+): (.+)", re.S)


def document(table: Grid) -> str:
    preamble = [
        r"\documentclass{article}",
        r"\usepackage[T1]{fontenc}",
        r"\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
        r"\usepackage[a4paper,margin=18mm]{geometry}",
        _PACKAGES,
        r"\begin{document}",
    ]
    return "\n".join([*preamble, *_lines(table), r"\end{document}", ""])


def table(table: Grid) -> str:
    return "\n".join([rf"% Needs \usepackage[T1]{{fontenc}} and {_PACKAGES}", *_lines(table), ""])


def _lines(table: Grid) -> list[str]:
    layout = Layout(table)
    blocks = layout.blocks(_LINE_CHARACTERS)
    caption = rf"\caption{{{escape(_caption(table.title))}}}"
    remarks = [line for line in [table.caption, *layout.footer] if line]
    footer = [rf"{{\footnotesize\raggedright\noindent {escape(line)}\par}}" for line in remarks]
    if len(table.rows) * len(blocks) + len(footer) <= _MOST_FLOATING_ROWS:
        return _floating(blocks, caption, footer)
    return _long(blocks, caption, footer)


def _caption(title: str) -> str:
    """LaTeX numbers a table itself, so a paper's own number goes last."""
    if not (numbered := _NUMBERED.fullmatch(title)):
        return title
    place, rest = numbered.groups()
    capital = rest[0].upper() if re.match("[a-z]{3}", rest) else rest[0]
    return f"{capital}{rest[1:]} ({place} of the paper)"


def _floating(blocks: list[list[Group]], caption: str, footer: list[str]) -> list[str]:
    lines = [r"\begin{table}[htbp]", r"\centering\small", caption, r"\smallskip"]
    for block in blocks:
        lines += [rf"\begin{{tabular}}{{{_columns(block)}}}", *_head(block), *_body(block)]
        lines += [r"\end{tabular}\par\medskip"]
    return [*lines, *footer, r"\end{table}"]


def _long(blocks: list[list[Group]], caption: str, footer: list[str]) -> list[str]:
    lines = [r"\begingroup\small"]
    for block in blocks:
        if block is not blocks[0]:
            lines += [r"\addtocounter{table}{-1}"]  # the blocks are one table
        # An unprinted row of the longest texts lines the head up in pdflatex's first pass.
        longest = " & ".join(escape(max(strip.texts, key=len)) for strip in _strips(block))
        lines += [rf"\begin{{longtable}}{{{_columns(block)}}}", rf"{longest} \kill"]
        lines += [rf"{caption}\\"] if block is blocks[0] else []
        lines += [*_head(block), r"\endfirsthead", *_head(block), r"\endhead"]
        lines += [*_body(block), r"\end{longtable}"]
    return [*lines, *footer, r"\endgroup"]


def _strips(block: list[Group]) -> list[Strip]:
    return [strip for group in block for strip in group.strips]


def _columns(block: list[Group]) -> str:
    """Natural widths; but if those overflow the line, the wide columns wrap in what is left."""
    strips = _strips(block)
    fair_share = _LINE_CHARACTERS // len(strips)
    wide = sum(strip.width for strip in strips if strip.width > fair_share)
    excess = sum(strip.width + 2 for strip in strips) - 2 - _LINE_CHARACTERS
    columns = ""
    for strip in strips:
        if excess > 0 and strip.width > fair_share:
            share = 0.95 * max(wide - excess, fair_share) * strip.width / wide / _LINE_CHARACTERS
            columns += rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"
        else:
            columns += "r" if strip.right else "l" if strip.heading else "@{~}l"
    return f"@{{}}{columns.removeprefix('@{~}')}@{{}}"


def _head(block: list[Group]) -> list[str]:
    lines = [r"\toprule"]
    if any(group.heading for group in block):
        spans, rules, first = [], "", 1
        for group in block:
            count = len(group.strips)
            spans.append(rf"\multicolumn{{{count}}}{{c}}{{{_heading(group)}}}")
            rules += rf"\cmidrule(lr){{{first}-{first + count - 1}}}" if group.heading else ""
            first += count
        lines += [" & ".join(spans) + r" \\", rules]
    return [*lines, _row([strip.heading for strip in _strips(block)]), r"\midrule"]


def _heading(group: Group) -> str:
    """In lines that are no wider than the columns below it."""
    below = min(sum(strip.width + 2 for strip in group.strips), _LINE_CHARACTERS // 2)
    lines = textwrap.wrap(group.heading, max(below, _NARROWEST_HEADING), break_on_hyphens=False)
    text = r" \\ ".join(map(escape, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}c@{{}}}}{text}\end{{tabular}}" if lines[1:] else text


def _body(block: list[Group]) -> list[str]:
    rows = zip(*(strip.texts for strip in _strips(block)), strict=True)
    return [*(_row(list(row)) for row in rows), r"\bottomrule"]


def _row(texts: list[str]) -> str:
    return " & ".join(map(escape, texts)) + r" \\"
