"""`load_curve`: the files of the Standard Curve Database, by Jančár and Sedláček."""

import json
import os
from pathlib import Path
from typing import Any

from koblitz_lab._algebra.fields.any_field import field
from koblitz_lab._checks import brief, one_of
from koblitz_lab._curves.group import Curve
from koblitz_lab._curves.making import weierstrass_curve
from koblitz_lab._curves.named import curve
from koblitz_lab._curves.standards import with_name
from koblitz_lab._native.engine import MAX_DEGREE

_MOST_BYTES = 2**24
_LONGEST_NUMBER = 1000  # characters
_SHAPES = {"TwistedEdwards": "twisted-edwards", "Edwards": "edwards", "Montgomery": "montgomery"}


def load_curve(path: str | os.PathLike[str], name: str | None = None) -> Any:
    """The curve of this name in a file of the Standard Curve Database, with everything checked.

    A file with one curve needs no name. The curve has the file's own parameters. Where its name
    is that of another curve of `kl.curves()`, the category goes before it, as in "other/Ed448".
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"the path of a curve's file must be a string, got {type(path).__name__}")
    with Path(path).open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise ValueError(
            f"{path} is too large for a file of curves: the limit is {_MOST_BYTES:,} bytes"
        )
    try:
        whole = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
    entries = whole.get("curves", [whole]) if isinstance(whole, dict) else None
    if not (isinstance(entries, list) and entries and all(map(_is_entry, entries))):
        raise ValueError(f"{path} has neither a list 'curves' of named curves, nor one curve")
    names = [entry["name"] for entry in entries]
    if name is None and len(names) > 1:
        raise ValueError(f"{path} has {len(names)} curves, so name one: {', '.join(names)[:2000]}")
    chosen = names[0] if name is None else one_of(name, f"curve in {path}", names)
    if names.count(chosen) > 1:
        raise ValueError(f"{path} has {names.count(chosen)} curves that are named {chosen}")
    try:
        return _named(entries[names.index(chosen)], Path(path).stem)
    except KeyError as error:
        raise ValueError(f"{path}, {chosen}: the entry lacks {error}") from None
    except (TypeError, AttributeError) as error:
        raise ValueError(
            f"{path}, {chosen}: the entry is not in the database's format: {error}"
        ) from None
    except ValueError as error:
        raise ValueError(f"{path}, {chosen}: {error}") from None


def _is_entry(entry: Any) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("name"), str)


def _named(entry: dict[str, Any], file_name: str) -> Curve:
    if not with_name(name := entry["name"]):
        return _made(entry, name)
    ours: Curve = curve(name)
    theirs = _made(entry, f"{entry.get('category') or file_name}/{name}")
    return ours if theirs == ours else theirs


def _made(entry: dict[str, Any], name: str) -> Curve:
    home, form = _field(entry["field"]), one_of(entry["form"], "form", ["Weierstrass", *_SHAPES])
    parameters = {key: _element(value, home) for key, value in entry["params"].items()}
    given = entry.get("generator") or {}
    generator = [_element(given[key], home) for key in "xy" if given]
    group: dict[str, Any] = {
        "generator": None if None in generator else generator or None,
        "order": _number(entry["order"]),
        "cofactor": _number(entry["cofactor"]),
        "name": name,
    }
    if form in _SHAPES:
        from koblitz_lab._curves.shaping import shaped_curve  # loads FLINT

        made: Curve = shaped_curve(_SHAPES[form], home, **parameters, **group)
        return made
    return weierstrass_curve(home.modulus, parameters["a"], parameters["b"], **group)


def _field(given: dict[str, Any]) -> Any:
    kind = one_of(given["type"], "type of field", ["Prime", "Binary", "Extension"])
    if kind == "Extension":
        raise ValueError("its field is an extension of odd characteristic, which is not supported")
    if kind == "Prime":
        return field(_number(given["p"]))
    if given["basis"] != "poly":
        raise ValueError("its field is given in a normal basis, which is not supported")
    return field(2, given["degree"], polynomial=_bits(given["poly"]))


def _element(given: dict[str, Any], home: Any) -> Any:
    if "poly" not in given:
        return _number(given["raw"])
    if home.characteristic != 2:
        raise ValueError("an element of a prime field is given as a polynomial")
    return _bits(given["poly"])


def _bits(terms: list[dict[str, Any]]) -> int:
    bits = 0
    for term in terms:
        if not 0 <= term["power"] <= MAX_DEGREE:
            raise ValueError(f"a power must be from 0 to {MAX_DEGREE}, got {brief(term['power'])}")
        bits ^= _number(term["coeff"]) % 2 << term["power"]
    return bits


def _number(text: str) -> Any:
    """The format has an empty text for a number that is not known."""
    if len(text) > _LONGEST_NUMBER:
        raise ValueError(f"a number has more than {_LONGEST_NUMBER} digits")
    return int(text, 16 if text.lower().lstrip("-").startswith("0x") else 10) if text else None
