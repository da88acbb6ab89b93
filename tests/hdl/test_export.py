"""The Verilog in other simulators, and the synthesis flow on a small curve."""

import json
import re
import subprocess

import pytest

import koblitz_lab as kl
from koblitz_lab import hdl
from koblitz_lab.cli import main

SMALL = kl.koblitz_curve(11, 1)


def run(*command, folder):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def icarus(folder, *files):
    built = run("iverilog", "-Wall", "-o", "bench", *files, folder=folder)
    assert built.returncode == 0, built.stderr
    return run("vvp", "bench", folder=folder)


@pytest.mark.parametrize("design", ["paper", "fast"])
def test_the_verilog_command_for_k163(design, installed, tmp_path, capsys):
    installed("verilator", "iverilog")
    options = ["--design", design, "--samples", "1", "--out", str(tmp_path), "--json"]
    assert main(["hdl", "verilog", *options]) == 0
    files = json.loads(capsys.readouterr().out)
    linted = run("verilator", "--lint-only", files["verilog"], folder=tmp_path)
    assert (linted.returncode, linted.stderr) == (0, "")
    done = icarus(tmp_path, files["verilog"], files["test_bench"])
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "PASS")


def test_the_bench_fails_a_processor_with_a_fault(installed, tmp_path):
    installed("iverilog")
    processor = hdl.Processor(SMALL, D=4)
    (tmp_path / "bench.v").write_text(hdl.verilog_bench(processor))
    good = hdl.verilog(processor)
    (tmp_path / "good.v").write_text(good)
    (tmp_path / "bad.v").write_text(re.sub(r"(total <= )", r"\1~", good))
    assert "PASS" in icarus(tmp_path, "good.v", "bench.v").stdout
    failed = icarus(tmp_path, "bad.v", "bench.v")
    assert failed.returncode
    assert "FAIL" in failed.stdout


def test_synthesis_and_routing_of_a_small_processor():
    processor = hdl.Processor(SMALL, D=4, w=4)
    core = hdl.synthesise(processor, "ecp5").field_processor
    # The multiplier alone has 34 bits of operands and product, and 4 sums of 21 terms.
    assert 34 < core.flip_flops < core.luts < 2000
    assert 2 < core.depth < 12
    routed = hdl.route(processor)
    assert routed.device == "LFE5U-25F-8"
    assert 30 < min(routed.field_processor, routed.converter) < 500
