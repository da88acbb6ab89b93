"""All that a host does for the processor: checking its arguments, and changing basis."""

from typing import SupportsIndex

from koblitz_lab._checks import integer
from koblitz_lab._curves.koblitz import KoblitzCurve
from koblitz_lab._curves.point import Point
from koblitz_lab.fields.normal_basis import normal_basis
from koblitz_lab.hdl._field.controller import point_layout


def scalar_payload(curve: KoblitzCurve, k: SupportsIndex) -> int:
    """k itself, unless the port's m bits cannot hold it: then k modulo the order."""
    number = integer(k, "the scalar")
    return number if 0 <= number < 1 << curve.m else number % curve.order


def point_payload(curve: KoblitzCurve, point: Point) -> int:
    if not isinstance(point, Point):
        raise TypeError(f"the point must be one of a curve, got {type(point).__name__}")
    if point.curve != curve:
        raise ValueError(f"the processor is for {curve.name}, got a point on {point.curve.name}")
    if not point.in_subgroup():
        raise ValueError("the point is outside G's subgroup, where reducing k modulo δ is wrong")
    if point.is_infinity:
        fields = {"infinity": 1}
    else:
        basis = normal_basis(curve.field)
        fields = {"x": basis.to_normal(point.x), "y": basis.to_normal(point.y)}
    return int(point_layout(curve.m).const(fields).as_bits())


def payload_point(curve: KoblitzCurve, payload: int) -> Point:
    fields, basis = point_layout(curve.m).from_bits(payload), normal_basis(curve.field)
    if fields.infinity:
        return curve.infinity
    return curve.point(basis.from_normal(fields.x), basis.from_normal(fields.y))
