"""Reads the files of the Explicit-Formulas Database's format, in which each line has a keyword.

SHAPE/coordinates
SHAPE/SYSTEM/variables
SHAPE/SYSTEM/OPERATION/NAME
"""

import io
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

from koblitz_lab._checks import one_of
from koblitz_lab._formulas.text.assumption import Assumption, read_assumption
from koblitz_lab._formulas.text.coordinates import System
from koblitz_lab._formulas.text.equation import Equation, degree, names_in
from koblitz_lab._formulas.text.shape import Shape, WeierstrassForm
from koblitz_lab._formulas.text.syntax import NAME, Expression, subtracts

FIELDS = ("binary", "prime")
MAX_FILE_BYTES = 2**20
MAX_DECLARATIONS = 64
_MAX_COMPOSED_DEGREE = 256
_OWN_SHAPES = Path(__file__).parent / "shapes"
_FIELD_OF_FOLDER = {"g12o": "binary", "g1p": "prime"}
_COEFFICIENTS = {"a0": 1, "a1": 0, "a2": 0, "a3": 0, "a4": 0, "a6": 0}  # with their defaults
_SHAPE_KEYWORDS = (
    *("name", "field", "parameter", "coordinate", "satisfying"),
    *("addition", "doubling", "negation", "neutral", "toweierstrass", "fromweierstrass"),
    *_COEFFICIENTS,
)
_SYSTEM_KEYWORDS = ("name", "parameter", "assume", "variable", "satisfying", "mixed")

_Read = TypeVar("_Read", bound=Assumption)


class KeywordFile:
    """A file's lines by their keyword. Every error names the file, and the line if it has one."""

    def __init__(self, path: Path, keywords: Collection[str]) -> None:
        self.path = path
        self.lines: dict[str, list[tuple[int, str]]] = defaultdict(list)
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"{path}: the limit for such a file is {MAX_FILE_BYTES:,} bytes")
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace")
        for number, line in enumerate(map(str.strip, text), start=1):
            if line and not line.startswith("#"):
                keyword = found[0] if (found := NAME.match(line)) else line
                with self.at(number):
                    one_of(keyword, "keyword", keywords)
                    if keyword != "compute" and len(self.lines[keyword]) == MAX_DECLARATIONS:
                        raise ValueError(
                            f"at most {MAX_DECLARATIONS} lines may start with {keyword!r}"
                        )
                self.lines[keyword].append((number, line.removeprefix(keyword).strip()))

    @contextmanager
    def at(self, line: int | None = None) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            message = str(error) if line is None else f"line {line}: {error}"
            separator = ", " if message.startswith("line ") else ": "
            raise ValueError(f"{self.path}{separator}{message}") from None

    def require(self, *keywords: str) -> None:
        for keyword in keywords:
            if not self.lines[keyword]:
                raise ValueError(f"{self.path}: no line starts with {keyword!r}")

    def text(self, keyword: str) -> str:
        return "; ".join(rest for _, rest in self.lines[keyword])

    def declared(self, keyword: str, taken: Collection[str] = ()) -> tuple[str, ...]:
        """The new names that the lines give, one to a line."""
        names: list[str] = []
        for number, name in self.lines[keyword]:
            with self.at(number):
                if not NAME.fullmatch(name):
                    raise ValueError(f"expected one name after {keyword!r}, got {name[:40]!r}")
                if name in names or name in taken:
                    raise ValueError(f"the name {name} is in use already")
            names.append(name)
        return tuple(names)

    def definitions(
        self, keyword: str, known: Sequence[str], targets: Sequence[str] = ()
    ) -> dict[str, Expression]:
        """Lines `keyword name = expression`: one for each of `targets`, if those are given."""
        found: dict[str, Expression] = {}
        for number, text in self.lines[keyword]:
            with self.at(number):
                equation = Equation.read(text)
                name = equation.left
                if not isinstance(name, str) or name not in (targets or [name]):
                    raise ValueError(f"expected {' or '.join(targets) or 'a name'} before the =")
                if name in found:
                    raise ValueError(f"{keyword} {name} is given twice")
                _check_names(names_in(equation.right), known)
            found[name] = equation.right
        if missing := [name for name in targets if name not in found]:
            raise ValueError(f"{self.path}: no line starts with '{keyword} {missing[0]}'")
        return {name: found[name] for name in targets or found}

    def parsed(
        self, keyword: str, known: Sequence[str], read: Callable[[str], _Read]
    ) -> tuple[_Read, ...]:
        found = []
        for number, text in self.lines[keyword]:
            with self.at(number):
                found.append(read(text))
                _check_names(found[-1].names, known)
        return tuple(found)


@cache
def own_shapes() -> dict[str, Shape]:
    """The package's own shapes. The two that the core computes on are named for their FIELDS."""
    files = sorted(_OWN_SHAPES.glob("*/coordinates"))
    return {file.parent.name: read_shape(file.parent) for file in files}


