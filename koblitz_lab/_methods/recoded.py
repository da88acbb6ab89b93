"""A recoder as a method: one path, whoever wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from koblitz_lab._algebra.bases import generators_of, parts
from koblitz_lab._checks import one_of
from koblitz_lab._curves.group import Curve
from koblitz_lab._methods.expanded import Expanded
from koblitz_lab._methods.interface import Method, Plan
from koblitz_lab._methods.taped import InCore
from koblitz_lab._native.systems import system_of
from koblitz_lab._plans.buckets import BUCKETS
from koblitz_lab._plans.planner import Recipe
from koblitz_lab._recoding.recoder import Recoder, Setting, for_all
from koblitz_lab._recoding.registry import setting_for


@dataclass(frozen=True)
class RecoderMethod(Recipe, Method):
    """Recode, build the table of the digits' multiples, and add up the terms."""

    recoder: Recoder

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.recoder.name

    @property
    def asks_for_subgroup(self) -> bool:  # type: ignore[override]
        return self.recoder.reduces

    @property
    def plain_recoder(self) -> Recoder:
        return self.recoder

    @property
    def scalars(self) -> int:
        return max([self.recoder.scalars, *(len(parts(d)) for d in (self.given_digits or ())[:1])])

    def check(self, curve: Curve, scalars: int) -> None:
        system_of(curve.system(self.coordinates)).table_for(self.table)
        if self.given_digits and (size := len(parts(self.given_digits[0]))) not in (1, scalars):
            raise ValueError(f"the digits of {self.name} are for {size} scalars, got {scalars}")
        for recoder in set(self.recoder.dealt(scalars)):
            recoder.check(setting_for(curve))
        if self.digits and not self.recoder.takes_digits:
            raise ValueError(
                f"{self.name} chooses its own digits, and would be charged for others that it"
                " never writes; leave out digits="
            )
        if self.evaluation is not None:
            offered = dict.fromkeys([*self.recoder.evaluations, *BUCKETS])
            one_of(self.evaluation, f"evaluation for {self.name}", offered)
        for generator in generators_of((), frozenset(self.given_digits or ())):
            curve.require(generator, f"a digit in Z[{generator.eigenvalue}]")
        if self.own_table and self.digits:
            self.digits_for(self.digits, "digits= has")

    def plan(self, curve: Curve, settings: Sequence[Setting]) -> Plan:
        if self.evaluation is None and self.recoder.evaluation in BUCKETS:
            return replace(self, evaluation=self.recoder.evaluation).plan(curve, settings)
        recipe = Recipe(
            coordinates=self.coordinates,
            table=self.table,
            own_table=self.own_table,
            evaluation=self.evaluation,
        )
        told = {setting: setting._replace(recipe=recipe) for setting in set(settings)}
        settings = [told[setting] for setting in settings]
        in_python = Expanded(self.recoder, self, curve, settings)
        native = cache(lambda recoder, setting: recoder.native(setting))
        dealt = self.recoder.dealt(len(settings))
        natives = list(map(native, dealt, settings if len(dealt) > 1 else [for_all(settings)]))
        if not all(natives):
            return in_python
        return InCore.of(self.name, curve, self, natives, settings, in_python)
