"""Parameters, errors, the cache and the command line."""

import gc
import json
import os
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import koblitz_lab as kl
from koblitz_lab import hdl
from koblitz_lab._cli import main
from koblitz_lab.hdl._tools.cache import cached
from koblitz_lab.hdl._tools.programs import to_rtlil

K163 = kl.curve("K-163")
SMALL_SUBGROUP = kl.binary_curve(29, 1, 1, generator=(212000230, 56551744), order=42457)


@pytest.mark.parametrize(
    ("curve", "options", "error", "message"),
    [
        ("K-163", {}, TypeError, "kl.curve"),
        (kl.koblitz_curve(7, 1), {}, ValueError, "at least 11"),
        (kl.koblitz_curve(15, 1), {}, ValueError, "prime order"),
        (kl.koblitz_curve(16, 0), {}, ValueError, "degree 16 is not prime"),
        # A G of prime order does not help, while the cofactor is large.
        (kl.binary_curve(14, 0, 1, generator=(11665, 6043), order=71), {}, ValueError, "2 or 4"),
        (SMALL_SUBGROUP, {"design": "programmable"}, ValueError, "odd order is not prime"),
        (kl.curve("B-163"), {}, ValueError, "needs a Koblitz curve"),
        (kl.curve("Ed25519"), {}, ValueError, "needs a Koblitz curve"),
        (K163, {"design": "faster"}, ValueError, "did you mean 'fast'"),
        (K163, {"D": 164}, ValueError, "D must be from 1 to 163"),
        (K163, {"D": 2.0}, TypeError, "must be an integer"),
        (K163, {"w": 40}, ValueError, "from 1 to 16"),
        (K163, {"j": -1}, ValueError, "from 0 to"),
        (K163, {"multipliers": 4}, ValueError, "one multiplier"),
        (K163, {"design": "fast", "multipliers": 0}, ValueError, "from 1 to 8"),
        (K163, {"design": "fast", "j": 3}, ValueError, "takes no j"),
        (K163, {"design": "fast", "w": 10}, ValueError, "from 2 to 6"),
        (K163, {"design": "pipelined", "w": 6}, ValueError, "from 2 to 5"),
        (K163, {"design": "pipelined", "D": 24}, ValueError, "takes no D"),
        (K163, {"design": "pipelined", "multipliers": 3}, ValueError, "from 1 to 2"),
    ],
)
def test_bad_parameters(curve, options, error, message):
    with pytest.raises(error, match=message):
        hdl.Processor(curve, **options)


@pytest.mark.parametrize(
    ("k", "P", "options", "error", "message"),
    [
        (1, K163.point(0, 1), {}, ValueError, "outside G's subgroup"),
        (1, K163.G + K163.point(0, 1), {}, ValueError, "outside G's subgroup"),
        (1, kl.curve("K-233").G, {}, ValueError, "a point on K-233"),
        (1, (1, 2), {}, TypeError, "the point must be"),
        (1.0, K163.G, {}, TypeError, "must be an integer"),
        (1, K163.G, {"clocks": (128, 0)}, ValueError, "from 1 to 1000 MHz"),
        (1, K163.G, {"clocks": 2}, TypeError, "two rates"),
        (1, K163.G, {"method": "naf"}, ValueError, "use design='programmable'"),
        (1, K163.G, {"w": 5}, TypeError, "no option 'w'"),
    ],
)
def test_bad_products(k, P, options, error, message):
    with pytest.raises(error, match=message):
        hdl.simulate(hdl.Processor(K163), k, P, **options)


@pytest.mark.parametrize("w", range(2, 7))
@pytest.mark.parametrize(("m", "a"), [(11, 1), (13, 0)])
def test_every_window_has_a_table(m, a, w):
    design = hdl.Processor(kl.koblitz_curve(m, a), design="fast", w=w)._design
    assert len(design.routines()["initialise"].stores) == 5 * (1 + 2 ** (w - 2))


