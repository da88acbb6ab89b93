"""Exported methods on the emulated cores, alone and in `compare`."""

import gc
import pickle
import shutil
import weakref
from dataclasses import replace

import pytest

import koblitz_lab as kl

mcu = pytest.importorskip("koblitz_lab.mcu")

from koblitz_lab._export.fields import FieldCode  # noqa: E402
from koblitz_lab.mcu import _simulation  # noqa: E402
from koblitz_lab.mcu._emulator import patience  # noqa: E402
from koblitz_lab.mcu._field import field_machine  # noqa: E402

M0, M4 = mcu.Core("cortex-m0+"), mcu.Core("cortex-m4")
TOY = kl.koblitz_curve(11, 1)
long = pytest.mark.long


@pytest.mark.parametrize(("core", "cycles"), [(M0, 2_800_000), (M4, 1_600_000)], ids=str)
def test_k_233_is_within_its_bounds(core, cycles, openssl, rng):
    E = kl.curve("K-233")
    k, P = rng.randrange(E.order), E.random_point(1)
    run = mcu.simulate(core, k, P, method="wtnaf", w=5)
    assert run.point == openssl(E).multiply(k=k, point=P)
    assert (run.cycles < cycles, run.flash < 16_000, run.ram < 4_000) == (True, True, True)
    assert run.ram > 8 * 2 * 30  # the table alone
    assert "no wait states" in repr(run)
    assert pickle.loads(pickle.dumps((run, core))) == (run, core)

    # The field operations that the lab counts are most of the cycles.
    field = mcu.field_cycles(core, E)
    with kl.counting() as cost:
        kl.multiply(k, P, method="wtnaf", w=5)
    assert 0.8 < (cost.M * field.M + cost.S * field.S + cost.I * field.I) / run.cycles < 1


