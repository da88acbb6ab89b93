"""koblitz-lab mul"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import click

import koblitz_lab as kl
from koblitz_lab._cli._options import name_option
from koblitz_lab._cli._output import emit_each
from koblitz_lab._cli._scalar_commands import given_scalars, scalar_command, split_options
from koblitz_lab._curves.group import Point

_BATCH = 512


@scalar_command("mul", "[OPTIONS] (SCALAR... | --file FILE)")
@name_option("--curve", help="A standard curve, such as K-283.")
@click.option("--point", metavar="HEX", help="The point, in SEC 1 hexadecimal.  [default: G]")
@click.option("--key", metavar="FILE", help="Take the curve and the public point from a key file.")
@name_option("--method", help="A named method.  [default: the fastest]")
@click.option("--compressed", is_flag=True, help="Print compressed points.")
def command(
    words: tuple[str, ...],
    curve: str | None,
    point: str | None,
    key: str | None,
    method: str | None,
    compressed: bool,
    as_json: bool,
    **source: Any,
) -> None:
    """Multiply a point by scalars. This is not for production secrets.

    Prints each product in SEC 1 hexadecimal, one to a line. The method's own options follow it, as
    in --method wtnaf --w 5 --coordinates lambda.
    """
    plain, options = split_options(words)
    if options and method is None:
        name = next(iter(options)).replace("_", "-")
        raise ValueError(f"unknown option --{name}; a method's own option needs --method")
    base = _base_point(curve, point, key)
    rows = given_scalars(plain, count=1, **source)

    def results() -> Iterator[object]:
        while batch := [k for (k,) in islice(rows, _BATCH)]:
            products = _products(batch, base, method, options, compressed=compressed)
            for k, product in zip(batch, products, strict=True):
                yield {"scalar": str(k), "product": product.hex()} if as_json else product.hex()

    emit_each(results(), as_json=as_json)


def _base_point(curve_name: str | None, point: str | None, key: str | None) -> Point:
    curve = None if curve_name is None else kl.curve(curve_name)
    if key is not None:
        if point is not None:
            raise ValueError("give --point or --key, not both")
        public: Point = kl.load_key(key).point
        if curve not in (None, public.curve):
            raise ValueError(f"the key is on {public.curve}, but --curve is {curve}")
        return public
    if curve is None:
        raise ValueError(f"give --key, or --curve with one of {', '.join(kl.curves())}")
    base: Point = curve.G if point is None else curve.from_bytes(_octets(point))
    return base


def _octets(text: str) -> bytes:
    try:
        # OpenSSL prints a point with colons between its bytes.
        return bytes.fromhex(text.strip().lower().removeprefix("0x").replace(":", " "))
    except ValueError:
        raise ValueError("--point must be SEC 1 hexadecimal, two digits for each byte") from None


def _products(
    ks: list[int], point: Point, method: str | None, options: dict[str, Any], *, compressed: bool
) -> Iterable[bytes | bytearray]:
    if method is not None:
        return (kl.multiply(k, point, method=method, **options).to_bytes(compressed) for k in ks)
    batch = kl.multiply_many(ks, point)
    if compressed:
        return (product.to_bytes(compressed) for product in batch)
    # A batch holds the encodings already, and making points of them would cost more than it did.
    return (row if row[0] else b"\0" for row in map(batch._row, range(len(batch))))
