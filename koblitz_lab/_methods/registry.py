"""Methods by name, `multiply` and `multiply_add`."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from koblitz_lab._checks import one_of
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.named import checked_curve
from koblitz_lab._curves.point import Point, Scalar, common_curve, open_short_cut, wrap
from koblitz_lab._methods.kleinian import KleinianMethod
from koblitz_lab._methods.method import Method, RecoderMethod
from koblitz_lab._native import _point_type
from koblitz_lab._plugins import collect, configure
from koblitz_lab.recoding.families.kleinian import KleinianRecoder
from koblitz_lab.recoding.registry import RecoderLike, built_in, checked_scalar, recoders, resolve


@cache
def _built_in() -> dict[str, type[Method]]:
    return collect("koblitz_lab._methods.families", "METHODS")


def resolve_method(method: RecoderLike, options: Mapping[str, Any]) -> Method:
    if not callable(method):
        one_of(method, "method", [*recoders(), *_built_in()])
        if method in _built_in():
            return configure(_built_in()[method], method, options)
    rest = dict(options)
    coordinates = rest.pop("coordinates", None)
    if not callable(method) and issubclass(kind := built_in()[method], KleinianRecoder):
        evaluation = rest.pop("evaluation", kind.evaluation)
        return KleinianMethod(configure(kind, method, rest), coordinates, evaluation)
    return RecoderMethod(resolve(method, rest), coordinates)


def methods(curve: Curve | str) -> list[str]:
    """The names that `multiply` takes on this curve."""
    chosen = checked_curve(curve)

    def serves(name: str) -> bool:
        try:
            resolve_method(name, {}).check(chosen, 1)
        except ValueError:
            return False
        return True

    return list(filter(serves, dict.fromkeys([*recoders(), *_built_in()])))


def multiply(k: Scalar, P: Point, *, method: RecoderLike | None = None, **options: Any) -> Point:
    """kP by a named method or the user's own recoder; without either, by the fastest.

    The options are the method's own, such as `w`, and `coordinates`.

    >>> G = kl.curve("K-163").G
    >>> kl.multiply(12345, G, method="wtnaf", w=5) == 12345 * G
    True
    """
    curve = common_curve([P])
    if method is None:
        _refuse(options)
        return P * k
    chosen = resolve_method(method, options)
    chosen.check(curve, 1)
    return chosen.multiply(checked_scalar(k), P)


def multiply_add(
    k: Scalar, P: Point, l: Scalar, Q: Point, *, method: RecoderLike | None = None, **options: Any
) -> Point:
    """kP + lQ by a named method or the user's own joint recoder; without either, by the fastest."""
    if method is None and not options and (product := _point_type.multiply_add(k, P, l, Q)):
        return product
    curve = common_curve([P, Q])
    if method is not None:
        chosen = resolve_method(method, options)
        chosen.check(curve, 2)
        return chosen.multiply_add(checked_scalar(k), P, checked_scalar(l), Q)
    _refuse(options)
    if type(k) is not int or type(l) is not int:
        return P * k + Q * l
    (k, P), (l, Q) = curve._fitted(k, P), curve._fitted(l, Q)
    if Q._is_generator:
        k, P, l, Q = l, Q, k, P
    fastest = curve._fastest()
    table, k = (fastest.generator_table, k % curve.order) if P._is_generator else (None, k)
    scalars = fastest.scalar(k), fastest.scalar(l)
    raw = fastest.products.multiply_add(table, P._raw, scalars[0], Q._raw, scalars[1])
    open_short_cut(curve)
    return wrap(curve, raw)


def _refuse(options: Mapping[str, Any]) -> None:
    if options:
        raise TypeError(f"the option {next(iter(options))!r} needs a named method; pass method=")
