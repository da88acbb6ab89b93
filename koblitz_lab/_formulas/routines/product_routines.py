"""Everything that the core runs for a set of formulas on one curve; see csrc/api/formulas.h."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from koblitz_lab._formulas.definition import Formula
from koblitz_lab._formulas.keeping import Keeping
from koblitz_lab._formulas.routine import SECOND, Routine
from koblitz_lab._formulas.routines.conversions import Conversions, Values, algebra_of
from koblitz_lab._formulas.routines.formula_set import MAPS, FormulaSet
from koblitz_lab._formulas.routines.model import CurveValues
from koblitz_lab._formulas.routines.values import Fraction, Recorder, Value, divided

NARROW = "narrow "  # before the name of a routine that serves where fewer variables are wanted


def routines_for(formulas: FormulaSet, curve: CurveValues) -> dict[str, Routine]:
    """By the names in kl_formulas, with a "-" before a negative's."""
    algebra, roles = formulas.algebra, formulas.roles
    makers: dict[str, Callable[[Writer], Values]] = {
        **{role: partial(Writer.map, f=roles[role]) for role in MAPS if role in roles},
        **{NARROW + role: partial(Writer.map, f=f) for role, f in formulas.narrow.items()},
        "to_affine": Writer.to_affine,
        "read": lambda w: w.conversions.read(w.point(0)),
        "leave": lambda w: w.conversions.leave(w.entry(0)),
        "enter": lambda w: w.conversions.enter(w.coordinates(), w.operand(1, 1)[0]),
    }
    if algebra.obstacle is not None:
        makers["obstacle"] = lambda w: w.guarded([w.conversions.obstacle(w.coordinates())])
    if algebra.weights:
        makers["to_entry"] = lambda w: w.conversions.to_entry(w.point(0), w.operand(1, 1)[0])
    elif not algebra.encoding.scales:
        makers["to_entry"] = lambda w: w.conversions.entry_of(w.point(0))
    if curve.shape:
        makers |= {"from_model": Writer.from_model, "to_model": Writer.to_model}
    for sign, negative in (("", False), ("-", True)):
        makers[f"{sign}copy"] = partial(Writer.copy, negative=negative)
        makers[f"{sign}load_entry"] = partial(Writer.load_entry, negative=negative)
        if "add" in roles:
            makers[f"{sign}add"] = partial(Writer.add, negative=negative)
        if "add" in roles or "mixed-add" in roles:
            makers[f"{sign}add_entry"] = partial(Writer.add_entry, negative=negative)
    routines = written(makers, partial(Writer, formulas, curve))
    keep(routines, "keep", ["add", "-add"], len(formulas.system.variables), curve)
    keep(routines, "keep_entry", ["add_entry", "-add_entry"], len(algebra.entry), curve)
    return routines


def written(
    makers: Mapping[str, Callable[..., Values]], start: Callable[[], "Writer"]
) -> dict[str, Routine]:
    writers = {name: start() for name in makers}
    return {n: w.finish([value.place for value in makers[n](w)]) for n, w in writers.items()}


def keep(
    routines: dict[str, Routine], name: str, readers: Sequence[str], size: int, curve: CurveValues
) -> None:
    """Moves to a routine of that name what the first reader computes from its second operand."""
    if readers[0] in routines:
        keeping = Keeping(routines[readers[0]], size, 2 if curve.field == "binary" else 0)
        routines |= {reader: keeping.applied(routines[reader]) for reader in readers}
        routines[name] = keeping.routine


