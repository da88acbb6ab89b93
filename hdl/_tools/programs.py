"""Runs Yosys, nextpnr and the C++ compiler."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from amaranth.back import rtlil
from amaranth.lib import wiring

from koblitz_lab.hdl._tools.cache import locked


class ToolError(OSError):
    """A program has failed."""


class MissingTool(ToolError):
    """A program is not installed."""


def to_rtlil(component: wiring.Component, name: str) -> str:
    """Without source lines, so that the text changes only when the circuit does."""
    return str(rtlil.convert(component, name=name, emit_src=False))


def yowasp_version(tool: str) -> str:
    return version(f"yowasp-{tool}")


def yosys(folder: Path, design: str, script: str) -> None:
    """Run a script on a design in RTLIL. Its files are in `folder`."""
    (folder / "design.il").write_text(design, encoding="utf-8")
    yowasp("yosys", ["-q", "-p", f"read_rtlil design.il; {script}"], folder)


def yowasp(tool: str, arguments: Sequence[str], folder: Path) -> None:
    run(tool, [*_yowasp_command(tool), *arguments], folder=folder)


def compiler() -> list[str]:
    """The command in CXX, or else the system's C++ compiler."""
    chosen = shlex.split(os.environ.get("CXX", ""))
    for command in [chosen] if chosen else [["c++"], ["g++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    raise MissingTool(
        "the simulator needs a C++ compiler: install g++ or clang++, or name one in CXX"
    )


def run(name: str, command: Sequence[str], *, folder: Path | None = None, feed: str = "") -> str:
    """The standard output of a program that must succeed."""
    done = subprocess.run(
        command, cwd=folder, input=feed, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        last_words = "\n".join((done.stderr or done.stdout).splitlines()[-5:])
        raise ToolError(f"{name} failed with status {done.returncode}: {last_words}")
    return done.stdout


@cache
def _yowasp_command(tool: str) -> list[str]:
    name = tool.replace("-", "_")
    program = f"import sys, yowasp_{name} as tool; sys.exit(tool.run_{name}(sys.argv[1:]))"
    command = [sys.executable, "-c", program]
    # A tool compiles itself when first run, into a file that no other run may see half written.
    with locked(tool):
        run(tool, [*command, "--version"])
    return command
