"""The core on processors other than this one, under qemu-user."""

import os
import platform
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import koblitz_lab as kl
from koblitz_lab._algebra.tau_digits import conjugate_digits, window_digits
from koblitz_lab._curves.standards import MAIN_PRIME, NIST_KOBLITZ
from koblitz_lab._native.library import ffi
from koblitz_lab._native.routes import bytes_of
from koblitz_lab._plans.multiples import kernel_table

ARM_DRIVER = Path(__file__).parents[2] / "build/aarch64/driver"

NAMES = (*NIST_KOBLITZ, *MAIN_PRIME, "B-233", "sect131r1")

PRODUCTS = f"""
import koblitz_lab as kl
print(*kl.backends(), kl.backend())
for E in map(kl.curve, {NAMES}):
    P = 3**90 * E.G
    print(*(R.to_bytes().hex() for R in [5**70 * P, *kl.multiply_many([7**50], P)]))
"""


def on_x86(cpu, backend=""):
    if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("needs qemu-user on x86-64")
    return subprocess.run(
        ["qemu-x86_64", "-cpu", cpu, sys.executable, "-c", PRODUCTS],
        env=os.environ | {"KOBLITZ_LAB_BACKEND": backend},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("cpu", "usable"), [("qemu64", ["portable"]), ("Westmere", ["pclmul", "portable"])]
)
@pytest.mark.long
def test_an_old_processor_gets_a_back_end_that_it_can_run(cpu, usable):
    run = on_x86(cpu)
    assert run.returncode == 0, run.stderr
    backends, *lines = map(str.split, run.stdout.splitlines())
    assert backends == [*usable, usable[0]]
    generators = [kl.curve(name).G for name in NAMES]
    expected = [[(3**90 * k * G).to_bytes().hex() for k in (5**70, 7**50)] for G in generators]
    assert lines == expected


@pytest.mark.parametrize("backend", ["pclmul", "vpclmul512", "pmull"])
def test_a_missing_instruction_is_an_error_and_not_a_crash(backend):
    run = on_x86("qemu64", backend)
    assert run.returncode == 1
    assert f"ValueError: KOBLITZ_LAB_BACKEND: the back end '{backend}' needs" in run.stderr


def on_arm(*arguments, work=b""):
    if not (ARM_DRIVER.exists() and shutil.which("qemu-aarch64")):
        pytest.skip("needs qemu-user and the cross build: run `make test-arm`")
    command = ["qemu-aarch64", ARM_DRIVER, *arguments]
    return subprocess.run(command, input=work, capture_output=True, check=True).stdout


def ints(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def scheme(curve, width, aligned):
    mu = curve.mu
    digits = window_digits(width, mu, aligned=True) if aligned else conjugate_digits(width, mu)
    tape = kernel_table(digits)
    sizes = ints(width, len(digits), tape.entries, tape.pointer.length)
    halves = ints(*(d.a for d in digits), *(d.b for d in digits))
    return sizes + halves + ffi.buffer(tape._array)[:]


def packed(points):
    return b"".join(bytes_of(raw)[:] for raw in [point.raw for point in points])


def test_arm_prefers_pmull():
    assert on_arm().split()[:2] == [b"pmull", b"portable"]


@pytest.mark.parametrize("backend", ["pmull", "portable"])
@pytest.mark.parametrize(("m", "a"), [(163, 1), (233, 0), (283, 0), (409, 0), (571, 0), (103, 0)])
def test_arm_gives_the_same_points(m, a, backend, rng):
    curve = kl.koblitz_curve(m, a)
    G, n, tail = curve.G, curve.order, curve.field._tail
    points = [curve.random_point(seed) for seed in range(8)]
    points += [curve.infinity, curve.point(0, 1), G + curve.point(0, 1), G, -G]
    ks = [0, 1, n - 1, *(rng.randrange(n) for _ in points[3:])]
    work = [
        ints(m, a, len(tail), *tail),
        ffi.buffer(curve.modulus(in_subgroup=False).pointer)[:],
        scheme(curve, 4, aligned=False),
        scheme(curve, 5, aligned=True),
        ints(len(ks)),
        packed([G, *points]),
        *map(curve.kernels().scalar, ks),
    ]
    products = [k * p for k, p in zip(ks, points, strict=True)]
    singles = [
        r for k, kp in zip(ks, products, strict=True) for r in (kp, kp, kp, k * G, k * G + kp)
    ]
    expected = packed([*singles, sum(products)]) + kl.multiply_many(ks, points).to_numpy().tobytes()
    assert on_arm(backend, work=b"".join(work)) == expected
