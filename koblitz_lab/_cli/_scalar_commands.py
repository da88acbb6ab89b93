"""What `mul` and `recode` share: scalars and a method's options in, and a result for each out."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click

from koblitz_lab._checks import unknown_name
from koblitz_lab._cli._options import json_option
from koblitz_lab._cli._scalar_files import read_scalars
from koblitz_lab._cli._scalars import long_decimals, parse_scalar

_Decorator = Callable[[Callable[..., None]], click.Command]

_OPTION = re.compile(r"--?([a-zA-Z][\w-]*)(?:=(.*))?", re.DOTALL)

_SHARED = [
    click.option("--file", metavar="FILE", help="Read scalars from a file; - is standard input."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME|N",
        help="The column of a CSV or TSV file: its header, or its number from 1.",
    ),
    click.option("--hex", "hexadecimal", is_flag=True, help="Scalars are hexadecimal without 0x."),
    json_option,
]


def open_command(name: str, usage: str = "[OPTIONS]") -> _Decorator:
    """A command whose `words` hold what click does not know: scalars, and a method's options."""
    words = click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="")
    settings = {"ignore_unknown_options": True}
    command = click.command(name, options_metavar=usage, context_settings=settings)
    return lambda function: command(words(function))


def scalar_command(name: str, usage: str) -> _Decorator:
    """One that takes its scalars from those words, or from a file."""

    def decorate(function: Callable[..., None]) -> click.Command:
        function = long_decimals()(function)
        for parameter in _SHARED:
            function = parameter(function)
        return open_command(name, usage)(function)

    return decorate


def split_options(words: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
    """The plain words, and options such as `--max-b 6` as {"max_b": 6}."""
    context = click.get_current_context()
    own = [name for parameter in context.command.params for name in parameter.opts if "-" in name]
    plain, options = [], {}
    rest = iter(words)
    for word in rest:
        # -ff is a negative number, and -w is an option.
        if not (option := _OPTION.fullmatch(word)) or re.fullmatch("-[0-9a-fA-F_]+", word):
            plain.append(word)
        elif (value := option[2] or next(rest, None)) is None:
            raise ValueError(
                f"{unknown_name(word, 'option', own)} (a method's option takes a value)"
            )
        else:
            options[option[1].replace("-", "_")] = _literal(value)
    return plain, options


def given_scalars(
    words: Sequence[str], file: str | None, columns: Sequence[str], *, count: int, hexadecimal: bool
) -> Iterator[tuple[int, ...]]:
    """The scalars, `count` at a time, from the command line or from the file."""
    if bool(words) == (file is not None):
        raise ValueError(f"give scalars or --file{', not both' if words else ''}")
    if file is not None:
        if columns and len(columns) != count:
            raise ValueError(f"give --column {'once' if count == 1 else 'once for each scalar'}")
        return read_scalars(file, columns, count=count, hexadecimal=hexadecimal)
    if columns:
        raise ValueError("--column needs --file")
    groups = [word.strip("()").split(",") if count > 1 else [word] for word in words]
    scalars = [parse_scalar(text, hexadecimal=hexadecimal) for group in groups for text in group]
    if len(scalars) % count or {len(group) for group in groups} not in ({1}, {count}):
        form = "pairs, as 51,169 or as 51 169" if count == 2 else f"tuples of {count}"
        raise ValueError(f"give the scalars in {form}")
    return zip(*[iter(scalars)] * count, strict=True)


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return text
