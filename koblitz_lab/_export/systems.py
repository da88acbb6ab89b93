"""A system of coordinates as C: the operations of csrc/runner/runner.h, at the same counts.

There are three kinds, as in the core. They differ in what they do where a formula fails.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._export.encoding import ShapeCode, coordinates_of, entry_elements
from koblitz_lab._export.evaluating import evaluated
from koblitz_lab._export.fields import FieldCode
from koblitz_lab._export.functions import Places, cost, function, reads
from koblitz_lab._export.text import KEYWORDS, braced, render
from koblitz_lab._formulas.catalogue import formula
from koblitz_lab._formulas.definition import Formula
from koblitz_lab._formulas.routine import Routine
from koblitz_lab._formulas.routines.formula_set import MAPS, FormulaSet
from koblitz_lab._formulas.routines.product_routines import NARROW, routines_for
from koblitz_lab._native.interpreted import Interpreted
from koblitz_lab._native.systems import Coordinates, system_of

# By compiled system: the values of its two additions that are zero if the x agree, and the y.
_MEETINGS = {
    "lopez-dahab": {"add_entry": ("B", "A"), "add": ("E", "I")},
    "lambda": {"add_entry": ("W", "A"), "add": ("W", "A")},
    "jacobian": {"add_entry": ("H", "R"), "add": ("H", "R")},
}
_ROLES = {"add_entry": "mixed-add", "load_entry": "from-affine", "to_affine": "to-affine"}

_Entry = tuple[Sequence[int], str]  # its elements, and its state


class SystemCode(ABC):
    """With `stores_kept`, a point has room for what additions keep of it."""

    title: str
    routines: Mapping[str, Routine] = {}
    variables: Sequence[str] = ()
    entry_size = 2  # its elements, with what additions keep of it
    enters = False  # whether an affine point must be converted before it is added
    notes = 1  # the elements that an entry needs while it waits for the inverse of its obstacle
    keeps_entries = False
    is_on_the_shape = False
    always = -1  # the variables that every step makes; the others only if they will be read

    def __init__(self, field: FieldCode, shape: ShapeCode, stores_kept: bool) -> None:
        self._field, self._shape, self.stores_kept = field, shape, stores_kept

    @abstractmethod
    def source(self) -> str: ...

    @property
    def every(self) -> int:
        return (1 << len(self.variables)) - 1

    @property
    def has_data_flow(self) -> bool:
        return self.always != -1

    @property
    def kept(self) -> int:
        """How many elements additions keep of a point."""
        return len(self.routines["keep"].outputs) if "keep" in self.routines else 0

    def reads(self, name: str) -> int:
        """The variables that an operation needs of its first point."""
        found = (self.routines.get(kind + name) for kind in ("", NARROW))
        masks = [reads(routine) for routine in found if routine] or [0]
        return masks[0] | masks[-1]

    def call(self, operation: str, *arguments: object, wanted: int | str | None = None) -> str:
        """Of an operation on points. By default, every variable of its result is wanted."""
        mask = f"{wanted:#x}" if isinstance(wanted, int) and wanted != self.every else "$EVERY"
        more = [wanted if isinstance(wanted, str) else mask] * self.has_data_flow
        return f"$point_{operation}({', '.join(map(str, [*arguments, *more]))});"

    def entry(self, point: Point, *, is_entered: bool = True) -> str:
        """The initialiser of a constant entry."""
        elements, state = self._entered(point) if is_entered else _plain(point)
        x, y, *more = map(self._field.initialiser, elements)
        members = [f".x = {x}", f".y = {y}", *[f".more = {braced(more)}"] * bool(more)]
        return braced([*members, f".state = {state}", *[".is_kept = 1"] * self.keeps_entries])

    def held(self, point: Point) -> str:
        """The initialiser of a constant point, with what additions keep of it."""
        raise NotImplementedError

    def _entered(self, point: Point) -> _Entry:
        return _plain(point)

    def _members(self, variables: Sequence[int], *, is_written: bool = True) -> list[str]:
        pairs = zip(self.variables, map(self._field.initialiser, variables), strict=False)
        members = [f".{name} = {value}" for name, value in pairs]
        if self.kept and is_written:
            kept = map(self._field.initialiser, self._run("keep", (), variables) or ())
            members += [f".kept = {braced([braced(kept)])}", ".is_kept = 1"]
        return members

    def _run(self, name: str, first: Sequence[int], second: Sequence[int] = ()) -> list[int] | None:
        return evaluated(self.routines[name], self._shape.model.field, first, second)

    def _inverse(self, number: int) -> int:
        field = self._shape.model.field
        return field.number(field(number) ** -1)

    def _point(self, pointer: str) -> list[str]:
        return [f"{pointer}->{name}" for name in self.variables]

    def _places(self, name: str) -> Places:
        """Of each routine, whose name has no sign."""
        p, q, r = self._point("p"), self._point("q"), entry_elements("r", max(self.entry_size, 12))
        entry, own = entry_elements("q", self.entry_size), entry_elements("e", 12)
        kept = [f"kept->values[{i}]" for i in range(self.kept)]
        given = ", const $kept *kept" * bool(kept)
        size = len(self.routines["enter"].outputs)
        inverse = ", const uint32_t *inverse"
        if name.removeprefix(NARROW) in MAPS:
            return Places("$point *p", p, (), p)
        return {
            "add_entry": Places("$point *p, const $entry *q", p, entry, p),
            "load_entry": Places("$point *p, const $entry *q", p, entry, p),
            "add": Places(f"$point *p, const $point *q{given}", p, q + kept, p),
            "copy": Places("$point *p, const $point *q", p, q, p),
            "keep": Places("$kept *kept, const $point *q", (), q, kept),
            "keep_entry": Places("$entry *e", (), own, own[size:]),
            "obstacle": Places("uint32_t *r, const $entry *e", own, (), ["r"]),
            "enter": Places(
                "$entry *e" + inverse * ("obstacle" in self.routines), own, ["inverse"], own
            ),
            "leave": Places("$entry *r, const $entry *q", entry, (), r),
            "to_entry": Places(f"$entry *r, const $point *p{inverse}", p, ["inverse"], r),
            "to_affine": Places("$entry *r, const $point *p", p, (), r),
            "read": Places("$entry *r, const $point *p", p, (), r),
        }[name]

    def _function(self, name: str, formulas: FormulaSet, **options: Any) -> str:
        routine, role = self.routines[name], name.removeprefix("-")
        own = name.replace("-", "negative_").replace(" ", "_")
        about = f"{_PURPOSES[name]}: {cost(routine)}.{credit(_formula_for(role, formulas))}"
        places = self._places(role)
        places = places._replace(outputs=places.outputs[: len(routine.outputs)])
        return function(self._field, f"{own}_formula", about, routine, places, **options)


class _Affine(SystemCode):
    title = "affine coordinates"

    def source(self) -> str:
        return render("affine_points")


class _Compiled(SystemCode):
    """Z = 0 is infinity, and an addition sees for itself that its points are equal or opposite."""

    def __init__(self, name: str, curve: Curve, maps: Collection[str], *common: Any) -> None:
        super().__init__(*common)
        self._name, self._curve, self._maps = name, curve.weierstrass, maps
        values = self._curve.values
        kind = {0: "-a0", values.modulus - 3: "-a-3"}.get(values.a, "") * (name == "jacobian")
        texts = {"double": "-any-b" if name == "lopez-dahab" else kind, "triple": kind}
        names = [
            "add",
            "mixed-add",
            *(m + texts.get(m, "") for m in MAPS if m in {"double", *maps}),
        ]
        self._formulas = FormulaSet([formula(f"{name}/{n}") for n in names], trusted=True)
        self.routines = routines_for(self._formulas, values)
        self.variables, self.title = self._formulas.system.variables, title_of(self._formulas)
        self.enters = "obstacle" in self.routines

    def source(self) -> str:
        names = [*MAPS, "add_entry", "add", "-copy", "to_entry", "read"]
        names += ["keep"] * bool(self.kept) + ["enter"] * self.enters
        functions = [
            self._function(n, self._formulas, fails=False, meeting=_MEETINGS[self._name].get(n, ()))
            for n in names
            if n in self.routines
        ]
        root = self._field.constant(int(self._curve.b.sqrt()), "root_of_b") if self.enters else None
        return render("projective_points", system=self, functions=functions, root_of_b=root)

    def held(self, point: Point) -> str:
        if point.is_infinity:
            return "{.Z = {0}}"
        return braced(self._members([*self._entered(point)[0], 1]))

    def _entered(self, point: Point) -> _Entry:
        (x, y), state = _plain(point)
        entry = self._run("enter", (x, y), [self._inverse(x)]) if self.enters and x else None
        return entry or (x, y), state


class _Interpreted(SystemCode):
    """Any formulas. Where one fails, the step is taken again by the model's affine law."""

    enters, notes = True, 2

    def __init__(self, runner: Interpreted, *common: Any) -> None:
        super().__init__(*common)
        self._formulas, self.routines = runner.given[0], runner.routines
        self.title, self.is_on_the_shape = title_of(self._formulas), not runner.has_the_cores_law
        self.entry_size, keep_entry = runner.entry_elements, self.routines.get("keep_entry")
        self.keeps_entries = bool(keep_entry and keep_entry.outputs)
        self.variables = _member_names(self._formulas.system.variables)
        if (always := reads(self.routines["read"])) != self.every:
            self.always = always

    def source(self) -> str:
        formulas, algebra = self._formulas, self._formulas.algebra
        narrow = {
            role: sum(1 << i for i in formulas.places(f))
            for role, f in formulas.narrow.items()
            if self.has_data_flow
        }
        return render(
            "formula_points",
            system=self,
            functions=list(self._functions()),
            maps=[role for role in MAPS if role in self.routines],
            narrow=narrow,
            narrow_reads={role: reads(self.routines[NARROW + role]) for role in narrow},
            z=self.variables[formulas.system.variables.index(algebra.z)] if algebra.weights else "",
            has_own_to_affine=self.routines["to_affine"] != self.routines["read"],
        )

    def held(self, point: Point) -> str:
        entry, state = self._entered(point)
        if state == "$WRITTEN" and (variables := self._run("load_entry", (), entry)):
            flow = [".have = $EVERY"] * self.has_data_flow
            return braced([*self._members(variables), ".state = $WRITTEN", *flow])
        entry, state = _plain(point)
        return braced([*self._members(entry, is_written=False), f".state = {state}"])

    def _entered(self, point: Point) -> _Entry:
        place = coordinates_of(point) if self._shape.leaves_the_model(point) else None
        obstacle = place and (self._run("obstacle", place) if "obstacle" in self.routines else [1])
        entry = place and obstacle and self._run("enter", place, [self._inverse(obstacle[0])])
        if not entry:
            return _plain(point)
        kept = self._run("keep_entry", (), entry) if self.keeps_entries else None
        return [*entry, *(kept or ())], "$WRITTEN"

    def _functions(self) -> Iterator[str]:
        for name, routine in self.routines.items():
            role = name.removeprefix("-").removeprefix(NARROW)
            if name in _PURPOSES and routine.outputs:
                gives_a_point = role in (*MAPS, "add", "add_entry", "copy", "load_entry")
                yield self._function(
                    name,
                    self._formulas,
                    fails=role not in ("read", "leave", "keep", "keep_entry"),
                    always=self.always if gives_a_point else -1,
                )