@pytest.mark.parametrize("core", [M0, M4], ids=str)
@pytest.mark.parametrize(
    "name",
    [
        "P-256",
        *(
            pytest.param(name, marks=long)
            for name in (
                "sect113r1",
                "K-163",
                "sect193r1",
                "K-283",
                "K-409",
                "K-571",
                "P-192",
                "P-521",
            )
        ),
    ],
)
def test_the_kernels_on_extreme_elements(core, name, rng):
    """The assembly is written out for each number of words."""
    curve = kl.curve(name)
    field, F = FieldCode(curve.values), curve.field
    own, size = field_machine(core, field), 4 * field.words
    R = F(1 if field.is_binary else pow(2, 8 * size, F.order))
    numbers = [1, F.order - 1, F.order // 2, 2**32 - 1, *(rng.randrange(F.order) for _ in range(4))]

    def call(function, *operands):
        arguments = (n.to_bytes(size, "little") for n in (0, *operands))
        found = own.call(f"koblitz_plain_{function}", *arguments, limit=patience(field.bits, 100))
        return int.from_bytes(found.written, "little")

    for a in numbers:
        assert [call("mul", a, b) for b in numbers] == [int(F(a) * F(b) / R) for b in numbers]
        assert (call("sqr", a), call("invert", a)) == (int(F(a) ** 2 / R), int(R * R / F(a)))


@long
@pytest.mark.parametrize("compiler", ["clang", "arm-none-eabi-gcc"])
@pytest.mark.parametrize(("core", "name"), [(M0, "K-163"), (M0, "P-192"), (M4, "sect113r1")])
def test_another_compiler(compiler, core, name):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    P = kl.curve(name).random_point(1)
    run = mcu.simulate(replace(core, compiler=compiler), 3**70, P, method="naf")
    assert run.point == 3**70 * P
    assert f"by {compiler.split('-')[-1]} " in run.conditions


def test_any_integer_and_any_point():
    outside = TOY.G + TOY.point(0, 1)
    for k, P in (0, TOY.G), (-5, outside), (3**99, outside), (-(3**99), TOY.G), (7, TOY.infinity):
        with kl.counting() as cost:
            run = mcu.simulate(M0, k, P, method="tnaf")
        assert (run.point, cost.M) == (k * P, 0)


@long
def test_a_sum_and_a_fixed_base():
    G = TOY.G
    assert mcu.simulate(M4, [5, 7], [G, 3 * G], method="jsf").point == 26 * G
    assert mcu.simulate(M4, 77, G, method="comb", w=4, fixed_base=True).point == 77 * G


def test_a_wrong_product_is_an_error(monkeypatch):
    source = "int koblitz_multiply(char *product) { return *product = 0; }"
    monkeypatch.setattr(_simulation, "source_of", lambda *_: source)
    with pytest.raises(RuntimeError, match="wrong product"):
        mcu.simulate(M0, 5, TOY.G)


def test_a_product_that_never_ends_is_an_error(monkeypatch):
    source = "int koblitz_multiply(void) { for (;;) {} }"
    monkeypatch.setattr(_simulation, "source_of", lambda *_: source)
    with pytest.raises(RuntimeError, match="had not ended"):
        mcu.simulate(M0, 5, TOY.G)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: mcu.Core("cortex-m3"), ValueError, "unknown core"),
        (lambda: mcu.Core(compiler=4), TypeError, "a name or a path"),
        (lambda: mcu.simulate("cortex-m4", 1, TOY.G), TypeError, "expected a core"),
        (lambda: mcu.simulate(M0, 1.5, TOY.G), TypeError, "must be an integer"),
        (lambda: mcu.simulate(M0, 1, None), TypeError, "expected a point"),
        (lambda: mcu.simulate(M0, [1, 2], TOY.G), ValueError, "needs one point"),
        (lambda: mcu.simulate(M0, 1, TOY.G, method="jsf"), ValueError, "joint"),
        (lambda: mcu.simulate(M0, 1, 2 * TOY.G, fixed_base=True), ValueError, "curve's G"),
        (
            lambda: mcu.simulate(M0, -1, kl.prime_curve(2**61 - 1, 1, 1).point(0, 1)),
            ValueError,
            "no known order",
        ),
        (lambda: mcu.simulate(mcu.Core(compiler="no-such-cc"), 1, TOY.G), ValueError, "not found"),
        (
            lambda: mcu.simulate(mcu.Core(compiler="gcc"), 1, TOY.G),
            ValueError,
            "does not compile for",
        ),
        (lambda: kl.compare(["naf"], processor="cortex-m4"), TypeError, "mcu.Core"),
    ],
)
def test_bad_input(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_compare_has_the_columns():
    def mine(k):
        return kl.recode(k, "naf")

    methods, weights = ["tnaf", ("wtnaf", {"w": 5}), mine], mcu.field_cycles(M0, TOY).weights
    table = kl.compare(methods, curve=TOY, samples=4, processor=M0, cost=weights, timing=False)
    narrow, wide, function = table
    assert narrow.flash == mcu.simulate(M0, 5, TOY.G, method="tnaf").flash
    assert 0 < narrow.ram < wide.ram
    assert 0 < narrow.cycles < wide.cycles  # so short a scalar does not repay a table
    assert narrow.cost == pytest.approx(
        narrow.M + weights["S"] * narrow.S + weights["I"] * narrow.I
    )
    assert (function.correct, function.cycles, function.flash, function.ram) == (True, *[None] * 3)
    assert "as a transducer" in function.remark
    for text in table.to_text(), table.to_csv(), table.to_latex(), table.to_html():
        assert all(word in " ".join(text.split()) for word in ("flash", "RAM", "no wait states"))
    assert "Not shown, for want of a figure: mine" in str(vars(table.plot(x="ram", y="cycles")))


@long
def test_compare_in_other_settings(monkeypatch):
    def row(method, **options):
        options = {"curve": TOY, "samples": 3, "processor": M0, "timing": False} | options
        return kl.compare([method], **options)[0]

    fixed, unknown = row("comb", fixed_base=True), row("comb")
    assert (fixed.cycles < unknown.cycles, fixed.ram < unknown.ram) == (True, True)
    assert row("tnaf", scalars=3).cycles > row("tnaf").cycles
    assert "takes scalars of 16 bits" in row("tnaf", bits=17).remark
    monkeypatch.setattr("koblitz_lab._jobs.chunks.CHUNK", 2)
    assert row("tnaf", workers=2) == row("tnaf")


def test_field_cycles_keeps_no_dropped_curve():
    E = kl.prime_curve(1_000_003, 5, 78)
    cycles, reference = mcu.field_cycles(M0, E), weakref.ref(E)
    del E
    gc.collect()
    assert reference() is None
    assert mcu.field_cycles(M0, kl.prime_curve(1_000_003, 5, 78)) is cycles
