"""`compare`: methods side by side, the user's own among them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import or_
from random import Random
from typing import Any, NamedTuple

import numpy as np

from koblitz_lab._analysis.comparison import MEAN_COUNTS, Comparison, Means, Result, _Conditions
from koblitz_lab._analysis.contestant import Contestant, Inputs, Tally, first_failure
from koblitz_lab._analysis.sampling import MAX_SAMPLES, number_of_scalars
from koblitz_lab._analysis.weights import checked_weights, weights_on
from koblitz_lab._bench.rounds import best_of, warm
from koblitz_lab._checks import integer, integer_in, listed
from koblitz_lab._curves.group import Curve
from koblitz_lab._curves.named import checked_curve
from koblitz_lab._jobs.chunks import map_chunks
from koblitz_lab._jobs.processes import shared_workers
from koblitz_lab._methods.interface import Scalars, sum_title
from koblitz_lab._methods.registry import MethodLike, labels_of, refuse_joint, resolve_method
from koblitz_lab._native.backends import current_backend
from koblitz_lab._native.counting import COUNTERS
from koblitz_lab._native.timing import Timer
from koblitz_lab._recoding.registry import unpaired
from koblitz_lab.report import cpu_name

Entry = MethodLike | tuple[MethodLike, Mapping[str, Any]]

_MOST_SCALARS = 2**16
_USUAL_SAMPLES, _FEWEST_SAMPLES, _SAMPLED_PRODUCTS = 200, 3, 2**13
_TIMED_SUMS, _TIMED_PRODUCTS = 16, 2**10
_TIMED_ROUNDS = 5
_MOST_BITS = 2**16
_OF_MEMORY = " Memory is the bytes of the points that the core holds: inputs, tables and buckets."
_ON_THE_MODEL = (
    "Its points are added on the curve's Weierstrass model, not by the shape's formulas."
)


class _Row(NamedTuple):
    result: Result
    contestant: Contestant | None = None  # if it is correct
    counts: Mapping[str, Any] = {}  # by counter, an array with a number for each sample


@shared_workers()
def compare(
    methods: Iterable[Entry],
    *,
    curve: Curve | str = "K-283",
    samples: int | None = None,
    seed: int = 1,
    workers: int = 1,
    scheduler: str | None = None,
    fixed_base: bool = False,
    joint: bool | None = None,
    scalars: int | None = None,
    cost: Mapping[str, float] | None = None,
    formulas: Iterable[Any] | None = None,
    processor: Any = None,
    bits: int | None = None,
    timing: bool = True,
) -> Comparison:
    """Check, count and time methods on the same random scalars, and tabulate them.

    A method is a name, a recoder of your own or an `algorithm`, alone or in a pair with the options
    of `multiply`. They compute kP for an unknown point, its table included; with `fixed_base`, from
    a table built beforehand. With `scalars=n` all compute a sum of n products. `joint=True`
    means two, and so by default does a joint recoder among them. By default there are 200
    `samples`, or for a sum of over 40 products as many as make 8,192 products, and at least 3.
    A recoder whose digits are not known ahead stores those that the whole sample uses.
    `formulas` serve every method whose own options give none. The scalars lie below the order of G,
    or have exactly so many `bits`. `timing=False` leaves the clock alone.

    `cost` gives weights in M, such as `{"S": 0.8, "I": 100}`; by default they are measured on this
    machine, or without timing assumed. A method that gives a wrong point, or raises an error, is
    marked as not correct, with the scalar that shows it. With a programmable `hdl.Processor`, there
    is a column of its cycles.

    >>> table = kl.compare(["tnaf", ("wtnaf", {"w": 5})], curve="K-163", samples=20)
    >>> [(row.label, row.correct, str(row.density), row.stored_points) for row in table]
    [('tnaf', True, '1/3', 1), ('wtnaf (w=5)', True, '1/6', 8)]
    """
    entries = _entries(methods, formulas)
    chosen, given_weights = checked_curve(curve), checked_weights(cost)
    seed = integer(seed, "the seed")
    length = None if bits is None else integer_in(bits, "bits", 1, _MOST_BITS)
    resolved = [resolve_method(*entry, chosen) for entry in entries]
    size = number_of_scalars(scalars, joint, _MOST_SCALARS) or max(m.scalars for m in resolved)
    for each in resolved if size == 1 else ():
        refuse_joint(each)
    usual = min(_USUAL_SAMPLES, max(_SAMPLED_PRODUCTS // size, _FEWEST_SAMPLES))
    samples = integer_in(usual if samples is None else samples, "samples", 2, MAX_SAMPLES)
    hardware = None
    if processor is not None:
        from koblitz_lab._analysis.hardware import columns_for

        hardware = columns_for(processor, chosen, scalars=size, fixed_base=bool(fixed_base))
    inputs = Inputs.drawn(chosen, size, seed)
    contestants = [Contestant(method, inputs, bool(fixed_base), length) for method in resolved]

    trials = contestants[0].draw(Random(seed), min(_TIMED_SUMS, -(-_TIMED_PRODUCTS // size)))
    chunks = partial(map_chunks, samples=samples, seed=seed, workers=workers, scheduler=scheduler)
    rows = []
    for label, contestant in zip(labels_of(entries, resolved), contestants, strict=True):
        over_sample = partial(chunks, label=label)
        rows.append(row := _counted(Result(label), contestant, trials, over_sample))
        if hardware and row.contestant:
            rows[-1] = row._replace(result=hardware.filled(row.result, row.contestant, over_sample))

    used = {counter for row in rows for counter, counts in row.counts.items() if counts.any()}
    weights = weights_on(chosen, given_weights, used, timing=bool(timing))
    results = _timed(rows, trials) if timing else [row.result for row in rows]
    for index, (_, correct, counts) in enumerate(rows):
        if correct:
            result = results[index]._remarking(weights.left_out(counts))
            results[index] = result._with_means({"cost": weights.cost(counts)})
            if size > 2:
                results[index] = _for_each_point(results[index], correct, trials[0])

    title = f"{sum_title(size)} on {chosen.name}{', fixed base' * bool(fixed_base)}"
    drawn = f"{samples:,} {'sets of ' * (size > 2)}scalars" + (
        f" of {length:,} bits" if length else ""
    )
    method = (
        f"Means over {drawn}, the table's cost"
        f" {'apart' if fixed_base else 'included'}. The cost takes {weights}."
        f"{f' Timed on {cpu_name()} ({current_backend()}).' if timing else ''}"
        f"{_OF_MEMORY * (size > 2)}{hardware.caption if hardware else ''}"
    )
    return Comparison(results, _Conditions(title, samples, method))


def _entries(methods: Any, formulas: Any) -> list[tuple[MethodLike, dict[str, Any]]]:
    """Each method with its options, and with `formulas` if those have none."""

    def kept(given: Any) -> dict[str, Any]:  # formulas are read often, so an iterator will not do
        return {"formulas": listed(given, "formulas") if isinstance(given, Iterator) else given}

    if isinstance(methods, str) or not isinstance(methods, Iterable):
        raise TypeError(f"compare takes a list of methods, got {type(methods).__name__}")
    pairs = [unpaired(entry, {}) for entry in listed(methods, "the methods")]
    if not pairs:
        raise ValueError("there are no methods to compare")
    shared = {} if formulas is None else kept(formulas)
    return [
        (method, {**options, **(kept(options["formulas"]) if "formulas" in options else shared)})
        for method, options in pairs
    ]


def _counted(
    result: Result,
    contestant: Contestant,
    trials: Sequence[Scalars],
    over_sample: Callable[[Any], list[Any]],
) -> _Row:
    corners = contestant.corners()
    if failure := contestant.failure_at(corners.values()) or contestant.failure(trials):
        return _Row(replace(result, failure=failure))
    if contestant.bits and (
        odd := contestant.failure_at(contestant.corners(of_any_length=True).values())
    ):
        result = result._remarking(f"It is not right for every scalar. {odd}.")
    if not contestant.plan.knows_its_digits:
        if failure := first_failure(usages := over_sample(contestant.survey)):
            return _Row(replace(result, failure=failure))
        try:
            contestant.settle(reduce(or_, usages))
        except ValueError as error:  # the sample has a digit that the options leave out
            return _Row(replace(result, failure=f"ValueError: {error}"))
    tallies: list[Tally] = over_sample(contestant.count)
    if failure := first_failure(tallies) or contestant.failure(trials):
        return _Row(replace(result, failure=failure))

    counts = _columns([row for tally in tallies for row in tally.counts])
    tables = _columns([row for tally in tallies for row in tally.table_counts])
    result = replace(
        result._with_means({counter: counts[counter] for counter in MEAN_COUNTS}),
        stored_points=contestant.plan.stored_points,
        precomputation=Means(*(float(tables[c].mean()) for c in Means._fields)) if tables else None,
        density=contestant.exact_density(),
    )._remarking(contestant.plan.remark)
    curve = contestant.curve
    if (
        contestant.plan.runs_on_the_model
        and curve.weierstrass is not curve
        and result.point_additions
    ):
        result = result._remarking(_ON_THE_MODEL)
    sequences = set().union(*(tally.traces for tally in tallies))
    if not any(column.any() for column in counts.values()):
        result = result._remarking(
            "It did nothing to points or field elements, so none is counted."
        )
    else:
        result = replace(result, regular=len(sequences) == 1)
    if result.regular:
        size = len(contestant.points)
        cases = {(k,) * size: name for name, k in corners.items() if name not in ("0", "n")}
        if odd := ", ".join(cases[tuple(ks)] for ks in contestant.unlike(min(sequences), [*cases])):
            result = result._remarking(f"The sequence of operations differs for k = {odd}.")
    if result.density is None and contestant.method.plain_recoder:
        weights = np.concatenate([tally.weights for tally in tallies])
        bits = contestant.bits or curve.sampling_bound.bit_length()
        stderr = float(weights.std(ddof=1) / np.sqrt(len(weights)) / bits)
        result = replace(result, density=float(weights.mean() / bits), density_stderr=stderr)
    return _Row(result, contestant, counts)


def _for_each_point(result: Result, contestant: Contestant, scalars: Scalars) -> Result:
    size = len(scalars)
    return replace(
        result,
        memory=contestant.plan.memory(scalars, contestant.points),
        cost_per_point=result.cost and result.cost / size,
        microseconds_per_point=result.microseconds and result.microseconds / size,
    )


def _columns(rows: Sequence[Sequence[int]]) -> dict[str, Any]:
    return dict(zip(COUNTERS, np.array(rows).T, strict=True)) if rows else {}


def _timed(rows: Sequence[_Row], trials: Sequence[Scalars]) -> list[Result]:
    results = [row.result for row in rows]
    timers: dict[tuple[int, str], Timer] = {}
    for index, row in enumerate(rows):
        if own := row.contestant:
            whole, place, recoding, evaluation, remark = own.plan.timers(trials, own.points)
            results[index] = replace(results[index], timed_in=place)._remarking(remark)
            parts = {"": whole, "recoding_": recoding, "evaluation_": evaluation}
            timers |= {(index, f"{p}microseconds"): warm(t) for p, t in parts.items() if t}
    rounds = _TIMED_ROUNDS if len(trials[0]) <= _TIMED_PRODUCTS else min(_TIMED_ROUNDS, 2)
    for (index, name), nanoseconds in best_of(timers, rounds).items():
        figure: dict[str, Any] = {name: nanoseconds / 1000}
        results[index] = replace(results[index], **figure)
    return results