def system_code(
    coordinates: Coordinates,
    curve: Curve,
    field: FieldCode,
    shape: ShapeCode,
    *,
    maps: Collection[str] = (),
    stores_kept: bool = False,
) -> SystemCode:
    """`maps` names those that it must have beside the doubling."""
    common = field, shape, stores_kept
    if isinstance(runner := system_of(coordinates), Interpreted):
        return _Interpreted(runner, *common)
    if runner.is_affine:
        return _Affine(*common)
    for name in _MEETINGS:
        if runner.code == system_of(name).code:
            return _Compiled(name, curve, maps, *common)
    raise ValueError("its coordinates have no texts of their formulas; give formulas= for them")


_PURPOSES = {
    "double": "p = 2p",
    "triple": "p = 3p",
    "frobenius": "p = tau p",
    "add": "p += q",
    "-add": "p -= q",
    "add_entry": "p += q",
    "-add_entry": "p -= q",
    "copy": "p = q",
    "-copy": "p = -q",
    "load_entry": "p = q",
    "-load_entry": "p = -q",
    "keep": "What an addition needs of q alone",
    "keep_entry": "What an addition needs of an entry alone",
    "obstacle": "What must be inverted before an affine point can become an entry",
    "enter": "An affine point becomes an entry",
    "leave": "An entry's affine coordinates",
    "to_entry": "A point as an entry, given the inverse of its scale",
    "to_affine": "A point's affine coordinates",
    "read": "A point's affine coordinates, by the system's definition",
}
_PURPOSES |= {NARROW + m: f"{_PURPOSES[m]}, without some of its variables" for m in MAPS}


def _plain(point: Point) -> _Entry:
    xy = coordinates_of(point.weierstrass())
    return xy or (0, 0), "$PLAIN" if xy else "$INFINITE"


def _formula_for(name: str, formulas: FormulaSet) -> Formula | None:
    if name.startswith(NARROW):
        return formulas.narrow[name.removeprefix(NARROW)]
    return formulas.roles.get(_ROLES.get(name, name)) or formulas.roles.get(name.partition("_")[0])


def credit(f: Formula | None) -> str:
    known = [str(part) for part in (f.name, f.source) if part] if f else []
    return f" From {': '.join(known)}." * bool(known)


def title_of(formulas: FormulaSet) -> str:
    return f"{formulas.system.name.removesuffix(' coordinates')} coordinates"


def _member_names(variables: Sequence[str]) -> Sequence[str]:
    """The system's own, if C can take them all."""
    taken = {*KEYWORDS, "state", "have", "kept", "NULL", "i386", "linux", "unix"}
    if all(v.isascii() and v.isalnum() and v[0].isalpha() and v not in taken for v in variables):
        return variables
    return [f"V{i}" for i in range(len(variables))]