@cache
def own_systems() -> dict[str, dict[str, System]]:
    """The package's own systems, by name and then by field."""
    systems: dict[str, dict[str, System]] = defaultdict(dict)
    for name, shape in own_shapes().items():
        for file in sorted((_OWN_SHAPES / name).glob("*/variables")):
            systems[file.parent.name][shape.field] = _read_system(file.parent, shape)
    return dict(systems)


def read_system(folder: Path) -> System:
    """The system in `folder`, on the shape in the folder above."""
    for file in (folder / "variables", folder.parent / "coordinates"):
        if not file.is_file():
            raise ValueError(
                f"{file} is missing; a formula SHAPE/SYSTEM/OPERATION/NAME needs"
                " SHAPE/SYSTEM/variables and SHAPE/coordinates"
            )
    return _read_system(folder, read_shape(folder.parent))


def _read_system(folder: Path, shape: Shape) -> System:
    file = KeywordFile(folder / "variables", _SYSTEM_KEYWORDS)
    file.require("variable", "satisfying")
    own = file.declared("parameter", (*shape.parameters, *shape.coordinates))
    parameters = (*shape.parameters, *own)
    variables = file.declared("variable", (*parameters, *shape.coordinates))
    known = (*variables, *shape.coordinates, *parameters)
    equations = file.parsed("satisfying", known, Equation.read)
    assumptions = file.parsed("assume", parameters, read_assumption)
    return System(
        folder.name, shape, variables, equations, own, assumptions, file.declared("mixed")
    )


def read_shape(folder: Path) -> Shape:
    if not (folder / "coordinates").is_file():
        raise ValueError(f"{folder} is no shape's folder: it has no file 'coordinates'")
    file = KeywordFile(folder / "coordinates", _SHAPE_KEYWORDS)
    file.require("coordinate", "satisfying")
    parameters = file.declared("parameter")
    coordinates = file.declared("coordinate", parameters)

    def law(keyword: str, indices: str) -> tuple[Expression, ...]:
        known = [*(x + index for index in indices for x in coordinates), *parameters]
        return tuple(file.definitions(keyword, known, coordinates).values())

    file.definitions("neutral", parameters)  # checked, though the law already implies it
    shape = Shape(
        name=file.text("name") or f"{folder.name} curves",
        field=_field(file),
        parameters=parameters,
        coordinates=coordinates,
        equations=file.parsed("satisfying", (*coordinates, *parameters), Equation.read),
        addition=law("addition", "12"),
        doubling=law("doubling", "1"),
        negation=law("negation", "1"),
        weierstrass=_weierstrass_form(file, parameters, coordinates),
    )
    with file.at():
        _check_composed_degree(shape)
    return shape


def _check_composed_degree(shape: Shape) -> None:
    """A curve is checked by putting the map from Weierstrass form into all else of its text."""
    if form := shape.weierstrass:
        sides = [side for equation in shape.equations for side in (equation.left, equation.right)]
        outer = degree(*sides, *shape.addition, *shape.doubling, *shape.negation, *form.there)
        if outer * degree(*form.back) > _MAX_COMPOSED_DEGREE:
            raise ValueError(
                f"the degree of 'fromweierstrass', {degree(*form.back)}, times the highest of the"
                f" other lines, {outer}, may be at most {_MAX_COMPOSED_DEGREE}"
            )


def _field(file: KeywordFile) -> str:
    """As the file says; or as the database's top folder does; or prime if the law subtracts."""
    for number, name in file.lines["field"]:
        with file.at(number):
            return one_of(name, "field", FIELDS)
    laws = f"{file.text('addition')}; {file.text('negation')}"
    top = file.path.parent.parent.parent.name
    return _FIELD_OF_FOLDER.get(top, "prime" if subtracts(laws) else "binary")


def _weierstrass_form(
    file: KeywordFile, parameters: tuple[str, ...], coordinates: tuple[str, ...]
) -> WeierstrassForm | None:
    there = file.definitions("toweierstrass", (*coordinates, *parameters))
    if not there:
        return None
    if len(there) != 2:
        raise ValueError(f"{file.path}: expected two 'toweierstrass' lines, got {len(there)}")
    back = file.definitions("fromweierstrass", (*there, *parameters), coordinates)
    coefficients: dict[str, Expression] = dict(_COEFFICIENTS)
    for name in coefficients:
        for number, text in file.lines[name]:
            with file.at(number):
                coefficients[name] = Equation.read(f"{name} {text}").right
                _check_names(names_in(coefficients[name]), parameters)
    return WeierstrassForm(
        tuple(coefficients.values()), tuple(there), tuple(there.values()), tuple(back.values())
    )


def _check_names(names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{name} is not declared; the names here are {', '.join(known)}")
