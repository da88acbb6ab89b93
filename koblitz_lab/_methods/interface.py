"""The one interface of methods. No caller asks what type a method is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._methods.blocks import Work
from koblitz_lab._methods.point_array import PointArray
from koblitz_lab._native.counting import Cost, counting
from koblitz_lab._native.tapes import Step, TableTape
from koblitz_lab._native.timing import Timer, held_by, mean_timer
from koblitz_lab._plans.layout import Entry
from koblitz_lab._recoding.recoder import Recoder, Setting
from koblitz_lab._recoding.registry import checked_scalar
from koblitz_lab._stored import stored

Scalars = Sequence[Any]  # one for each point
Points = tuple[Point, ...]


class Usage(NamedTuple):
    """What the expansions of some scalars have needed."""

    bases: frozenset[tuple[Any, ...]] = frozenset()
    entries: frozenset[Entry] = frozenset()
    chains: bool = True  # whether all were chains
    registers: int = 0  # if the digits were chosen for each product: the most that one stored
    length: int = 0  # of the longest

    def __or__(self, other: "Usage") -> "Usage":
        chains, registers = self.chains and other.chains, max(self.registers, other.registers)
        sets = self.bases | other.bases, self.entries | other.entries
        return Usage(*sets, chains, registers, max(self.length, other.length))


class Tape(NamedTuple):
    """A whole sum of products: a table for each, and the steps that add up their entries."""

    inputs: list[Points]
    tables: list[TableTape]
    rows: list[int]  # above 1, the table is repeated under a power of τ
    steps: list[Step]


class Counted(NamedTuple):
    point: Point
    cost: Cost
    tables: Cost | None = None  # their share of the cost, if it can be told apart
    weight: int = 0


class Timers(NamedTuple):
    whole: Timer
    timed_in: str  # "C" or "Python"
    recoding: Timer | None = None
    evaluation: Timer | None = None  # always in C: the tables, and compiling and running the tape
    remark: str | None = None


class Plan(ABC):
    """A method, ready for sums over any points that have its settings, on any back end."""

    stored_points: int | None = None
    elements_in_a_point = 2
    remark: str | None = None  # what a reader of its counts must know
    runs_on_the_model = True  # and not by the formulas of another shape
    knows_its_digits = True  # or else `survey` and `using` can give all products one table

    def __init__(self, name: str) -> None:
        self.name = name

    def table_bytes(self, curve: Curve) -> int:
        """Of its stored points' coordinates, each in whole words of 64 bits."""
        words = -(-(curve.field.order - 1).bit_length() // 64)
        return (self.stored_points or 0) * self.elements_in_a_point * 8 * words

    @abstractmethod
    def multiply(self, scalars: Scalars, points: Points) -> Point:
        """The sum of each scalar times its point."""

    def add_up(self, ks: Any, points: Sequence[Point], threads: int) -> Point:
        """`multiply`, for scalars as a user gives them."""
        if threads > 1:
            raise ValueError("only the fastest method's table takes threads=")
        return self.multiply(*Work(ks, points).checked(checked_scalar))

    def multiply_many(self, ks: Sequence[int], point: Point) -> PointArray:
        return PointArray._of(point.curve, (self.multiply((k,), (point,)) for k in ks))

    def keeping(self, points: Points) -> "Plan":
        """For these points alone, with tables that are built now, and not counted."""
        raise ValueError(
            f"{self.name} has no table to precompute; try comb, comb-2 or a window method"
        )

    def survey(self, trials: Sequence[Scalars]) -> Usage:
        return Usage()

    def using(self, usage: Usage) -> "Plan":
        return self

    def settled(self) -> "Plan":
        """With one table for all products, so that its size is known."""
        return self

    def tape(self, scalars: Scalars, points: Points) -> Tape | None:
        """What `multiply` runs, unless it has a kernel of its own."""
        return None

    def count(self, scalars: Scalars, points: Points) -> Counted:
        with counting(trace=True) as cost:
            return Counted(self.multiply(scalars, points), cost)

    def memory(self, scalars: Scalars, points: Points) -> int | None:
        """The bytes of the points that the core holds for this sum, if it keeps track of them."""
        return held_by(partial(self.multiply, scalars, points)) or None

    def timers(self, trials: Sequence[Scalars], points: Points) -> Timers:
        return Timers(mean_timer(partial(self.multiply, points=points), trials), "Python")


@stored
class Method(ABC):
    """A method with its options set: a frozen dataclass whose fields are those options."""

    name: ClassVar[str]
    takes_formulas: ClassVar[bool] = False  # in the place of its `coordinates`
    # What its plan depends on. To find out may cost as much as a product.
    asks_for_subgroup: ClassVar[bool] = False
    asks_for_generator: ClassVar[bool] = False

    @property
    def scalars(self) -> int:
        """How many it takes unless it is told. Above one, it makes no single products."""
        return 1

    @property
    def plain_recoder(self) -> Recoder | None:
        """Its recoder, if it does no more than add up that recoder's terms."""
        return None

    def check(self, curve: Curve, scalars: int) -> None:  # noqa: B027
        """Refuse a curve, or a number of scalars, that this method cannot serve."""

    @abstractmethod
    def plan(self, curve: Curve, settings: Sequence[Setting]) -> Plan:
        """For a sum with a point in each setting."""

    def table_label(self, point: Point) -> str | None:
        """For a kept table that is better named by its kind than by the method."""
        return None


def sum_title(scalars: int) -> str:
    return {1: "kP", 2: "kP + lQ"}.get(scalars, f"a sum of {scalars:,} products")
