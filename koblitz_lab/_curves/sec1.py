"""The point encodings of SEC 1, section 2.3, and the hybrid form of ANSI X9.62."""

from typing import TYPE_CHECKING

from koblitz_lab._native.counting import uncounted

if TYPE_CHECKING:
    from koblitz_lab._curves.curve import Curve
    from koblitz_lab._curves.point import Point

# By the first byte: what the form is called, and how many coordinates follow.
_FORMS = {
    0: ("the point at infinity", 0),
    2: ("a compressed point", 1),
    3: ("a compressed point", 1),
    4: ("an uncompressed point", 2),
    6: ("a hybrid point", 2),
    7: ("a hybrid point", 2),
}


def encode(point: "Point", *, compressed: bool) -> bytes:
    if point.is_infinity:
        return b"\0"
    width = point.curve.field._byte_length
    x = int(point.x).to_bytes(width)
    if compressed:
        return bytes([2 + _compression_bit(point)]) + x
    return b"\4" + x + int(point.y).to_bytes(width)


def decode(curve: "Curve", encoding: bytes) -> "Point":
    if not isinstance(encoding, bytes | bytearray | memoryview):
        cure = "; for hexadecimal, use bytes.fromhex" if isinstance(encoding, str) else ""
        raise TypeError(f"an encoding must be bytes, got {type(encoding).__name__}{cure}")
    encoding = bytes(encoding)
    if not encoding:
        raise ValueError("the point's encoding is empty")
    prefix, width = encoding[0], curve.field._byte_length
    if prefix not in _FORMS:
        raise ValueError(
            f"a point's encoding starts with 00, 02, 03, 04, 06 or 07, got the prefix {prefix:02x}"
        )
    form, count = _FORMS[prefix]
    if len(encoding) != 1 + count * width:
        raise ValueError(
            f"the encoding has the wrong length: {form} on {curve.name} takes"
            f" {1 + count * width} bytes, got {len(encoding)}"
        )
    if count == 0:
        return curve.infinity

    x, y = int.from_bytes(encoding[1 : 1 + width]), int.from_bytes(encoding[1 + width :])
    candidates = curve.lift_x(x) if count == 1 else [curve.point(x, y)]
    if not candidates:
        raise ValueError(f"no point on the curve {curve.name} has x = {x:#x}")
    for point in candidates:
        if prefix == 4 or _compression_bit(point) == prefix % 2:
            return point
    raise ValueError(f"the prefix {prefix:02x} gives the wrong compression bit for x = {x:#x}")


def _compression_bit(point: "Point") -> int:
    with uncounted():
        return point.curve._compression_bit(point.x, point.y)
