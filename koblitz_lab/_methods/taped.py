"""Plans that add up terms. All of them are run, counted and timed by this code."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from typing import Self

from koblitz_lab._checks import integer
from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._methods.interface import Counted, Plan, Points, Scalars, Tape, Timers
from koblitz_lab._native._point_type import sum_products
from koblitz_lab._native.backends import COUNTING, overriding_backend
from koblitz_lab._native.counting import counting, uncounted
from koblitz_lab._native.routes import SumRoute, sum_route
from koblitz_lab._native.schemes import Product, Products
from koblitz_lab._native.timing import mean_timer, recoding_timer, sums_timer
from koblitz_lab._plans.planner import Native, Recipe, Station
from koblitz_lab._recoding.recoder import Setting


class Taped(Plan):
    evaluator = "sum_products"

    @abstractmethod
    def products(self, scalars: Scalars, points: Points) -> list[Product]:
        """The work as the core takes it."""

    def multiply(self, scalars: Scalars, points: Points) -> Point:
        return points[0].curve.wrap(
            Products(self.products(scalars, points)).evaluate(self.evaluator)
        )

    def tape(self, scalars: Scalars, points: Points) -> Tape | None:
        if self.evaluator != Taped.evaluator:
            return None  # a kernel, which has no main tape
        products = self.products(scalars, points)
        return Tape(
            [tuple(map(points[0].curve.wrap, p.points)) for p in products],
            [p.scheme.tape for p in products],
            [p.scheme.rows for p in products],
            Products(products).steps(),
        )

    def count(self, scalars: Scalars, points: Points) -> Counted:
        with counting(trace=True) as cost:
            total = Products(products := self.products(scalars, points)).evaluate(self.evaluator)
        with uncounted(), counting() as tables:
            for product in products:
                product.table or product.scheme.table(product.points)
        weight = sum(len(p.recoded().k.first) // 2 for p in products)
        return Counted(points[0].curve.wrap(total), cost, tables, weight)

    def timers(self, trials: Sequence[Scalars], points: Points) -> Timers:
        products = partial(self.products, points=points)
        recoded = [[product.recoded() for product in products(ks)] for ks in trials]
        parts = mean_timer(products, trials), sums_timer(recoded)
        return Timers(super().timers(trials, points).whole, "Python", *parts)

    def _store(self, stations: Iterable[Station]) -> None:
        schemes = [station.planned.scheme() for station in stations]
        buckets = max((scheme.buckets.at_a_place for scheme in schemes), default=0)
        self.stored_points = buckets + sum(scheme.stored_points for scheme in schemes)
        self.elements_in_a_point = max(
            (scheme.elements_in_a_point for scheme in schemes), default=2
        )
        if buckets > 1:
            self.remark = (
                "It has no table of its digits. Its points are buckets, one for each digit, and its"
                " additions include those that gather them."
            )


class InCore(Taped):
    """The core recodes too. It takes integers, and any other scalar goes to `otherwise`."""

    def __init__(
        self, name: str, stations: Sequence[Station], otherwise: Taped | None = None
    ) -> None:
        super().__init__(name)
        self.stations, self._otherwise = stations, otherwise
        self._routes: dict[str | None, SumRoute | None] = {COUNTING: None}
        self._store(stations)

    @classmethod
    def of(
        cls,
        name: str,
        curve: Curve,
        recipe: Recipe,
        natives: Sequence[Native],
        settings: Sequence[Setting],
        otherwise: Taped | None = None,
    ) -> Self:
        """Each recoder takes the next few points. Where that is said to be G, its table stays."""
        stations, start, plans = [], 0, {}
        for native in natives:
            if id(native) not in plans:
                plans[id(native)] = recipe.in_core(curve, native, name)
            planned, slot = plans[id(native)], range(start, start + native.recoder.scalars)
            kept = planned.of_generator if settings[start].is_generator else None
            stations.append(Station(planned, slot, kept))
            start = slot.stop
        plan = cls(name, stations, otherwise)
        plan.runs_on_the_model = recipe.runs_on_the_model(curve)
        return plan

    def multiply(self, scalars: Scalars, points: Points) -> Point:
        if (backend := overriding_backend()) not in self._routes:
            models = [station.product(None, points) for station in self.stations]
            self._routes.setdefault(backend, sum_route(models, self.evaluator))
        route = self._routes[backend]
        return (route and sum_products(route.packed, scalars, points)) or super().multiply(
            scalars, points
        )

    def keeping(self, points: Points) -> Self:
        kept = copy(self)
        kept.stations = [station.keeping(points) for station in self.stations]
        kept._routes = {COUNTING: None}
        return kept

    def products(self, scalars: Scalars, points: Points) -> list[Product]:
        if self._otherwise and any(type(k) is not int for k in scalars):
            return self._otherwise.products(scalars, points)
        ks = [k if type(k) is int else integer(k, f"{self.name}'s scalar") for k in scalars]
        products = []
        for station in self.stations:
            own, recoder = [ks[i] for i in station.slot], station.planned.recoder
            if len(own) > 1 and min(own) < 0 and recoder and not recoder.signed:
                opposite = [-p if k < 0 else p for k, p in zip(ks, points, strict=True)]
                products.append(station._replace(kept=None).product(tuple(own), opposite))
            else:
                products.append(station.product(tuple(own) if len(own) > 1 else own[0], points))
        return products

    def timers(self, trials: Sequence[Scalars], points: Points) -> Timers:
        sums = [self.products(ks, points) for ks in trials]
        recodings = [
            recoding_timer(column[0].scheme.recoder, [product.k for product in column])
            for column in zip(*sums, strict=True)
        ]
        whole = sums_timer(sums, self.evaluator)
        evaluation = super().timers(trials, points).evaluation
        return Timers(whole, "C", lambda: sum(timer() for timer in recodings), evaluation)