def test_the_cache_makes_a_file_once_and_keeps_no_failure(tmp_path, monkeypatch):
    monkeypatch.setenv("KOBLITZ_LAB_CACHE", str(tmp_path))
    together, made = threading.Barrier(4), []

    def fail(folder):
        (folder / "file").write_text("half")
        raise OSError("full")

    def make(folder):
        made.append((folder / "file").write_text("whole"))
        return folder / "file"

    def ask(_):
        together.wait()
        return cached("test", ["input"], make).read_text()

    with pytest.raises(OSError, match="full"):
        cached("test", ["input"], fail)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == ["whole"] * 4
    assert len(made) == 1


def test_the_circuits_text_is_the_same_in_every_process():
    program = """
import koblitz_lab as kl
from koblitz_lab import hdl
from koblitz_lab.hdl._tools.programs import to_rtlil
print(to_rtlil(hdl.Processor(kl.koblitz_curve(11, 1), design="pipelined", w=2), "top"))
"""
    texts = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | seed)
        for seed in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    }
    assert len(texts) == 1


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("KOBLITZ_LAB_CACHE", str(tmp_path))
    monkeypatch.setenv("CXX", str(tmp_path / "absent"))
    E = kl.koblitz_curve(11, 1)
    with pytest.raises(OSError, match=r"needs a C\+\+ compiler"):
        hdl.simulate(hdl.Processor(E, design="fast"), 1, E.G)


def test_simulate_command(compiler, tmp_path, capsys):
    P, waves = 7 * K163.G, tmp_path / "waves.vcd"
    arguments = ["hdl", "simulate", "--design", "fast", "0x10", "--point", P.to_bytes(True).hex()]
    assert main([*arguments, "--vcd", str(waves), "--json"]) == 0
    (product,) = json.loads(capsys.readouterr().out)["products"]
    assert product["product"] == (16 * P).to_bytes().hex()

    # The waves show `busy` high for just the cycles that were reported.
    lines = waves.read_text().splitlines()
    code = next(line.split()[3] for line in lines if line.endswith(" busy $end"))
    time, edges = 0, {}
    for line in lines:
        if line.startswith("#"):
            time = int(line[1:])
        elif line in (f"0{code}", f"1{code}"):
            edges[line[0]] = time
    assert round((edges["0"] - edges["1"]) * 128e-6) == product["cycles"]

    assert main(arguments) == 0
    assert capsys.readouterr().out.startswith(product["product"])


@pytest.mark.parametrize(
    "arguments",
    [
        ["simulate", "x"],
        ["simulate", "--point", "zz"],
        ["verilog", "-D", "0"],
        ["verilog", "--prefix", "ecc"],
        ["verilog", "--bus", "--prefix", "1"],
        ["synth", "--family", "z"],
    ],
)
def test_bad_commands_get_one_line(arguments, capsys):
    assert main(["hdl", *arguments]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_without_the_extra(tmp_path):
    program = f"""
import sys
sys.modules["amaranth"] = None
from koblitz_lab._cli import main
assert main(["--help"]) == main(["hdl", "simulate", "--help"]) == 0
assert main(["reproduce", "dimitrov-2006/table-2", "--quick", "--out", {str(tmp_path)!r}]) == 0
assert main(["hdl", "simulate"]) == 2
import koblitz_lab.hdl
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    advice = "koblitz_lab.hdl needs amaranth: pip install 'koblitz-lab[hdl]'"
    assert done.stderr.splitlines()[-1] == f"ModuleNotFoundError: {advice}"
    assert f"koblitz-lab: {advice}" in done.stderr
    assert "koblitz-lab[hdl]" in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize("design", ["paper", "fast", "pipelined", "programmable"])
def test_microcode_is_shared_and_is_freed_with_a_dropped_curve(design):
    E = kl.koblitz_curve(13, 0, polynomial=(13, 12, 11, 8, 0))  # which no other test holds
    first, second = (hdl.Processor(E, design=design) for _ in range(2))
    assert first._design.microcode is second._design.microcode
    hdl.cycles(first, 2026), hdl.estimate(first), hdl.verilog_bench(first), to_rtlil(first, "top")
    references = [weakref.ref(E), weakref.ref(E.field), weakref.ref(first._design.microcode)]
    del E, first, second
    gc.collect()
    assert [reference() for reference in references] == [None] * 3
