"""Plain arithmetic on prime curves, from the definitions, and the curves that the tests use."""

from reference import BinaryReference

import koblitz_lab as kl

NAMED = ["secp160r1", "P-192", "P-224", "P-256", "P-384", "P-521", "secp256k1"]

# None, one or three points of order 2; a = 0, a = -3 and any a; b = 0; Z/5 × Z/5 and Z/6 × Z/6.
SMALL = [(5, 2, 0), (7, 0, 2), (11, 1, 6), (23, -3, 1), (31, 0, 11), (31, 0, 1), (37, -1, 0)]


class PrimeReference(BinaryReference):
    """y² = x³ + ax + b on pairs of integers; None is the point at infinity."""

    def __init__(self, curve):
        self.p, self.a, self.b = curve.p, curve.a, curve.b

    def contains(self, x, y):
        return (y * y - x**3 - self.a * x - self.b) % self.p == 0

    def negate(self, p):
        return p and (p[0], -p[1] % self.p)

    def add(self, p, q):
        if p is None or q is None:
            return p or q
        if q == self.negate(p):
            return None
        (x1, y1), (x2, y2) = p, q
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if p == q else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p


def small_curves():
    return [kl.prime_curve(*parameters) for parameters in SMALL]


def random_curve(bits, rng, a=None):
    """A curve of unknown order, over a prime with no special form."""
    from sympy import prevprime

    p = prevprime(rng.randrange(3 << bits - 2, 1 << bits))
    return kl.prime_curve(p, rng.randrange(p) if a is None else a, rng.randrange(1, p))
