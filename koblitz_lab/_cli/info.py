"""koblitz-lab info"""

import platform
from typing import Any

import click

from koblitz_lab._bench import openssl
from koblitz_lab._cli._options import json_option
from koblitz_lab._cli._output import emit
from koblitz_lab._curves.named import curves
from koblitz_lab._methods.registry import methods
from koblitz_lab._native.backends import backend, backends
from koblitz_lab._recoding.registry import recoders
from koblitz_lab._version import __version__
from koblitz_lab.report import cpu_name


@click.command("info")
@json_option
def command(as_json: bool) -> None:
    """Show the version, the back ends, and the names of curves, recoders and methods."""
    try:
        peer = openssl.version()
    except openssl.Unavailable:
        peer = None
    facts: dict[str, Any] = {
        "version": __version__,
        "python": platform.python_version(),
        "cpu": cpu_name(),
        "backend": backend(),
        "backends": backends(),
        "openssl": peer,
        "curves": curves(),
        "recoders": recoders(),
        "methods": list(dict.fromkeys(name for curve in curves() for name in methods(curve))),
    }
    lines = (
        f"{name:10}{', '.join(fact) if isinstance(fact, list) else fact or 'not found'}"
        for name, fact in facts.items()
    )
    emit("\n".join(lines), facts, as_json=as_json)
