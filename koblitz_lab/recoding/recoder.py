"""What a recoder is, and the user's own callable as one."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, cast

from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.koblitz import KoblitzCurve
from koblitz_lab._native.recoders import Modulus, NativeRecoder
from koblitz_lab.recoding.expansion import Expansion, Reduction
from koblitz_lab.recoding.terms import Digit, Number, Term, parts
from koblitz_lab.recoding.transducer import Transducer
from koblitz_lab.ztau.ring import ZTau, in_ring


class Setting(NamedTuple):
    """Where a scalar is to be used: on which curve, and whether on its subgroup alone."""

    curve: Curve | None = None
    mu: int = 1  # the curve's, if it has one
    in_subgroup: bool = True


class Native(NamedTuple):
    """A recoder in the core, and the digits that its terms refer to: one of each ±d.

    The first is 1; for a joint recoder the first two are (1, 0) and (0, 1).
    """

    recoder: NativeRecoder
    digits: Sequence[Any]


class Recoder(ABC):
    """A recoder with its options set: a frozen dataclass whose fields are those options."""

    name: ClassVar[str]
    scalars: ClassVar[tuple[int, ...]] = (1,)  # how many it takes at once; (2,) if it is joint
    signs_go_to_points: ClassVar[bool] = False  # if it is joint, and the core reads magnitudes

    @abstractmethod
    def expand(self, k: Any) -> Expansion:
        """The expansion of exactly k: an integer, for a joint recoder a pair."""

    def recode(self, k: Digit, setting: Setting) -> Expansion:
        """An expansion that acts as k does in the setting."""
        if any(isinstance(part, ZTau) for part in parts(k)):
            raise TypeError(f"{self.name} recodes integers, not elements of Z[τ]")
        return self.expand(k)._labelled(self.name, None)

    def native(self, setting: Setting) -> Native | None:
        """The same recoder in the core, if it has a single base and the core has it."""
        return None

    def transducer(self, mu: int) -> Transducer:
        """The same recoder as a finite-state machine, which gives its exact density."""
        raise ValueError(
            f"{self.name} has no transducer, and so no exact density; kl.sample estimates it"
        )

    def apart(self) -> Sequence["Recoder"]:
        """The recoders of the two scalars of a sum, if each is recoded without the other."""
        return (self, self) if 1 in self.scalars else ()

    def weights(self, scalars: Sequence[Any], setting: Setting) -> list[int]:
        if native := self.native(setting):
            return native.recoder.weights(scalars)
        return [self.recode(k, setting).weight for k in scalars]

    def check(self, setting: Setting, scalars: int) -> None:
        """Refuse a curve, or a number of scalars, that this recoder cannot serve."""
        if scalars not in self.scalars:
            wanted = "one scalar" if 1 in self.scalars else "a pair of scalars"
            raise ValueError(f"{self.name} recodes {wanted}, got {scalars}")


class TauAdicRecoder(Recoder):
    """A recoder whose `expand` takes elements of Z[τ]. On a curve, scalars are reduced first."""

    def recode(self, k: Digit, setting: Setting) -> Expansion:
        elements = reduced = tuple(in_ring(part, setting.mu) for part in parts(k))
        reduction = None
        if curve := cast(KoblitzCurve | None, setting.curve):
            modulus = curve._annihilator(in_subgroup=setting.in_subgroup)
            reduced = tuple(element % modulus for element in elements)
            if setting.in_subgroup:
                reduction = Reduction(curve, tuple(map(ZTau.__ne__, elements, reduced)))
        expansion = self.expand(reduced if isinstance(k, tuple) else reduced[0])
        return expansion._labelled(self.name, reduction)

    def check(self, setting: Setting, scalars: int) -> None:
        super().check(setting, scalars)
        if setting.curve:
            setting.curve._frobenius_mu(f"{self.name}, being τ-adic,")

    @staticmethod
    def modulus(setting: Setting) -> Modulus | None:
        """What the core reduces by, if there is a curve."""
        curve = cast(KoblitzCurve | None, setting.curve)
        return curve._modulus(in_subgroup=setting.in_subgroup) if curve else None


class OwnBaseRecoder(TauAdicRecoder):
    """A recoder whose options choose its base. It is τ-adic if that is τ."""

    @property
    @abstractmethod
    def radix(self) -> Number: ...

    def recode(self, k: Digit, setting: Setting) -> Expansion:
        if isinstance(self.radix, ZTau):
            return super().recode(k, setting._replace(mu=self.radix.mu))
        return Recoder.recode(self, k, setting)

    def check(self, setting: Setting, scalars: int) -> None:
        if not isinstance(self.radix, ZTau):
            return Recoder.check(self, setting, scalars)
        super().check(setting, scalars)
        if setting.curve and setting.mu != self.radix.mu:
            raise ValueError(
                f"{self.name} has mu={self.radix.mu}, but {setting.curve.name} has mu={setting.mu}"
            )
        return None


@dataclass(frozen=True, eq=False)
class TransducerRecoder(OwnBaseRecoder):
    """A user's transducer."""

    machine: Transducer

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.machine.name

    @property
    def scalars(self) -> tuple[int, ...]:  # type: ignore[override]
        return (self.machine._scalars,)

    @property
    def radix(self) -> Number:
        return self.machine._passes[0].base

    def transducer(self, mu: int) -> Transducer:
        return self.machine

    def expand(self, k: Any) -> Expansion:
        expansion = self.machine(k)
        if parts(expansion.value) != parts(k):
            raise ValueError(
                f"the expansion from the recoder {self.name} does not equal its scalar"
            )
        return expansion


