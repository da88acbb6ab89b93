"""Koblitz curves: the binary curves with a = 0 or 1, and b = 1."""

from dataclasses import dataclass
from functools import cached_property

from koblitz_lab._algebra.bases import Number
from koblitz_lab._algebra.fields.prime import is_prime
from koblitz_lab._algebra.ring import Endomorphism, ZTau, in_ring, tau
from koblitz_lab._curves.families.binary import BinaryCurve
from koblitz_lab._curves.group import Scalar
from koblitz_lab._curves.kernels.koblitz import KoblitzKernels
from koblitz_lab._curves.kernels.tuning import Kernels
from koblitz_lab._curves.orders import finite_points
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.recoders import Modulus
from koblitz_lab._sharing import built_once


@dataclass(frozen=True, repr=False)
class KoblitzCurve(BinaryCurve):
    """y² + xy = x³ + ax² + 1 over GF(2^m), with the Frobenius map τ: τ² = μτ − 2.

    Its points of odd order form a subgroup, on which δ = (τ^m − 1)/(τ − 1) acts as zero. If that
    subgroup's order N(δ) is not prime, the curve has no `G`, `order` or `cofactor` of its own.
    """

    @property
    def mu(self) -> int:
        return 1 if self._a else -1

    @property
    def tau(self) -> ZTau:
        return tau(self.mu)

    @cached_property
    def delta(self) -> ZTau:
        return (self.tau**self.m - 1) // (self.tau - 1)

    def reduce(self, k: Scalar) -> ZTau:
        """k modulo δ, of least norm. It acts as k does on the points of the subgroup."""
        return in_ring(k, self.mu) % self.delta

    def __repr__(self) -> str:
        return f"<{self.name}: {self._equation_text(letters=False)} over {self.field}>"

    def _call(self) -> str:
        if any(self._given):
            return super()._call()
        arguments = (f"{key}={value}" for key, value in self._arguments().items() if key != "b")
        return f"koblitz_curve({', '.join(arguments)})"

    def _count_points(self) -> int:
        """The points are the kernel of τ^m − 1, so their number is its norm."""
        return (self.tau**self.m - 1).norm()

    def _default_order(self) -> int:
        if not is_prime(self.sampling_bound):
            raise ValueError(
                f"{self.name} has no G, order or cofactor: its subgroup of odd order has"
                f" {self.sampling_bound} points, which is not prime"
            )
        return self.sampling_bound

    def annihilator(self, *, in_subgroup: bool) -> ZTau:
        return self.delta if in_subgroup else self.delta * (self.tau - 1)

    def modulus(self, *, in_subgroup: bool) -> Modulus:
        return self._moduli[in_subgroup]

    @built_once
    def _moduli(self) -> list[Modulus]:
        return [
            Modulus((z.a, z.b), mu=z.mu, period=z.norm(), scalar_bytes=self.m // 64 * 8 + 8)
            for z in (self.annihilator(in_subgroup=inside) for inside in (False, True))
        ]

    def acts_as_zero(self, scalar: Number, *, in_subgroup: bool) -> bool:
        element = in_ring(scalar, self.mu)
        if not element % self.annihilator(in_subgroup=in_subgroup):
            return True
        if not in_subgroup or self._subgroup_is_odd_part:
            return False
        with uncounted():
            return (self.G * element).is_infinity

    def koblitz(self, user: str = "") -> "KoblitzCurve":
        return self

    def require(self, endomorphism: Endomorphism, user: str | None = None) -> None:
        if endomorphism == tau(-self.mu).ring.endomorphism:
            raise ValueError(
                f"{user or 'the expansion'} has mu={-self.mu}, but {self.name} has mu={self.mu}:"
                f" an element with mu={-self.mu} cannot serve where mu={self.mu}"
            )
        if endomorphism != self.tau.ring.endomorphism:
            super().require(endomorphism, user)

    @property
    def _has_order(self) -> bool:
        """If there is a G at all."""
        return True

    @property
    def _has_cardinality(self) -> bool:
        return True

    @cached_property
    def _period(self) -> int | None:
        return self.cardinality if self.m % 64 else None  # or it may not fit

    @cached_property
    def _twos(self) -> int:
        return (self.cardinality & -self.cardinality).bit_length() - 1

    @cached_property
    def _subgroup_is_odd_part(self) -> bool:
        return self.sampling_bound == self.cardinality >> self._twos

    @property
    def sampling_bound(self) -> int:
        return self._given.order or self.cardinality >> self._twos

    def _generator(self) -> tuple[int, int]:
        """By default, the first finite cofactor multiple, in the order of `points`."""
        if any(self._given):
            return super()._generator()
        cofactor = self.cofactor
        with uncounted():
            multiples = (cofactor * point for point in finite_points(self))
            generator = next(point for point in multiples if not point.is_infinity)
        return int(generator.x), int(generator.y)

    def _open(self, backend: str) -> Kernels:
        if self.m % 2 == 0:  # the kernels count on a cofactor of 2 or 4
            return super()._open(backend)
        return KoblitzKernels(
            self._engine_on(backend),
            self._scalar_bytes,
            self._period,
            self._order_and_generator,
            m=self.m,
            mu=self.mu,
            modulus=self.modulus(in_subgroup=False),
        )
