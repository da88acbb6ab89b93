"""`shaped_curve`: a curve from a shape's text, a field and parameters."""

import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, SupportsIndex

from koblitz_lab._algebra.fields.field import Element, Field
from koblitz_lab._checks import integer, one_of
from koblitz_lab._curves.claims import Generator, checked_label
from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._curves.making import known_curve, weierstrass_curve
from koblitz_lab._curves.shaped import ShapedCurve, known_shaped_curve
from koblitz_lab._curves.standards import Standard
from koblitz_lab._formulas.routines.model import Model, model_of
from koblitz_lab._formulas.text.database import FIELDS, own_shapes, read_shape
from koblitz_lab._formulas.text.shape import Shape

_DEFAULTS = {"edwards": {"c": 1}, "montgomery": {"b": 1}}


def shaped_curve(
    shape: str | os.PathLike[str],
    field: Field,
    *,
    generator: Generator = None,
    order: SupportsIndex | None = None,
    cofactor: SupportsIndex | None = None,
    name: str | None = None,
    **parameters: SupportsIndex | Element,
) -> Any:
    """A curve of the shape "twisted-edwards", "edwards" or "montgomery", or of a shape's folder.

    Those three are ax² + y² = 1 + dx²y², x² + y² = c²(1 + dx²y²) and by² = x³ + ax² + x, where c
    and b are 1 unless given. A folder has the file `coordinates`, in the format of the
    Explicit-Formulas Database, with maps to and from Weierstrass form. `generator` has the shape's
    own coordinates, and the other options are those of `prime_curve`.

    >>> E = kl.shaped_curve("twisted-edwards", kl.field(101), a=-1, d=2, name="toy")
    >>> E.cardinality, E.infinity, 2 * E.point(10, 0)
    (108, <(0x0, 0x1) on toy>, <(0x0, 0x64) on toy>)
    """
    text, label = _shape(shape), checked_label(name)
    if not isinstance(field, Field):
        raise TypeError(f"the field must be one that kl.field gives, got {type(field).__name__}")
    if (field.characteristic == 2) != (text.field == "binary") or field.characteristic == 3:
        raise ValueError(
            f"{text.name} need a {text.field} field of more than 3 elements, got {field}"
        )
    numbers = _numbers(text, field, _DEFAULTS.get(str(shape), {}) | parameters)
    try:
        model = _model(text, field, numbers)
        model.check()
    except ValueError as error:
        listed = ", ".join(f"{k} = {n}" for k, n in zip(text.parameters, numbers, strict=True))
        raise ValueError(f"of the {text.name} over {field} with {listed}: {error}") from None
    a, b = map(model.field.number, (model.a, model.b))
    bare = known_shaped_curve(text, numbers, known_curve(field.modulus, a, b), label)
    base = None if generator is None else _generator(bare, generator).weierstrass()
    group = {"generator": base, "order": order, "cofactor": cofactor, "name": _model_name(label)}
    return known_shaped_curve(text, numbers, weierstrass_curve(field.modulus, a, b, **group), label)


def standard_curve(standard: Standard) -> Curve:
    text, (p, *numbers) = own_shapes()[standard.shape], standard.equation
    model = model_of(text, p, tuple(numbers))
    generator, order, cofactor = standard.group
    base = model.place_of(tuple(map(model.field, generator or ())))
    a, b, x, y = map(model.field.number, (model.a, model.b, *(base or ())))
    held_on = known_curve(p, a, b, (x, y), order, cofactor, _model_name(standard.name))
    made: Curve = known_shaped_curve(text, tuple(numbers), held_on, standard.name)
    return made


def _shape(shape: Any) -> Shape:
    if not isinstance(shape, str | os.PathLike):
        raise TypeError(f"the shape must be a name or a folder, got {type(shape).__name__}")
    names = [name for name in own_shapes() if name not in FIELDS]
    if shape not in names and (
        os.sep in str(shape) or Path(shape).is_dir() or not isinstance(shape, str)
    ):
        return read_shape(Path(os.path.abspath(shape)))  # noqa: PTH100 - a link keeps its folders
    return own_shapes()[one_of(shape, "shape", names)]


def _numbers(shape: Shape, field: Field, given: dict[str, Any]) -> tuple[int, ...]:
    if given.keys() != {*shape.parameters}:
        raise TypeError(
            f"{shape.name} have the parameters {', '.join(shape.parameters)}, got"
            f" {', '.join(given) or 'none'}"
        )
    return tuple(
        field._encoding(given[name], name)
        if shape.field == "binary" or isinstance(given[name], Element)
        else integer(given[name], name) % field.order
        for name in shape.parameters
    )


def _model(shape: Shape, field: Any, numbers: tuple[int, ...]) -> Model:
    return model_of(shape, field.polynomial if shape.field == "binary" else field.order, numbers)


def _model_name(label: str | None) -> str | None:
    return label and f"{label} in Weierstrass form"


def _generator(curve: ShapedCurve, generator: Any) -> Point:
    if isinstance(generator, Point):
        generator = generator.coordinates
    if not isinstance(generator, Iterable) or isinstance(generator, str | bytes):
        raise TypeError("the generator must be a point or its coordinates")
    try:
        return curve.point(*islice(generator, 16))
    except (TypeError, ValueError) as error:
        raise type(error)(f"the generator: {error}") from None
