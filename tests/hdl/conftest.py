import importlib.util
import shutil

import pytest

collect_ignore_glob = [] if importlib.util.find_spec("amaranth") else ["test_*.py"]


@pytest.fixture
def installed():
    """Skips the test unless these programs are on the path."""

    def require(*programs):
        if missing := [program for program in programs if not shutil.which(program)]:
            pytest.skip(f"needs {' and '.join(missing)}")

    return require


@pytest.fixture
def compiler(installed):
    installed("c++")
