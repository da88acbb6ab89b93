"""Two figures of each method against each other, with the Pareto front."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

Place = tuple[float, float]

_LOGARITHMIC_FROM = 30  # the ratio of an axis's ends


def front(places: Iterable[Place]) -> list[Place]:
    """Those that no other matches in both figures and beats in one; less is better."""
    best: list[Place] = []
    for place in sorted(set(places)):
        if not best or place[1] < best[-1][1]:
            best.append(place)
    return best


def draw_front(
    axes: Any,
    *,
    points: Mapping[str, Place],
    x_label: str,
    y_label: str,
    unranked: Collection[str | None] = (),
) -> None:
    """The `unranked` ones have times of another kind, and neither beat nor are beaten."""
    from koblitz_lab.report._render import fitting, labelling

    names = defaultdict(list)
    for label, (x, y) in points.items():
        names[float(x), float(y)].append(label)
    ranked = [(float(x), float(y)) for label, (x, y) in points.items() if label not in unranked]
    best = front(ranked)
    if len(ranked) == 1 and unranked:
        axes.plot(*best[0], "o", label="timed in C")
    else:
        axes.plot(*zip(*best, strict=True), "o-", drawstyle="steps-post", label="Pareto front")
    beaten = [place for place in ranked if place not in best]
    apart = [place for place in names if place not in ranked]
    colours = dict.fromkeys(best, "C0")
    for places, style, label in (beaten, "C1s", "beaten"), (apart, "C2^", "timed in Python"):
        if places:
            axes.plot(*zip(*places, strict=True), style, markerfacecolor="none", label=label)
            colours |= dict.fromkeys(places, style[:2])
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.margins(x=0.18, y=0.12)
    for letter, values in zip("xy", zip(*names, strict=True), strict=True):
        if max(values) > _LOGARITHMIC_FROM * min(values) > 0:
            fitting.logarithmic(axes, letter)
        elif all(value.is_integer() for value in values):
            axes.locator_params(letter, integer=True, min_n_ticks=1)
    axes.grid()
    fitting.thin_numbers(axes)
    fitting.legend_below(axes, *axes.get_legend_handles_labels())
    labelling.label_points(
        axes, [labelling.Label(place, "\n".join(names[place]), colours[place]) for place in names]
    )
