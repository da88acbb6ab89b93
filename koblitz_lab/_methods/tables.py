"""`precompute`: a point's table, built once for many products."""

from typing import Any

from koblitz_lab._checks import integer_in
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point, common_curve
from koblitz_lab._methods.families.wmof_direct import WindowMofDirect
from koblitz_lab._methods.kleinian import KleinianMethod
from koblitz_lab._methods.method import RecoderMethod
from koblitz_lab._methods.point_table import (
    DirectTable,
    PointTable,
    RunsInTheCore,
    SchemeTable,
    SignedRadixTable,
    TapeTable,
)
from koblitz_lab._methods.registry import resolve_method
from koblitz_lab.recoding.families.minimal import Minimal
from koblitz_lab.recoding.registry import setting_for
from koblitz_lab.recoding.terms import parts
from koblitz_lab.ztau.digits import MAX_WIDTH

_DEFAULT_WIDTH = 8


def precompute(P: Point, *, method: str | None = None, **options: Any) -> PointTable:
    """A table of multiples of P, whose `multiply(k)` gives kP for every integer k.

    `method` and the options are those of `multiply`. Without a method it is the fastest and largest
    kind, which `k * G` uses: a point for every digit in signed radix 2^`w`, in every place. That
    needs a finite point of G's subgroup, and any other point gets `comb-2`.

    >>> G = kl.curve("K-283").G
    >>> table = kl.precompute(G, method="tau-comb", w=8)
    >>> table
    <table for tau-comb (w=8) on K-283: 255 points, 20,400 bytes>
    >>> table.multiply(12345) == 12345 * G
    True
    """
    common_curve([P])
    table = _fastest_table(P, options) if method is None else _named_table(P, method, options)
    table._on_this_backend()
    return table


def _fastest_table(point: Point, options: dict[str, Any]) -> PointTable:
    if unknown := [option for option in options if option != "w"]:
        raise TypeError(f"the option {unknown[0]!r} needs a named method; pass method=")
    width = integer_in(options.get("w", _DEFAULT_WIDTH), "the window width w", 2, MAX_WIDTH)
    if point.is_infinity or _order_bits(point.curve) <= width or not point.in_subgroup():
        return _named_table(point, "comb-2", {"w": width})
    return SignedRadixTable(point, f"signed radix 2^{width}", width)


def _order_bits(curve: Curve) -> int:
    """Of G's order; zero if there is no G."""
    try:
        return curve.order.bit_length()
    except ValueError:
        return 0


def _named_table(point: Point, name: str, options: dict[str, Any]) -> PointTable:
    if callable(name):
        raise TypeError("precompute takes a method's name: a callable's digits are not known ahead")
    method = resolve_method(name, options)
    method.check(point.curve, 1)
    given = ", ".join(f"{option}={value}" for option, value in options.items())
    label = f"{name} ({given})" if given else name
    if isinstance(method, KleinianMethod):
        recoder, evaluation = method.recoder, method.evaluation
        digits = tuple(recoder.digits(setting_for(point.curve).mu))
        rows = (
            [()] if evaluation == "horner" else recoder.rows(point.curve.field.order.bit_length())
        )
        return TapeTable(point, label, recoder, method.coordinates, digits, tuple(rows), evaluation)
    if isinstance(method, WindowMofDirect):
        return DirectTable(point, label, method)
    if isinstance(method, RunsInTheCore) and method.products([0], [point]):
        return SchemeTable(point, label, method)
    if isinstance(method, RecoderMethod) and isinstance(method.recoder, Minimal):
        digits = tuple(parts(digit)[0] for digit in method.recoder.digits or [1])
        return TapeTable(point, label, method.recoder, method.coordinates, digits)
    raise ValueError(f"{name} has no table to precompute; try comb, comb-2 or a window method")
