"""The openssl command as an oracle. A conftest.py imports the fixture."""

import shutil
import subprocess

import pytest


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the openssl command in the test's folder, and returns what it prints."""
    if not shutil.which("openssl"):
        pytest.skip("the openssl command is not installed")
    monkeypatch.chdir(tmp_path)

    def run(line, given=b""):
        result = subprocess.run(["openssl", *line.split()], input=given, capture_output=True)
        if b"unknown curve" in result.stderr or b"invalid curve" in result.stderr:
            pytest.skip(f"this openssl lacks the curve in: {line}")
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout

    return run
