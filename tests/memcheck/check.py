"""Valgrind's memcheck finds no branch or address that depends on the scalar: `make test-memcheck`.

The compiler that built the package has that very build checked. The other compiles the
constant-time files anew, with the same flags. Valgrind has no VPCLMULQDQ, so the code for eight
lanes runs as the build `emulated`.
"""

import json
import os
import re
import shlex
import shutil
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

import koblitz_lab as kl
from koblitz_lab._curves.constant_time import multipliers
from koblitz_lab._native.backends import EMULATED, using_backend
from koblitz_lab._native.library import ELEMENT_BYTES, ffi
from koblitz_lab._native.routes import bytes_of

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build/dev"
WRAPPED = ["kl_usable_backend", "kl_backend_usable", "kl_backend_has_mulx"]
LEAK_STATUS = 99
WITH_AS_MANY_LANES = {EMULATED: EMULATED, "pclmul_avx2": "pclmul"}

# An engine, by its build and its field, and a curve that runs on it.
CASES = [
    ("pclmul_avx2_163", "K-163"),
    ("pclmul_avx2_233", "K-233"),
    ("pclmul_avx2_283", "K-283"),
    ("pclmul_avx2_409", "K-409"),
    ("pclmul_avx2_571", "K-571"),
    ("pclmul_avx2_163", "B-163"),
    ("pclmul_283", "K-283"),
    ("pclmul_283", "B-283"),
    ("pclmul_0", "sect239k1"),
    ("pclmul_0", "sect113r1"),
    ("portable_163", "K-163"),
    ("portable_283", "K-283"),
    ("portable_163", "B-163"),
    ("emulated_0", "K-163"),
    ("mulx_p224", "P-224"),
    ("mulx_p256", "P-256"),
    ("mulx_k256", "secp256k1"),
    ("mulx_p384", "P-384"),
    ("mulx_p521", "P-521"),
    ("mulx_any4", "brainpoolP256r1"),
    ("mulx_any4", "Curve25519"),
    ("mulx_any6", "BLS12-381"),
    ("mulx_any9", "brainpoolP512r1"),
    ("plain_p256", "P-256"),
    ("plain_k256", "secp256k1"),
    ("plain_any4", "secp112r2"),
    ("plain_any4", "Ed25519"),
]


def protected_sources():
    """How the build compiles each file that sees the scalar, by engine; "core" for the others."""
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        if re.search(r"constant_time/|recode/reduce\.c|two_lanes\.c", entry["file"]):
            words = shlex.split(entry["command"])
            flags = [w for w in words if re.match(r"-[IDOfm]|-std|-Wno-", w)]
            yield re.search(r"lib(?:prime_)?(\w+)\.a", entry["output"])[1], entry["file"], flags


@pytest.fixture(scope="module", params=["gcc", "clang"])
def driver(request, tmp_path_factory):
    folder, engines = tmp_path_factory.mktemp(request.param), {"core", *dict(CASES)}
    compiler = [*filter(None, [shutil.which("ccache")]), request.param]
    for_gnu_as = ["-fno-integrated-as"] if request.param == "clang" else []
    built_by = json.loads((BUILD / "meson-info/intro-compilers.json").read_text())["host"]["c"]
    jobs = [j for j in protected_sources() if j[0] in engines and built_by["id"] != request.param]

    def compiled(job):
        engine, source, flags = job
        target = folder / f"{engine}_{Path(source).stem}.o"
        listing = target.with_suffix(".s")
        command = [*compiler, *flags, *for_gnu_as, "-S", source]
        subprocess.run([*command, "-o", listing], cwd=BUILD, check=True)
        # Valgrind 3.19 decodes only one of the two encodings of this instruction.
        text = re.sub(r"vmovq\s+%xmm\d+, %xmm", r"{load} \g<0>", listing.read_text())
        subprocess.run(["as", "-o", target], input=text, text=True, check=True)
        return target

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compiled, jobs))
    # Objects come before libraries, so the linker takes these in place of the build's own.
    source, wraps = Path(__file__).with_name("driver.c"), [f"-Wl,--wrap={name}" for name in WRAPPED]
    libraries = ["-Wl,--start-group", *BUILD.glob("csrc/**/*.a"), "-Wl,--end-group"]
    link = [request.param, f"-I{ROOT}/csrc", source, *objects, *wraps, *libraries, "-pthread"]
    subprocess.run([*link, "-o", folder / "driver"], check=True)
    return folder / "driver"


def ints(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def elements(*numbers):
    return b"".join(int(number).to_bytes(ELEMENT_BYTES, "little") for number in numbers)


def packed(points):
    return b"".join(bytes_of(raw)[:] for raw in [point.raw for point in points])


def description(curve, own):
    if curve.field.characteristic != 2:
        equation = ints(0, 0) + elements(curve.p, curve.a, curve.b)
        return equation + ints(0, 1) + ffi.buffer(own.inside.group)[:]
    tail = curve.field._tail
    equation = ints(curve.field.degree, len(tail), *tail) + elements(0, curve.a, curve.b)
    if not own.windows:
        return equation + ints(0, 0)
    return equation + ints(1) + ffi.buffer(own.windows.pointer)[:] + ints(0)


def memcheck(driver, engine, curve, method):
    """The finished run, and the products that it should have written."""
    if engine not in {name for name, _, _ in protected_sources()}:
        assert not os.environ.get("CI"), f"the build lacks the engine {engine}"
        pytest.skip(f"the build lacks the engine {engine}")
    build, k = engine.rpartition("_")[0], Random(engine).randrange(curve.order)
    lifts = (point for x in range(2, 50) for point in curve.lift_x(x))
    outside = [point for point in lifts if not point.in_subgroup()][:1]
    points = [curve.G, curve.random_point(1), *outside, *curve.lift_x(0)[:1], curve.infinity]
    points[3:3] = [curve.order * point for point in outside]  # whose order may be small
    with using_backend(WITH_AS_MANY_LANES.get(build, "portable")):
        own = multipliers(curve)
    sizes = ints(own.general.bits, curve.order.bit_length(), len(points))
    run = subprocess.run(
        ["valgrind", "--quiet", f"--error-exitcode={LEAK_STATUS}", driver, build, method],
        input=description(curve, own) + sizes + packed(points) + elements(k),
        capture_output=True,
    )
    return run, [k * point for point in [*points, *points[1:2] * bool(own.inside.group)]]


@pytest.mark.parametrize(("engine", "name"), CASES)
def test_nothing_depends_on_the_scalar(driver, engine, name):
    run, products = memcheck(driver, engine, kl.curve(name).weierstrass, "constant-time")
    assert run.returncode == 0, run.stderr.decode()
    assert run.stdout == packed(products)
    assert run.stderr.count(b"tainted") >= 2


@pytest.mark.parametrize(("engine", "name"), [("pclmul_avx2_283", "K-283"), ("mulx_p256", "P-256")])
def test_the_same_check_fails_on_the_fastest_method(driver, engine, name):
    run, products = memcheck(driver, engine, kl.curve(name), "fastest")
    assert run.returncode == LEAK_STATUS
    assert b"depends on uninitialised value" in run.stderr
    assert run.stdout == packed(products[:1])
