"""A key's domain parameters: the curve that they mean, and those of a curve."""

from contextlib import suppress
from typing import Any, NamedTuple

from asn1crypto.core import Integer, ObjectIdentifier
from asn1crypto.keys import NamedCurve

from koblitz_lab._algebra.fields.prime import is_prime
from koblitz_lab._curves.group import Curve
from koblitz_lab._curves.making import weierstrass_curve
from koblitz_lab._curves.named import checked_curve, standard_of
from koblitz_lab._curves.standards import Coefficients, standards, with_equation
from koblitz_lab._protocols import structures
from koblitz_lab._protocols.structures import parsing

_OFFER = "kl.curves() and `koblitz-lab info` list those here"


class _Explicit(NamedTuple):
    equation: Coefficients
    base: bytes
    order: int
    cofactor: int | None


def domain_of(chosen: Any) -> structures.Domain:
    """The curve's object identifier, or else its explicit parameters."""
    if standard := standard_of(chosen):
        return structures.Domain(name="named", value=ObjectIdentifier(standard.identifier))
    explicit = {
        "version": 1,
        "field": _field_of(chosen.field),
        "curve": {
            k: int(v).to_bytes(chosen.field.byte_length) for k, v in chosen.parameters.items()
        },
        "base": chosen.G.to_bytes(),
        "order": chosen.order,
        "cofactor": chosen.cofactor,
    }
    return structures.Domain(name="explicit", value=structures.ExplicitDomain(explicit))


def _field_of(field: Any) -> dict[str, Any]:
    if field.characteristic != 2:
        return {"kind": structures.PRIME_FIELD, "parameters": Integer(field.order)}
    m, *middle, _ = field.modulus
    if len(middle) > 3:
        raise ValueError(f"a key file has room for a trinomial or a pentanomial, not for {field}")
    basis = structures.PENTANOMIAL_BASIS if middle[1:] else structures.TRINOMIAL_BASIS
    exponents = structures.Integers(middle[::-1]) if middle[1:] else Integer(*middle)
    binary = structures.BinaryField({"m": m, "basis": basis, "parameters": exponents})
    return {"kind": structures.BINARY_FIELD, "parameters": binary}


def curve_of(encoding: bytes) -> Curve:
    """The curve that DER domain parameters name or describe."""
    with parsing("the description of the key's curve"):
        domain = structures.Domain.load(encoding, strict=True)
        dotted = domain.chosen.dotted if domain.name == "named" else None
        explicit = _explicit(domain.chosen) if domain.name == "explicit" else None
    if dotted:
        return _named(dotted)
    if explicit:
        return _equal_to(explicit)
    raise ValueError("the key does not say which curve it is on")


def _named(dotted: str) -> Curve:
    for standard in standards():
        if standard.identifier == dotted and standard.openssl_name:
            return checked_curve(standard.name)
    raise ValueError(f"the key's curve {NamedCurve.map(dotted)[:60]} is not supported; {_OFFER}")


def _explicit(domain: Any) -> _Explicit:
    a, b = (int.from_bytes(domain["curve"][name].native) for name in "ab")
    base, order, cofactor = (domain[name].native for name in ("base", "order", "cofactor"))
    return _Explicit(Coefficients(_modulus(domain["field"]), a, b), base, order, cofactor)


def _modulus(field: Any) -> int | tuple[int, ...]:
    """Empty for a kind of field, or a basis, that is not supported."""
    if field["kind"].dotted == structures.PRIME_FIELD:
        return int(Integer.load(field["parameters"].dump()).native)
    if field["kind"].dotted != structures.BINARY_FIELD:
        return ()
    binary = structures.BinaryField.load(field["parameters"].dump())
    m, basis, middle = binary["m"].native, binary["basis"].dotted, binary["parameters"].dump()
    if basis == structures.TRINOMIAL_BASIS:
        return m, Integer.load(middle).native, 0
    if basis == structures.PENTANOMIAL_BASIS:
        return m, *reversed(structures.Integers.load(middle).native), 0
    return ()


def _equal_to(given: _Explicit) -> Curve:
    found = with_equation(given.equation)
    if found is None or not found.openssl_name:
        try:
            return _sound(given)
        except ValueError as error:
            raise ValueError(f"the key's explicit parameters are no sound curve: {error}") from None
    standard = checked_curve(found.name)
    agrees = {
        "generator": _is_generator(standard, given.base),
        "order": given.order == standard.order,
        "cofactor": given.cofactor in (None, standard.cofactor),
    }
    if others := [part for part, same in agrees.items() if not same]:
        raise ValueError(
            f"the key's explicit parameters have the equation of {standard.name}, but another"
            f" {' and '.join(others)}, so they are not that curve"
        )
    return standard


def _sound(given: _Explicit) -> Curve:
    modulus, a, b = given.equation
    if not modulus:
        raise ValueError("the field is neither prime, nor binary in a polynomial basis")
    bare = weierstrass_curve(modulus, a, b)
    if max(a, b) >= bare.field.order:
        raise ValueError("a coefficient lies outside the field")
    if not (1 < given.order <= 2 * bare.field.order and is_prime(given.order)):
        raise ValueError("the order of the generator is no prime that the curve can have")
    base = bare.from_bytes(given.base)
    return weierstrass_curve(
        modulus, a, b, generator=base, order=given.order, cofactor=given.cofactor
    )


def _is_generator(standard: Curve, encoding: bytes) -> bool:
    with suppress(ValueError):
        return standard.from_bytes(encoding) == standard.G
    return False
