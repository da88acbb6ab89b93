"""Writing C: the templates, numbers as words, and users' text made harmless.

In a template `$name` is a name at the file's scope, which gets the prefix. A template may define
more than a method needs, since `finished` drops every definition that nothing uses.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jinja2

from koblitz_lab._export.layout import WIDTH, laid_out

_KEYWORDS = """
    alignas alignof asm auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int long nullptr register restrict return short
    signed sizeof static struct switch true typedef typeof union unsigned void volatile while
"""
KEYWORDS = frozenset(_KEYWORDS.split())

_MOST_PREFIX = 32
_NAME = re.compile(r"\$\w+")
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_BETWEEN_DEFINITIONS = re.compile(r"\n\n+(?=\S)")
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "±": "+-", "·": "*", "×": "*"})


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.c.jinja").render(values)


def finished(parts: Iterable[str], prefix: str) -> str:
    """The parts as one file. Blank lines separate their definitions.

    C defines a name before its use, so a definition is of the names that first occur in it. It
    stays if a later one that stays has such a name, or if it is a function that is not static.
    """
    text = "\n\n".join(part.strip() for part in parts if part)
    definitions, known = [], set[str]()
    for definition in dict.fromkeys(_BETWEEN_DEFINITIONS.split(text)):
        names = set(_NAME.findall(_COMMENT.sub("", definition)))
        definitions.append((definition, names, names - known))
        known |= names
    kept, needed = list[str](), set[str]()
    for definition, names, own in reversed(definitions):
        if own & needed or not names or re.search("^int ", definition, re.MULTILINE):
            kept.append(definition)
            needed |= names

    def prefixed(name: re.Match[str]) -> str:
        return f"{prefix.upper() if name[0].isupper() else prefix}_{name[0][1:]}"

    return laid_out(_NAME.sub(prefixed, "\n\n".join(reversed(kept))))


def checked_prefix(prefix: Any) -> str:
    if not isinstance(prefix, str):
        raise TypeError(f"the prefix must be text, got {type(prefix).__name__}")
    if not (prefix.isascii() and prefix.isidentifier()) or prefix in KEYWORDS:
        raise ValueError(f"the prefix must be a C identifier, got {prefix[:80]!r}")
    if prefix.startswith("_"):
        raise ValueError(f"C reserves the names that start with an underscore, got {prefix[:80]!r}")
    if len(prefix) > _MOST_PREFIX:
        raise ValueError(f"the prefix may have {_MOST_PREFIX} characters, got {len(prefix):,}")
    return prefix


def spelt(text: str) -> str:
    """In ASCII, with "tau" for τ. What has no spelling is left out."""

    def spelling(character: str) -> str:
        if (name := unicodedata.name(character, "")).startswith("GREEK"):
            return name.split()[-1].lower().replace("lamda", "lambda")
        return character

    plain = "".join(map(spelling, unicodedata.normalize("NFKD", text.translate(_SPELLINGS))))
    return plain.encode("ascii", "ignore").decode()


def harmless(text: object, most: int = 400) -> str:
    """One line that cannot end a comment, start another, join lines, or make a trigraph."""
    line = " ".join(re.sub(r"[^ -~]|[\\$]", " ", spelt(str(text)[:most])).split())
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", line)


def comment(text: str | Sequence[str]) -> str:
    """Of any text, in one paragraph or several."""
    return f"/* {paragraphs([text] if isinstance(text, str) else text)} */"


def paragraphs(texts: Sequence[str]) -> str:
    """For the inside of a comment."""
    filled = (textwrap.wrap(harmless(t, 4000), WIDTH - 6, break_on_hyphens=False) for t in texts)
    return "\n *\n * ".join("\n * ".join(lines) for lines in filled)


def word_count(bits: int) -> int:
    return -(-bits // 32)


def hex_words(number: int, count: int) -> str:
    """An initialiser in two's complement: the low word first, and no zeros that C supplies."""
    number %= 1 << 32 * count
    words = (number >> shift & 0xFFFFFFFF for shift in range(0, number.bit_length() or 1, 32))
    return braced(f"0x{word:08x}" if word > 9 else word for word in words)


def hex_bytes(data: bytes) -> str:
    return braced(f"0x{byte:02x}" for byte in data) if any(data) else "{0}"


def braced(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def integer_type(values: Sequence[int]) -> str:
    """The narrowest that holds them."""
    if min(values) < 0:
        bits = max(max(values), ~min(values)).bit_length() + 1
    else:
        bits = max(values).bit_length()
    return f"{'u' * (min(values) >= 0)}int{next(n for n in (8, 16, 32) if n >= bits)}_t"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters |= {
    each.__name__: each
    for each in (braced, comment, hex_bytes, hex_words, integer_type, paragraphs)
}
