"""A curve from its parameters, as the class that suits them."""

from dataclasses import replace
from typing import Any, SupportsIndex

from koblitz_lab._algebra.fields.any_field import known_field
from koblitz_lab._algebra.fields.binary import checked_field
from koblitz_lab._algebra.fields.field import Element
from koblitz_lab._algebra.fields.polynomials import Polynomial
from koblitz_lab._algebra.fields.prime import checked_prime, is_prime, prime_field
from koblitz_lab._checks import brief, encoding, integer, integer_in
from koblitz_lab._curves.claims import Generator, checked_group, checked_name
from koblitz_lab._curves.families.binary import MIN_DEGREE, BinaryCurve
from koblitz_lab._curves.families.koblitz import KoblitzCurve
from koblitz_lab._curves.families.prime import PrimeCurve
from koblitz_lab._curves.group import Curve
from koblitz_lab._curves.standards import Coefficients, Group, with_equation
from koblitz_lab._curves.weierstrass import WeierstrassCurve
from koblitz_lab._sharing import shared


def binary_curve(
    m: SupportsIndex,
    a: SupportsIndex | Element,
    b: SupportsIndex | Element,
    *,
    polynomial: Polynomial | None = None,
    generator: Generator = None,
    order: SupportsIndex | None = None,
    cofactor: SupportsIndex | None = None,
    name: str | None = None,
) -> BinaryCurve:
    """The curve y² + xy = x³ + ax² + b over GF(2^m), for an m from 4 to 639.

    `polynomial` is the field's, as for `kl.field`. `generator` is a pair (x, y), and `order` is
    its order, an odd prime. Whatever is given is checked. Up to m = 31 the rest is worked out;
    above, `G`, `order` and `cofactor` need `order`. `name` is what tables and messages call the
    curve. With b = 1 and a = 0 or 1 it is a Koblitz curve, and has all that those have.

    >>> E = kl.binary_curve(m=13, a=1, b=0x1A3, name="toy")
    >>> E.order * E.G
    <infinity on toy>
    """
    field = checked_field(m, polynomial, least=MIN_DEGREE)
    equation = Coefficients(field.modulus, field._encoding(a, "a"), field._encoding(b, "b"))
    if not equation.b:
        raise ValueError(f"y^2 + xy = x^3 + ax^2 + b is singular over {field}: b is zero")
    bare = known_curve(*equation)
    group = _with_odd_prime_order(bare, checked_group(bare, generator, order, cofactor))
    curve: BinaryCurve = known_curve(*equation, *group, checked_name(name, equation, group))
    return curve


def koblitz_curve(
    m: int, a: int = 0, *, polynomial: Polynomial | None = None, name: str | None = None
) -> KoblitzCurve:
    """The Koblitz curve y² + xy = x³ + ax² + 1 over GF(2^m), for an m from 4 to 639.

    `polynomial` is the field's, as for `kl.field`. `name` is what tables and messages call the
    curve.

    >>> E = kl.koblitz_curve(m=13, a=0)
    >>> E.cofactor, E.order
    (4, 2003)
    >>> kl.koblitz_curve(239, 0, polynomial=(239, 158, 0)).name
    'sect239k1'
    """
    field = checked_field(m, polynomial, least=MIN_DEGREE)
    equation = Coefficients(field.modulus, integer_in(encoding(a), "the coefficient a", 0, 1), 1)
    standard = with_equation(equation)
    group = standard.group if standard else Group()
    curve: KoblitzCurve = known_curve(*equation, *group, checked_name(name, equation, group))
    return curve


def prime_curve(
    p: SupportsIndex,
    a: SupportsIndex,
    b: SupportsIndex,
    *,
    generator: Generator = None,
    order: SupportsIndex | None = None,
    cofactor: SupportsIndex | None = None,
    name: str | None = None,
) -> PrimeCurve:
    """The curve y² = x³ + ax + b over GF(p), for a prime p > 3 of at most 768 bits.

    `generator` is a pair (x, y), and `order` is its order. Whatever is given is checked. Below
    p = 2^32 the rest is worked out; above, `G`, `order` and `cofactor` need `order`. `name` is
    what tables and messages call the curve.

    >>> E = kl.prime_curve(p=97, a=2, b=3)
    >>> E.order, E.cofactor, 2 * E.point(3, 6)
    (5, 20, <(0x50, 0xa) on prime_curve(p=97, a=2, b=3)>)
    """
    prime = checked_prime(p, above=3)
    curve = PrimeCurve(prime_field(prime), integer(a, "a") % prime, integer(b, "b") % prime)
    if (4 * curve.a**3 + 27 * curve.b**2) % prime == 0:
        raise ValueError(
            f"{curve._equation_text()} is singular over {curve.field}: 4a³ + 27b² is zero"
        )
    group = checked_group(curve, generator, order, cofactor)
    label = checked_name(name, curve._equation, group)
    made: PrimeCurve = known_curve(*curve._equation, *group, label)
    return made


def weierstrass_curve(modulus: int | tuple[int, ...], a: int, b: int, **options: Any) -> Curve:
    """`prime_curve` or `binary_curve`, whichever has a field with this `modulus`."""
    if isinstance(modulus, int):
        return prime_curve(modulus, a, b, **options)
    return binary_curve(modulus[0], a, b, polynomial=modulus, **options)


def known_curve(
    modulus: int | tuple[int, ...],
    a: int,
    b: int,
    generator: tuple[int, int] | None = None,
    order: int | None = None,
    cofactor: int | None = None,
    name: str | None = None,
) -> Any:
    """The one object for parameters that are known to be right."""
    return _shared(Coefficients(modulus, a, b), Group(generator, order, cofactor), name)


@shared
def _shared(equation: Coefficients, group: Group, name: str | None) -> WeierstrassCurve:
    modulus, a, b = equation
    binary = KoblitzCurve if a in (0, 1) and b == 1 else BinaryCurve
    family = PrimeCurve if isinstance(modulus, int) else binary
    return family(known_field(modulus), a, b, _given=group, _given_name=name)


def _with_odd_prime_order(bare: BinaryCurve, group: Group) -> Group:
    """The group with its order, if that can be known; or nothing, if it is the curve's default."""
    curve = replace(bare, _given=group)
    if curve._standard or not any(group):
        return group
    if not (group.order or bare._has_cardinality):
        if not curve._has_odd_order(curve.G):
            raise ValueError("the generator's order must be an odd prime, and it is even")
        return group
    if curve.order == 2 or not is_prime(curve.order):
        raise ValueError(f"the generator's order must be an odd prime, got {brief(curve.order)}")
    if not bare._has_cardinality:
        return group
    if bare.sampling_bound == curve.order and group.generator in (None, bare._generator()):
        return Group()
    return Group(group.generator, curve.order, curve.cofactor)
