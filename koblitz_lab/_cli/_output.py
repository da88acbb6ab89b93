"""Results go to standard output, as text or JSON; all else goes to standard error."""

import codecs
import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable

# One character for one where possible, so that columns stay in line.
_ASCII = str.maketrans("─−–—✓≈↻≠×·µ′⌊⌋⌈⌉", "----=~r#x*u'[][]") | str.maketrans(
    {"±": "+-", "≤": "<=", "≥": ">=", "√": "sqrt", "∞": "infinity", "…": "..."}
)


def emit(text: object, data: object, *, as_json: bool) -> None:
    """Print a result: `data` as JSON, or else `text`."""
    print(json.dumps(data, indent=2, allow_nan=False) if as_json else text)


def emit_each(results: Iterable[object], *, as_json: bool) -> None:
    """Print results as they come, one to a line. As JSON they make one array."""
    if not as_json:
        sys.stdout.writelines(f"{result}\n" for result in results)
        return
    before = "["
    for result in results:
        sys.stdout.write(f"{before}\n  {json.dumps(result)}")
        before = ","
    print("[]" if before == "[" else "\n]")


def say(message: str) -> None:
    """Tell the user something that is no part of the result."""
    print(message, file=sys.stderr)


def tolerate_closed_stderr() -> None:
    """Without this, `print` would put messages among the results, and workers could not start."""
    if sys.stderr is None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.set_inheritable(2, True)
        sys.stderr = os.fdopen(2, "w", closefd=False)


def tolerate_any_encoding() -> None:
    """Have a terminal that lacks τ print "tau"."""
    codecs.register_error("koblitz_lab.spell", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="koblitz_lab.spell")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", error.object[error.start : error.end])
    return "".join(map(_spelling, text)), error.end


def _spelling(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    plain = unicodedata.normalize("NFKD", character.translate(_ASCII)).translate(_ASCII)
    return plain.encode("ascii", "ignore").decode() or "?"