@dataclass(frozen=True, eq=False)
class UserRecoder(Recoder):
    """A user's callable. It gets k unreduced, and `curve=` if it declares that."""

    function: Callable[..., Expansion]
    options: Mapping[str, Any]

    scalars = (1, 2)

    @property
    def name(self) -> str:  # type: ignore[override]
        return str(getattr(self.function, "__name__", type(self.function).__name__))

    def expand(self, k: Any) -> Expansion:
        return self.recode(k, Setting())

    def recode(self, k: Digit, setting: Setting) -> Expansion:
        curve = setting.curve
        extra = {"curve": curve} if curve and self._declares_curve() else {}
        expansion = self.function(k, **self.options, **extra)
        if not isinstance(expansion, Expansion):
            raise TypeError(
                f"the recoder {self.name} must return an Expansion, got {type(expansion).__name__};"
                " kl.Expansion.from_digits makes one from a list of digits"
            )
        scalars = parts(k)
        values = parts(expansion.value) if expansion.terms else (0,) * len(scalars)
        if len(values) != len(scalars):
            raise ValueError(f"the recoder {self.name} gave digits for {len(values)} scalar(s)")
        errors = [value - scalar for value, scalar in zip(values, scalars, strict=True)]
        for error in filter(None, errors):
            if not (curve and curve._acts_as_zero(error, in_subgroup=setting.in_subgroup)):
                place = "" if setting.in_subgroup else " on a point outside G's subgroup"
                raise ValueError(
                    f"the expansion from the recoder {self.name} does not equal its scalar{place}"
                )
        reduced = curve and setting.in_subgroup
        reduction = Reduction(curve, tuple(map(bool, errors))) if curve and reduced else None
        return expansion._labelled(self.name, reduction)

    def transducer(self, mu: int) -> Transducer:
        raise ValueError(
            f"an exact density needs a recoder's name or a kl.Transducer, and {self.name} is a"
            " plain function; kl.sample estimates its density"
        )

    def _declares_curve(self) -> bool:
        try:
            return "curve" in inspect.signature(self.function).parameters
        except ValueError:  # a built-in without a signature
            return False


def expansion_from_core(
    base: Number, terms: Sequence[tuple[int, int]], digits: Sequence[Number]
) -> Expansion:
    """The expansion for terms that a recoder in the core gave. Rational digits become ints."""

    def digit(ref: int) -> Number:
        value = digits[abs(ref) - 1]
        value = value.a if isinstance(value, ZTau) and not value.b else value
        return value if ref > 0 else -value

    return Expansion._trusted((base,), [Term(digit(ref), (exponent,)) for exponent, ref in terms])
