"""koblitz-lab prove"""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from koblitz_lab._cli._options import json_option
from koblitz_lab._cli._output import emit, say
from koblitz_lab._formulas import Formula, formula_files, load_formula
from koblitz_lab._progress import progress

_STATUS = {"proved": 0, "refuted": 1, "unreadable": 2}


@click.command("prove")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--assume",
    multiple=True,
    metavar="TEXT",
    help="One more assumption for every formula, as 'd is not a square'.",
)
@json_option
def command(paths: tuple[Path, ...], assume: tuple[str, ...], as_json: bool) -> None:
    """Prove formulas, and find their costs and exceptions.

    Each path is a file in the format of the Explicit-Formulas Database, or a folder of them. The
    status is 1 if a formula is refuted, and 2 if one cannot be read or is past a limit.
    """
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    texts, records = [], []
    for file in progress(files, desc="proving", unit="formula", delay=0.5):
        try:
            formula = load_formula(file, assume=assume)
            text, record = _text(formula), _record(formula)
        except (ValueError, OSError) as error:
            message = str(error) if str(file) in str(error) else f"{file}: {error}"
            text, record = "unreadable", {"verdict": "unreadable", "error": message}
        texts.append(f"{file}\n{indent(text, '  ')}")
        records.append({"path": str(file), **record})

    for record in records:
        if "error" in record:
            say(f"koblitz-lab: {record['error']}")
    tally = Counter(dict.fromkeys(("proved", "refuted"), 0))
    tally.update(record["verdict"] for record in records)
    summary = ", ".join(f"{count} {verdict}" for verdict, count in tally.items())
    emit("\n".join([*texts, summary]), {"formulas": records, **tally}, as_json=as_json)
    raise click.exceptions.Exit(max(_STATUS[record["verdict"]] for record in records))


def _files(path: Path) -> list[Path]:
    files = formula_files(path) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path} holds no formula; one is a file SHAPE/SYSTEM/OPERATION/NAME")
    return files


def _text(formula: Formula) -> str:
    proof = formula.prove()
    verdict, *evidence = str(proof).splitlines()
    lines = [verdict, f"cost:     {formula.cost}", *evidence]
    for exception in proof.exceptions if proof else ():
        meaning = f"  ({exception.meaning})" if exception.meaning else ""
        lines.append(f"fails if: {exception}{meaning}")
    if proof.complete_if:
        lines.append(f"complete if {' and '.join(proof.complete_if)}")
    elif proof and not proof.exceptions:
        lines.append("complete: it has no exceptions")
    return "\n".join(lines)


def _record(formula: Formula) -> dict[str, Any]:
    proof = formula.prove()
    return {
        "verdict": "proved" if proof else "refuted",
        "claim": proof.claim,
        "source": formula.source,
        "assumptions": proof.assumptions,
        "cost": {"text": str(formula.cost), **asdict(formula.cost)},
        "exceptions": list(map(_exception, proof.exceptions)) if proof else None,
        "complete_if": proof.complete_if,
        "counterexample": proof.counterexample and asdict(proof.counterexample),
    }


def _exception(condition: Any) -> dict[str, Any]:
    polynomials = list(map(str, condition.polynomials))
    return {"text": str(condition), "polynomials": polynomials, "meaning": condition.meaning}
