"""What a scheme asks of its system of coordinates, be it compiled or a user's formulas."""

from collections.abc import Iterable
from functools import cache

from koblitz_lab._native.library import CData, ffi
from koblitz_lab._native.tapes import Op, code_of


class Runner:
    """A compiled one, which has every operation."""

    formulas: CData = ffi.NULL  # a kl_formulas
    entry_elements = 2  # in an affine point that a table stores
    adds_any_two = True  # and not just an affine point to another
    has_the_cores_law = True  # and not that of another shape

    def __init__(self, name: str, *, is_for_a_ladder: bool = False) -> None:
        self.is_for_a_ladder = is_for_a_ladder
        self.code, self.is_affine = code_of(name), name == "affine"
        self.takes_affine_buckets = name != "lambda"  # whose entries are not (x, y)
        # In a point that a table holds, with what additions keep of it.
        self.elements = {"jacobian": 5, "lopez-dahab": 4}.get(name, 3)

    def table_for(self, table: str) -> str:
        """Affine coordinates have no other form to hold a point in."""
        if self.is_affine and table == "projective":
            raise ValueError("table='projective' needs projective coordinates, not 'affine'")
        return "layered" if self.is_affine and table == "shared" else table

    def require(self, ops: Iterable[Op], user: str = "this method") -> None:
        """Refuse an operation that the system lacks."""


TUNED_LADDER = Runner("affine", is_for_a_ladder=True)  # the binary engines' own

Coordinates = str | Runner  # a compiled system goes by its name

_compiled = cache(Runner)


def system_of(coordinates: Coordinates) -> Runner:
    return _compiled(coordinates) if isinstance(coordinates, str) else coordinates