class Writer(Recorder):
    """One routine."""

    def __init__(self, formulas: FormulaSet, curve: CurveValues) -> None:
        super().__init__(curve.model.field)
        self.formulas, self.roles, self.curve = formulas, formulas.roles, curve
        self.algebra, self.model = formulas.algebra, curve.model
        self.conversions = self._conversions(formulas.widest)

    def operand(self, index: int, size: int) -> list[Value]:
        return self.values(self.inputs(range(index * SECOND, index * SECOND + size)))

    def point(self, index: int) -> Values:
        return self.operand(index, len(self.formulas.system.variables))

    def entry(self, index: int) -> Values:
        return self.operand(index, len(self.algebra.entry))

    def coordinates(self) -> Values:
        return self.operand(0, len(self.algebra.coordinates))

    def guarded(self, values: Values) -> Values:
        self.guards += [value.place for value in values]
        return values

    def readable(self, point: Values) -> Values:
        """The routine fails unless it is."""
        self.guarded(self.conversions.guards(point))
        return point

    def formula(self, f: Formula, *points: Values) -> list[Values]:
        """Its results. A mixed addition may take only the first variables of its second point."""
        inputs = {
            name: value.place
            for form, point in zip(f._claim.operands, points, strict=True)
            for name, value in zip(form.names.values(), point, strict=False)
        }
        parameters = self.formulas.parameters(f, self.curve)
        outputs = self.values(self.apply(f._program_for(self.curve.b), inputs, parameters))
        named = dict(zip(f.outputs, outputs, strict=True))
        return [[named[name] for name in form.names.values()] for form in f._claim.results]

    def map(self, f: Formula) -> Values:
        """A formula in a narrower system leaves zero in the variables that it lacks."""
        places, point = self.formulas.places(f), self.point(0)
        (image,) = self.formula(f, [point[place] for place in places])
        self.guarded(self._conversions(f).guards(image))
        given = dict(zip(places, image, strict=True))
        return [given.get(place, 0 * self.one) for place in range(len(point))]

    def add(self, negative: bool) -> Values:
        return self.readable(
            *self.formula(self.roles["add"], self.point(0), self._second(negative))
        )

    def copy(self, negative: bool) -> Values:
        return self.readable(self._second(negative))

    def add_entry(self, negative: bool) -> Values:
        addend, has_unit_z = self._loaded(negative, needs_unit_z="add" not in self.roles)
        role = "mixed-add" if has_unit_z and "mixed-add" in self.roles else "add"
        return self.readable(*self.formula(self.roles[role], self.point(0), addend))

    def load_entry(self, negative: bool) -> Values:
        point, _ = self._loaded(negative, needs_unit_z="from-affine" in self.roles)
        if "from-affine" in self.roles:
            coordinates = self.conversions.leave(self.conversions.entry_of(point))
            (point,) = self.formula(self.roles["from-affine"], coordinates)
        return self.readable(point)

    def at_unit_z(self, coordinates: Values) -> Values:
        has_obstacle = self.algebra.obstacle is not None
        inverse = self.conversions.obstacle(coordinates) ** -1 if has_obstacle else self.one
        return self.conversions.load(self.conversions.enter(coordinates, inverse))

    def to_affine(self) -> Values:
        if "to-affine" in self.roles:
            return self.formula(self.roles["to-affine"], self.point(0))[0]
        if "scale" in self.roles:
            (scaled,) = self.formula(self.roles["scale"], self.point(0))
            return self.conversions.leave(self.conversions.entry_of(scaled))
        return self.conversions.read(self.point(0))

    def from_model(self) -> Values:
        x, y = self.as_fractions(self.operand(0, 2))
        return divided(self.model.from_model(x, y, self.model.fractions(self)))

    def to_model(self) -> Values:
        point = self.as_fractions(self.coordinates())
        return divided(self.model.to_model(point, self.model.fractions(self)))

    def as_fractions(self, values: Iterable[Value]) -> tuple[Fraction, ...]:
        return tuple(Fraction(value, self.one) for value in values)

    def _conversions(self, f: Formula) -> Conversions:
        parameters = self.formulas.parameters(f, self.curve).items()
        named = {name: self(self.field(number)) for name, number in parameters}
        return Conversions(algebra_of(f._claim.system), named, self.one)

    def _loaded(self, negative: bool, *, needs_unit_z: bool) -> tuple[Values, bool]:
        """The entry or its negative as a point, and whether that has Z = 1."""
        conversions = self.conversions
        point = conversions.load(self.entry(1))
        point = conversions.negate(point) if negative else point
        unit = conversions.load(conversions.entry_of(point))
        if all(a == b for a, b in zip(point, unit, strict=True) if b.constant is not None):
            return point, True
        return self.at_unit_z(conversions.read(point)) if needs_unit_z else point, needs_unit_z

    def _second(self, negative: bool) -> Values:
        point = self.point(1)
        if not negative:
            return point
        if "negate" not in self.roles:
            return self.conversions.negate(point)
        return self.readable(*self.formula(self.roles["negate"], point))
