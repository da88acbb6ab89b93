"""What a formula is said to compute, in which coordinates, and on which curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .coordinates import AFFINE, SYSTEMS, Coordinates
from .group_law import Curve, Point
from .program import Element

LAWS: dict[str, Callable[..., Point]] = {
    "add": lambda curve, P, Q: curve.add(P, Q),
    "mixed-add": lambda curve, P, Q: curve.add(P, Q),
    "double": lambda curve, P: curve.double(P),
    "triple": lambda curve, P: curve.add(curve.double(P), P),
    "negate": lambda curve, P: curve.negate(P),
    "frobenius": lambda curve, P: (P[0] ** 2, P[1] ** 2),
    "to-affine": lambda curve, P: P,
    "from-affine": lambda curve, P: P,
}


@dataclass(frozen=True)
class Claim:
    computes: str
    coordinates: str
    field: str
    a: int | None  # None: 0 or 1 on binary curves, anything on prime ones

    def __post_init__(self) -> None:
        system = SYSTEMS[self.coordinates]
        if system.field not in (None, self.field):
            raise ValueError(
                f"{self.coordinates} coordinates are for {system.field} curves, "
                f"got field={self.field!r}"
            )
        if self.computes == "frobenius" and self.field != "binary":
            raise ValueError("the Frobenius map is for binary curves, got a prime one")
        if system.is_affine and self.computes in ("mixed-add", "to-affine", "from-affine"):
            raise ValueError(f"{self.computes} needs coordinates with a Z, got affine ones")

    def __str__(self) -> str:
        curves = f"{self.field} curves" + ("" if self.a is None else f" with a = {self.a}")
        return f"{self.computes} in {self.coordinates} coordinates on {curves}"

    @property
    def cases_of_a(self) -> tuple[int | None, ...]:
        """The values of a to check one by one. None leaves it free."""
        return (0, 1) if self.field == "binary" and self.a is None else (self.a,)

    @property
    def operands(self) -> tuple[Coordinates, ...]:
        """The coordinates of each point that goes in."""
        system = SYSTEMS[self.coordinates]
        return {
            "add": (system, system),
            "mixed-add": (system, system.with_unit_z()),
            "from-affine": (AFFINE,),
        }.get(self.computes, (system,))

    @property
    def result(self) -> Coordinates:
        return AFFINE if self.computes == "to-affine" else SYSTEMS[self.coordinates]

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(name for i, form in enumerate(self.operands, 1) for name in form.names(i))

    @property
    def affine_inputs(self) -> tuple[str, ...]:
        numbered = enumerate(self.operands, 1)
        return tuple(name for i, form in numbered if form.is_affine for name in form.names(i))

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.result.names(3)

    def expected(self, curve: Curve, points: Sequence[Point]) -> Point:
        """The affine point that should come out."""
        return LAWS[self.computes](curve, *points)

    def encode(
        self, curve: Curve, points: Sequence[Point], zs: Sequence[Element]
    ) -> dict[str, Element]:
        """The inputs that stand for `points`, each written with its own Z."""
        values = (
            value
            for form, (x, y), z in zip(self.operands, points, zs, strict=True)
            for value in form.encode(x, y, z, curve.a)
        )
        return dict(zip(self.inputs, values, strict=True)) | {"a": curve.a, "b": curve.b}

    def output_z(self, outputs: Sequence[Element], one: Element) -> Element:
        """The Z that a formula gave its result. It is free, but fixes the other coordinates."""
        return one if self.result.is_affine else outputs[self.result.letters.index("Z")]
