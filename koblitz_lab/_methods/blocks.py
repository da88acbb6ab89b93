"""The scalars and points of a batch, checked and put into the core's form a block at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import cached_property
from itertools import islice, repeat
from typing import Any, NamedTuple

from koblitz_lab._checks import integer, listed
from koblitz_lab._curves.group import Curve, Point, common_curve
from koblitz_lab._methods.point_array import PointArray
from koblitz_lab._native._point_type import pack_scalars
from koblitz_lab._native.fastest import FastProducts
from koblitz_lab._native.library import CData
from koblitz_lab._native.points import raw_array
from koblitz_lab._native.routes import point_array

_MOST_FROM_AN_ITERATOR = 2**22  # which may never end


class Block(NamedTuple):
    start: int
    length: int
    scalars: bytes
    points: CData = None


class Work:
    """Products of the points, or of the one point, by the scalars."""

    def __init__(self, ks: Any, points: Any) -> None:
        self._scalars = _sized(ks, "the scalars")
        self.count = len(self._scalars)
        self.curve: Curve | None
        self._given = points
        if isinstance(points, Point):
            self._points: Iterable[Point] = repeat(points)
            self.curve = points.curve
            return
        if isinstance(points, Iterable) and not isinstance(points, Sized):
            points = listed(points, "the points, one for each scalar,", self.count)
        self._points = given = _sized(points, "the points")
        if len(given) != self.count:
            raise ValueError(f"the lengths differ: {self.count} scalars and {len(given)} points")
        first = list(islice(given, 1))
        self.curve = _each(lambda p: common_curve([p]), first, "point", 0)[0] if first else None

    @cached_property
    def is_inside(self) -> bool:
        """Whether all the points are known to lie in G's subgroup."""
        if isinstance(self._given, Point | PointArray):
            return self._given._is_inside
        points = islice(self._points, self.count)  # a loop in Python would show in a batch's time
        return all(map(getattr, points, repeat("_is_inside"), repeat(False)))

    def products(self) -> FastProducts:
        """The fastest methods for these points."""
        assert self.curve
        return self.curve.kernels().products_for([] if self.is_inside else self._checked_points())

    def _checked_points(self) -> Iterator[Point]:
        """Whatever is no point is refused later, with its index."""
        return (p for p in islice(self._points, self.count) if isinstance(p, Point))

    def checked(self, scalar: Callable[[Any], Any]) -> tuple[tuple[Any, ...], tuple[Point, ...]]:
        """All the scalars, each by that check, and all the points."""
        assert self.curve
        first, points = self.curve.infinity, _take(iter(self._points), self.count)
        _each(lambda p: common_curve([first, p]), points, "point", 0)
        return tuple(_each(scalar, _take(iter(self._scalars), self.count), "scalar", 0)), points

    def blocks(self, most: int, threads: int) -> Iterator[Block]:
        points = iter(self._points)
        for start, ks in self._spans(most, threads):
            yield self._convert(start, ks, points)

    def blocks_of_scalars(
        self, period: int | None, most: int, threads: int, *, below_period: bool = False
    ) -> Iterator[Block]:
        """For points that a table has, and that the period takes to infinity. It reduces the
        scalars if they do not fit, or must lie below it. Without one, that is an OverflowError.
        """
        assert self.curve
        size = self.curve.kernels().scalar_bytes
        for start, ks in self._spans(most, threads):
            packed = pack_scalars(ks, size)
            if packed is None or (below_period and max(ks) >= period):
                reduced = [k % period if period else k for k in _integers(ks, start)]
                if (packed := pack_scalars(tuple(reduced), size)) is None:
                    raise OverflowError("a scalar is negative or too long, and has no period")
            yield Block(start, len(ks), packed)

    def _spans(self, most: int, threads: int) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """Blocks of even size that fill whole vectors, and enough of them for the threads."""
        parts = max(-(-self.count // most), threads)
        size, scalars = 8 * max(-(-self.count // (8 * parts)), 1), iter(self._scalars)
        for start in range(0, self.count, size):
            yield start, _take(scalars, min(size, self.count - start))

    def _convert(self, start: int, ks: tuple[Any, ...], source: Iterator[Point]) -> Block:
        assert self.curve
        if isinstance(self._points, PointArray):
            array = self._points._raw_array(start, len(ks))
        else:
            points = _take(source, len(ks))
            array = point_array(points, curve := self.curve)
            if array is None:
                _each(lambda p: common_curve([curve.infinity, p]), points, "point", start)
        fastest = self.curve.kernels()
        if (packed := pack_scalars(ks, fastest.scalar_bytes)) is not None:
            return Block(start, len(ks), packed, array)
        # Some are negative, huge, or not plain ints.
        array, scalars = raw_array(array), []
        for i, k in enumerate(_integers(ks, start)):
            try:
                scalars.append(fastest.scalar(k))
            except OverflowError:  # the curve's order is unknown, so the point takes the excess
                factor, point = self.curve.wrap(array[i]).fitted(k)
                array[i] = point.raw
                scalars.append(fastest.scalar(factor))
        return Block(start, len(ks), b"".join(scalars), array)


def checked_points(points: Any) -> Sequence[Point]:
    """At least one, of one curve, in a sequence that cannot change."""
    given = _sized(points, "the points")
    if not len(given):
        raise ValueError("a sum needs at least one point, to know its curve")
    return (
        given if isinstance(given, PointArray) else Work(range(len(given)), given).checked(int)[1]
    )


def integers(ks: Any) -> Sequence[int]:
    return _integers(list(_sized(ks, "the scalars")), 0)


def _integers(ks: Sequence[Any], start: int) -> Sequence[int]:
    if set(map(type, ks)) == {int}:
        return ks
    return _each(lambda k: integer(k, "it"), ks, "scalar", start)


def _take(source: Iterator[Any], count: int) -> tuple[Any, ...]:
    taken = tuple(islice(source, count))
    if len(taken) != count:
        raise ValueError("a sequence ended before its stated length")
    return taken


def _sized(values: Any, name: str) -> Sequence[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a sequence, got {type(values).__name__}")
    if isinstance(values, Sized):
        return values  # type: ignore[return-value]
    return listed(values, f"{name}, which have no length,", _MOST_FROM_AN_ITERATOR)


def _each(check: Callable[[Any], Any], values: Sequence[Any], name: str, start: int) -> list[Any]:
    """The checked values; an error names the index of the first bad one."""
    checked = []
    for index, value in enumerate(values, start):
        try:
            checked.append(check(value))
        except (TypeError, ValueError) as error:
            raise type(error)(f"the {name} at index {index}: {error}") from None
    return checked
