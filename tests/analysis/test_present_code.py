"""A worker runs the code that the caller has now, and no result outlives the code that made it."""

import functools
import importlib
import os
import site
import sys
import threading
from concurrent.futures import BrokenExecutor

import pytest

import koblitz_lab as kl
from koblitz_lab._jobs.identity import identity_of
from koblitz_lab._jobs.parcel import pack, unpack

HEAD = "import functools\nimport koblitz_lab as kl\nNAME = {name!r}\n"
RECODERS = {
    "plain": "def mine(k): return kl.recode(k, NAME)",
    "cached": "@functools.cache\ndef mine(k): return kl.recode(k, NAME)",
    "object": "class Mine:\n def __call__(self, k): return kl.recode(k, NAME)\nmine = Mine()",
    "helper": "import my_helper\ndef mine(k): return kl.recode(k, my_helper.NAME)",
    "late import": "import my_helper as _\ndef mine(k):\n from my_helper import NAME\n"
    " return kl.recode(k, NAME)",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Writes a module, and imports or reloads it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(module, text):
        (tmp_path / f"{module}.py").write_text(text)
        importlib.invalidate_caches()
        return importlib.reload(importlib.import_module(module))

    yield write
    for module in "my_recoder", "my_helper":
        sys.modules.pop(module, None)


def weights(recoder, **options):
    return kl.sample(recoder, bits=64, samples=1000, **options).weights.tolist()


@pytest.mark.parametrize("kind", RECODERS)
def test_workers_follow_a_reload_and_ignore_an_edit_that_is_not_loaded(kind, load, tmp_path):
    for name in "binary", "naf":
        load("my_helper", HEAD.format(name=name))
        module = load("my_recoder", HEAD.format(name=name) + RECODERS[kind])
        for file in tmp_path.glob("*.py"):
            file.write_text("raise SystemExit")
        assert weights(module.mine, workers=2) == weights(name)


@pytest.mark.parametrize(
    ("folder", "record", "is_library"),
    [
        ("other/site-packages", None, True),
        ("other/dist-packages", None, True),
        ("target", "reached.py,,\n", True),
        ("target", "reach/__init__.py,,\n", False),  # a user's module beside a library
        ("project", None, False),  # as an editable install has it
    ],
)
def test_a_pth_file_leads_to_libraries_or_to_a_users_code(
    folder, record, is_library, tmp_path, monkeypatch
):
    home = tmp_path / folder
    home.mkdir(parents=True)
    (home / "reached.py").write_text("def f(): return 7")
    if record:
        (home / "some-1.dist-info").mkdir()
        (home / "some-1.dist-info/RECORD").write_text(record)
    (tmp_path / "link.pth").write_text(f"{home}\n")
    monkeypatch.setattr(sys, "path", sys.path.copy())
    site.addsitedir(str(tmp_path))
    try:
        function = importlib.import_module("reached").f
        arrived = unpack(pack(function))
    finally:
        sys.modules.pop("reached", None)
    assert arrived() == 7
    assert (arrived is function) == is_library  # a library's goes by name, a user's by value


def test_a_broken_recoder_is_not_called_correct(load):
    text = "import os, koblitz_lab as kl\ndef mine(k): return kl.recode(k + {}, 'naf')"
    for slip, correct in ("0", True), (f"(os.getpid() != {os.getpid()})", False):
        mine = load("my_recoder", text.format(slip)).mine
        (row,) = kl.compare([mine], curve="secp112r1", samples=501, workers=2)
        assert row.correct == correct


def test_code_that_cannot_travel_runs_here():
    lock = threading.Lock()

    def locked(k):
        with lock:
            return kl.recode(k, "naf")

    with pytest.warns(RuntimeWarning, match="locked runs in this process"):
        assert weights(locked, workers=2) == weights("naf")


def test_a_workers_error_or_death_reaches_the_caller():
    class Mine(Exception):
        pass

    def failing(k):
        raise Mine("as it was")

    with pytest.raises(Mine, match="as it was"):
        weights(failing, workers=2)
    with pytest.raises(BrokenExecutor, match="a worker process ended"):
        weights(lambda k: os._exit(1), workers=2)


@pytest.mark.parametrize("kind", RECODERS)
def test_no_work_with_a_users_code_in_it_is_resumed(kind, load):
    load("my_helper", HEAD.format(name="naf"))
    mine = load("my_recoder", HEAD.format(name="naf") + RECODERS[kind]).mine
    assert identity_of(functools.partial(kl.recode, recoder="naf"))
    assert identity_of(functools.partial(kl.recode, recoder=mine)) is None
    assert identity_of(functools.partial(eval, "mine")) is None
