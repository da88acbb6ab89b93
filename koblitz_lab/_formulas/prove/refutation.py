"""The search for a counterexample, among random inputs that are the same every time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from random import Random

from flint import fmpz

from koblitz_lab._formulas.prove.counterexample import Counterexample
from koblitz_lab._formulas.prove.finite_field import FiniteField, finite_field
from koblitz_lab._formulas.prove.function_field import FunctionField
from koblitz_lab._formulas.prove.scene import Scene, scene_at
from koblitz_lab._formulas.text.claim import Claim
from koblitz_lab._formulas.text.program import Element, Program

_RUNS_PER_FIELD = 8
_DRAWS_PER_FIELD = 300

# A small field gives examples that can be checked on paper; a larger one, what that one hides.
_FIRST_MODULI = {"prime": (103, 2**31 - 1), "binary": (1 << 7 | 0b11, 1 << 17 | 0b1001)}
_MORE_BINARY_MODULI = (1 << 6 | 0b11, 1 << 60 | 0b11, 1 << 63 | 0b11, 1 << 127 | 0b11)
_MORE_PRIMES = 200  # of 64 bits: no constant of a formula's is a multiple of them all


def find_counterexample(
    program: Program, claim: Claim, generic: FunctionField, *, is_known_wrong: bool = False
) -> Counterexample | None:
    """Try points of one component of the inputs; in more fields, if some are known to be wrong.

    A right formula has exceptional points too, where it divides by zero or gives Z3 = 0. So such
    a run counts against a formula only if every run ends so.
    """
    random = Random(0)
    exceptional: list[Counterexample] = []
    ever_right = False
    for modulus in _moduli(claim.field, is_known_wrong):
        field = finite_field(claim.field, modulus)
        for scene in islice(_random_scenes(claim, generic, field, random), _RUNS_PER_FIELD):
            outputs = scene.run(program)
            if outputs is None or not scene.is_readable(outputs):
                exceptional.append(_record(scene, field, outputs))
            elif outputs != scene.expected(outputs):
                return _record(scene, field, outputs)
            else:
                ever_right = True
        if len(exceptional) >= 2 * _RUNS_PER_FIELD and not ever_right:
            return exceptional[0]
    return exceptional[0] if exceptional and is_known_wrong and not ever_right else None


def _moduli(kind: str, many: bool) -> Iterator[int]:
    yield from _FIRST_MODULI[kind]
    if many and kind == "binary":
        yield from _MORE_BINARY_MODULI
    elif many:
        yield 109  # which has the square roots of −1 and −3
        yield from islice((n for n in count(2**63) if fmpz(n).is_prime()), _MORE_PRIMES)


def _random_scenes(
    claim: Claim, generic: FunctionField, field: FiniteField, random: Random
) -> Iterator[Scene]:
    """Scenes in which the affine law has an answer that the coordinates can write."""
    for _ in range(_DRAWS_PER_FIELD):
        try:
            symbols = _random_symbols(generic, field, random)
            if symbols is None:
                continue
            scene = scene_at(claim, symbols, field.one)
            if not scene.is_readable(scene.expected(None)):
                continue
            if not all(field.has(fact, scene.curve) for fact in claim.facts):
                continue
        except ZeroDivisionError:
            continue
        results = scene.expected_points()
        if not all(residue.is_zero() for R in results for residue in scene.curve.residues(R)):
            raise ValueError(
                f"the law of {claim.shape.name} gives points that are not on the curve over a"
                f" {claim.field} field; check the file 'coordinates'"
            )
        yield scene


def _random_symbols(
    generic: FunctionField, field: FiniteField, random: Random
) -> dict[str, Element] | None:
    """A point of the variety, from the lowest variable up; None if this draw has none."""
    ring = generic.ring
    values: dict[str, Element] = {}
    for name in reversed(generic.symbols):
        if name in generic.relations:
            coefficients = ring.coefficients(generic.relations[name], name)
            roots = field.roots([field.value(ring, c, values) for c in coefficients])
            if not roots:
                return None
            values[name] = random.choice(roots)
        elif name not in generic.solved:
            values[name] = field(random.randrange(1, field.size))
    for name, (top, bottom) in generic.solved.items():
        values[name] = field.value(ring, top, values) * field.value(ring, bottom, values) ** -1
    return None if any(field.value(ring, p, values).is_zero() for p in generic.nonzero) else values


def _record(scene: Scene, field: FiniteField, outputs: Sequence[Element] | None) -> Counterexample:
    def numbers(elements: Iterable[Element]) -> tuple[int, ...]:
        return tuple(map(field.number, elements))

    def named(names: Iterable[str], elements: Iterable[Element]) -> dict[str, int]:
        return dict(zip(names, numbers(elements), strict=True))

    claim, expected = scene.claim, scene.expected(outputs)
    parameters = named(scene.curve.parameters, scene.curve.parameters.values())
    a, b = claim.shape.coefficients or ("a", "b")
    is_foreign = claim.loaded or not claim.shape.coefficients
    wrong_results = (
        R
        for form, R in zip(claim.results, scene.expected_points(), strict=True)
        if outputs is None or scene.variables(form, outputs) != scene.variables(form, expected)
    )
    return Counterexample(
        field=claim.field,
        modulus=field.modulus,
        a=parameters.get(a),
        b=parameters.get(b),
        points=tuple(map(numbers, scene.points)),
        inputs=named(claim.inputs, map(scene.inputs.get, claim.inputs)),
        outputs=None if outputs is None else named(claim.outputs, outputs),
        expected_point=numbers(next(wrong_results)),
        expected=named(claim.outputs, expected),
        parameters=parameters,
        equation=" and ".join(map(str, claim.shape.equations)) if is_foreign else None,
    )
