"""The sums and maps that give a point's multiples, by integers or in Z[τ] or Z[φ]."""

from collections.abc import Sequence
from functools import reduce
from itertools import islice

from koblitz_lab._algebra.bases import Form, Number, form
from koblitz_lab._native.tapes import Op, TableTape
from koblitz_lab._plans.table import TablePlan

MAX_DIGIT_BITS = 4096  # every multiple on the way is kept, so memory grows with the square

# A digit is sought as τ^i α ± β, with β among this many of the smallest digits.
_SMALL_DIGITS = 8
# An odd integer is sought as the sum of a known one and one of the first so many.
_ADDENDS_TRIED = 32


def multiples(
    plan: TablePlan,
    source: int,
    digits: Sequence[Number],
    *,
    least_shift: int = 1,
    shallow: bool = False,
) -> list[int]:
    """The references of each nonzero digit times the source.

    With `least_shift=2`, digits in Z[τ] are built as Aranha et al. build theirs, as ±τ²α ± β or
    ±τ³α ± β. Allowing τα saves Frobenius maps. With `shallow`, a run of odd integers takes a few
    more doublings, and far fewer layers.
    """
    forms = list(map(form, digits))
    if any(half.bit_length() > MAX_DIGIT_BITS for z in forms for half in z[:2]):
        raise ValueError(
            f"the limit for a digit in a table is {MAX_DIGIT_BITS:,} bits; write it as more terms"
        )
    generator = next((generator for _, _, generator in forms if generator), None)
    if generator and generator.is_unit:
        return _with_images(plan, source, forms, generator.op)
    mu = generator.eigenvalue.mu if generator else 0
    integral = _Shallow if shallow else _Integral
    builder = _Kleinian(plan, source, mu, least_shift) if mu else integral(plan, source)
    for _, a, b in sorted((a * (a + mu * b) + 2 * b * b, a, b) for a, b, _ in forms):
        builder.make((a, b))
    return [builder.known[a, b] for a, b, _ in forms]


def _with_images(plan: TablePlan, source: int, forms: Sequence[Form], op: Op) -> list[int]:
    """aP + g(bP) for each a + b·g, from one set of integer multiples."""
    sizes = sorted({abs(half) for z in forms for half in z[:2]} - {0})
    made = dict(zip(sizes, multiples(plan, source, sizes), strict=True))
    made |= {-size: -ref for size, ref in made.items()}
    shares = ([a and made[a], b and plan.map(op, made[b])] for a, b, _ in forms)
    return [reduce(plan.add, filter(None, each)) for each in shares]


def kernel_table(digits: Sequence[Number]) -> TableTape:
    """For the tuned kernels: affine, with entry i for digit i. The first digit is 1."""
    plan = TablePlan()
    return plan.finish(multiples(plan, 1, digits))[0]


_Pair = tuple[int, int]  # a + bτ; bare, since wide windows have many thousands of digits


class _Integral:
    """Integer multiples, by doubling and adding; a run of odd ones by adding 2P to each."""

    def __init__(self, plan: TablePlan, source: int) -> None:
        self.plan = plan
        self.known: dict[_Pair, int] = {}
        self._learn((1, 0), source)

    def make(self, target: _Pair) -> None:
        pending = [target]
        while pending:
            z = pending.pop()
            if z in self.known:
                continue
            parts = self._split(z) if z[0] % 2 else (self._halve(z),)
            if missing := [part for part in parts if part not in self.known]:
                pending += [z, *missing]
            elif len(parts) == 2:
                self._learn(z, self.plan.add(self.known[parts[0]], self.known[parts[1]]))
            else:
                self._learn(z, self._times_radix(self.known[parts[0]]))

    def _learn(self, z: _Pair, ref: int) -> None:
        self.known[z], self.known[-z[0], -z[1]] = ref, -ref

    def _halve(self, z: _Pair) -> _Pair:
        return z[0] // 2, 0

    def _times_radix(self, ref: int) -> int:
        return self.plan.add(ref, ref)

    def _split(self, z: _Pair) -> tuple[_Pair, ...]:
        """Two smaller multiples that add up to an odd one."""
        two = 2 if z[0] > 0 else -2
        steps = two, 2 - z[0] % 4, *(a for a, _ in islice(self.known, 2 * _ADDENDS_TRIED))
        ready = (
            a for a in steps if (z[0] - a, 0) in self.known and (a == two or (a, 0) in self.known)
        )
        step = next(ready, steps[1])
        return (z[0] - step, 0), (step, 0)


class _Shallow(_Integral):
    """A run of odd multiples doubles in length with each layer."""

    def _split(self, z: _Pair) -> tuple[_Pair, ...]:
        top = 1 << z[0].bit_length() - 1
        rest = z[0] - top, 0
        return ((top, 0), rest) if z[0] > 0 and rest in self.known else super()._split(z)


class _Kleinian(_Integral):
    """Multiples by elements of Z[τ], with τ in the place of doubling."""

    def __init__(self, plan: TablePlan, source: int, mu: int, least_shift: int) -> None:
        self._mu = mu
        self._shifts = range(least_shift, 4)
        self._small: list[_Pair] = []
        super().__init__(plan, source)

    def _learn(self, z: _Pair, ref: int) -> None:
        super()._learn(z, ref)
        if z[0] % 2 and len(self._small) < 2 * _SMALL_DIGITS:
            self._small += [z, (-z[0], -z[1])]

    def _halve(self, z: _Pair) -> _Pair:
        return z[1] + self._mu * z[0] // 2, -z[0] // 2

    def _times_radix(self, ref: int) -> int:
        return self.plan.map(Op.FROBENIUS, ref)

    def _split(self, z: _Pair) -> tuple[_Pair, ...]:
        # Adding ±1 keeps the sums shallow, so it goes before saving a Frobenius map.
        for addends in (self._small[:2], self._small[2:]):
            splits = [((z[0] - a, z[1] - b), (a, b)) for a, b in addends]
            costs = {split: n for split in splits if (n := self._new_images(split[0])) is not None}
            if costs:
                return min(costs, key=costs.__getitem__)
        unit = 2 - (z[0] - 2 * z[1]) % 4  # the τNAF's digit
        return (z[0] - unit, z[1]), (unit, 0)

    def _new_images(self, z: _Pair) -> int | None:
        """The Frobenius maps still to do for z = τ^i α, if α is known and i is allowed."""
        shift = new = 0
        while z[0] % 2 == 0 and shift < self._shifts.stop:
            shift, new, z = shift + 1, new + (z not in self.known), self._halve(z)
        return new if shift in self._shifts and z in self.known else None
