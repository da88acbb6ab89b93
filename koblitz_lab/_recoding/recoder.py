"""What a recoder is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from koblitz_lab._algebra.bases import form
from koblitz_lab._algebra.ring import ZTau, in_ring
from koblitz_lab._algebra.tau_digits import MAX_WIDTH
from koblitz_lab._checks import integer_in
from koblitz_lab._curves.group import Curve
from koblitz_lab._native.recoders import Modulus
from koblitz_lab._plans.layout import Entry
from koblitz_lab._plans.planner import Native, Recipe
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.expansion import Expansion, Reduction
from koblitz_lab._recoding.terms import Digit, Number, parts, plain
from koblitz_lab._recoding.transducer import Transducer
from koblitz_lab._stored import stored


class Setting(NamedTuple):
    """Where a scalar is to be used: on which curve, and whether on its subgroup alone."""

    curve: Curve | None = None
    mu: int = 1  # the curve's, if it has one
    in_subgroup: bool = True
    is_generator: bool = False
    recipe: Recipe | None = None  # the rest of the method


def for_all(settings: Sequence[Setting]) -> Setting:
    return settings[0]._replace(in_subgroup=all(setting.in_subgroup for setting in settings))


def checked_width(w: Any, least: int = 2, most: int = MAX_WIDTH) -> int:
    return integer_in(w, "the window width w", least, most)


@dataclass(frozen=True)
class Windowed:
    """The option `w`, for a recoder or a method."""

    least_width: ClassVar[int] = 2

    w: int = 4

    def __post_init__(self) -> None:
        settle(self, w=checked_width(self.w, self.least_width))


@stored
class Recoder(ABC):
    """A recoder with its options set: a frozen dataclass whose fields are those options."""

    name: ClassVar[str]
    scalars = 1  # how many it takes at once
    reduces = True  # False if it recodes alike inside G's subgroup and outside it
    weighs_the_product = False  # True if its digits depend on the rest of the method
    evaluation: ClassVar[str | None] = None  # its method's default, if it has its own
    evaluations: ClassVar[tuple[str, ...]] = ("interleaved", "rows", "chain")
    takes_digits = True  # False if `digits=` could only add some that it never writes

    @abstractmethod
    def expand(self, k: Any) -> Expansion:
        """The expansion of exactly k: an integer, for a joint recoder a tuple of them."""

    def recode(self, k: Digit, setting: Setting) -> Expansion:
        """An expansion that acts as k does in the setting."""
        if any(type(part) is not int for part in parts(k)):
            raise TypeError(f"{self.name} recodes integers, not elements of Z[τ]")
        return self.expand(k)._labelled(self.name, None)

    def native(self, setting: Setting) -> Native | None:
        """The same recoder in the core, if it has a single base and the core has it."""
        return None

    def digit_set(self, setting: Setting) -> Sequence[Digit] | None:
        """One of each ±d that it can write, if its method stores them all for every product."""
        native = self.native(setting)
        return native and native.digits

    def reach(self, setting: Setting) -> frozenset[Entry] | None:
        """Every digit in every row that it can write, if it has several bases and that is known."""
        return None

    def taking(self, scalars: int) -> "Recoder":
        """The same recoder, for a joint expansion of so many scalars."""
        if scalars != self.scalars:
            wanted = {1: "one scalar", 2: "a pair of scalars"}.get(self.scalars)
            raise ValueError(
                f"{self.name} recodes {wanted or f'{self.scalars} scalars'}, got {scalars}"
            )
        return self

    def dealt(self, scalars: int) -> Sequence["Recoder"]:
        """Those that recode a sum of so many products between them."""
        return [self] * scalars if self.scalars == 1 else [self.taking(scalars)]

    def recode_all(self, scalars: Sequence[Number], settings: Sequence[Setting]) -> list[Expansion]:
        """For a sum of products: an expansion for each scalar, or one for all."""
        dealt = self.dealt(len(scalars))
        if len(dealt) < len(scalars):
            return [dealt[0].recode(tuple(scalars), for_all(settings))]
        return [
            r.recode(k, setting) for r, k, setting in zip(dealt, scalars, settings, strict=True)
        ]

    def transducer(self, mu: int) -> Transducer:
        """The same recoder as a finite-state machine, which gives its exact density."""
        raise ValueError(
            f"{self.name} has no transducer, and so no exact density; kl.sample estimates it"
        )

    def weights(self, scalars: Sequence[Any], setting: Setting) -> list[int]:
        if native := self.native(setting):
            return native.recoder.weights(scalars)
        return [self.recode(k, setting).weight for k in scalars]

    def check(self, setting: Setting) -> None:  # noqa: B027
        """Refuse a curve that this recoder cannot serve."""


class TauAdicRecoder(Recoder):
    """A recoder whose `expand` takes elements of Z[τ]. On a curve, scalars are reduced first."""

    def recode(self, k: Digit, setting: Setting) -> Expansion:
        elements = reduced = tuple(in_ring(part, setting.mu) for part in parts(k))
        reduction = None
        if curve := setting.curve:
            modulus = curve.annihilator(in_subgroup=setting.in_subgroup)
            reduced = tuple(element % modulus for element in elements)
            if setting.in_subgroup:
                reduction = Reduction(curve, tuple(map(ZTau.__ne__, elements, reduced)))
        expansion = self.expand_for(reduced if isinstance(k, tuple) else reduced[0], setting)
        return expansion._labelled(self.name, reduction)

    def expand_for(self, k: Any, setting: Setting) -> Expansion:
        """The expansion of the reduced scalar, for a recoder that the setting matters to."""
        return self.expand(k)

    def check(self, setting: Setting) -> None:
        if setting.curve:
            setting.curve.koblitz(f"{self.name}, being τ-adic,")

    @staticmethod
    def modulus(setting: Setting) -> Modulus | None:
        """What the core reduces by, if there is a curve."""
        return setting.curve.modulus(in_subgroup=setting.in_subgroup) if setting.curve else None


class OwnBaseRecoder(TauAdicRecoder):
    """A recoder whose options choose its base. It is τ-adic if that is τ."""

    @property
    @abstractmethod
    def radix(self) -> Number: ...

    def recode(self, k: Digit, setting: Setting) -> Expansion:
        if generator := form(self.radix).generator:
            return super().recode(k, setting._replace(mu=generator.eigenvalue.mu))
        return Recoder.recode(self, k, setting)

    @property
    def reduces(self) -> bool:  # type: ignore[override]
        return form(self.radix).generator is not None

    def check(self, setting: Setting) -> None:
        if setting.curve and (generator := form(self.radix).generator):
            super().check(setting)
            setting.curve.require(generator, self.name)


def expansion_from_core(
    base: Number, terms: Sequence[tuple[int, int]], digits: Sequence[Number]
) -> Expansion:
    """The expansion for terms that a recoder in the core gave. Rational digits become ints."""

    def digit(ref: int) -> Number:
        value = plain(digits[abs(ref) - 1])
        return value if ref > 0 else -value

    return Expansion._trusted((base,), [(digit(ref), (exponent,)) for exponent, ref in terms])
