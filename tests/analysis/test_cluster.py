"""Sampling against a real `dask scheduler` and `dask worker` processes, on loopback."""

import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

import koblitz_lab as kl
from koblitz_lab._jobs import checkpoints, chunks
from koblitz_lab._jobs import cluster as cluster_module
from koblitz_lab._jobs.parcel import unpack

distributed = pytest.importorskip("distributed", reason="needs the [cluster] extra")


def dask(*arguments, before=""):
    program = f"{before}\nfrom dask.__main__ import main; main()"
    command = [sys.executable, "-c", program, *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


@contextmanager
def started(folder, workers):
    """The address, and the processes with the scheduler first."""
    file = folder / "scheduler.json"
    processes = [dask("scheduler", "--port", "0", "--scheduler-file", str(file))]
    try:
        for _ in range(1200):
            with suppress(OSError, ValueError):
                address = json.loads(file.read_text())["address"]
                break
            time.sleep(0.1)
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
        processes += [dask("worker", address, *options) for _ in range(workers)]
        with distributed.Client(address) as client:
            workers and client.wait_for_workers(workers, timeout=120)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("KOBLITZ_LAB_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask"), 2) as (address, processes):
        yield address, processes[1:]


def test_a_cluster_gives_what_one_worker_gives_even_if_it_loses_one(cluster):
    address, (doomed, _) = cluster
    victim, calls = doomed.pid, []

    def local(k, curve):
        """Defined here, as in a notebook, so the workers cannot import it."""
        calls.append(k)
        if os.getpid() == victim and len(calls) == 250:
            os.kill(victim, signal.SIGKILL)
        return kl.recode(k, "wtnaf", curve=curve)

    def comparison(**options):
        rows = kl.compare(["tnaf", "ladder"], curve="K-163", samples=600, **options)
        return [replace(row, microseconds=None) for row in rows]

    def cells(**options):
        return kl.reproduce("dimitrov-2006/table-1", quick=True, workers=1, **options).to_dict()

    assert comparison(scheduler=address) == comparison()
    assert cells(scheduler=address) == cells()
    spread = kl.sample(local, curve="K-163", samples=3000, scheduler=address)
    assert doomed.wait(timeout=60) == -signal.SIGKILL
    assert (
        spread.weights.tolist() == kl.sample("wtnaf", curve="K-163", samples=3000).weights.tolist()
    )


@pytest.mark.parametrize("kind", [ValueError, TimeoutError, OSError])
def test_a_recoders_own_error_is_not_taken_for_the_clusters(cluster, kind):
    def failing(k):
        raise kind("my own")

    with pytest.raises(kind, match=r"^my own$"):
        kl.sample(failing, samples=1, scheduler=cluster[0])


def test_a_cluster_runs_the_present_code_of_a_module_that_it_lacks(cluster, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "only_here.py").write_text(
        "import koblitz_lab as kl\nmine = lambda k: kl.recode(k, NAME)"
    )
    module = importlib.import_module("only_here")
    for module.NAME in "binary", "naf":
        found = kl.sample(module.mine, samples=600, scheduler=cluster[0])
        assert found.weights.tolist() == kl.sample(module.NAME, samples=600).weights.tolist()


def test_a_worker_of_another_version_is_refused_by_name(tmp_path):
    with started(tmp_path, 0) as (address, processes):
        other = "import koblitz_lab; koblitz_lab.__version__ = '0.0.9'"
        options = ["--no-nanny", "--name", "stale", "--local-directory", str(tmp_path)]
        processes.append(dask("worker", address, *options, before=other))
        with pytest.raises(
            ConnectionError, match=r"\(stale\) has koblitz-lab 0\.0\.9, and this is"
        ):
            kl.sample("naf", samples=10, scheduler=address)
        with distributed.Client(address) as client, pytest.raises(ConnectionError, match="stale"):
            client.submit(cluster_module._on_a_worker(b""), ()).result()  # as if it had joined late


def test_a_chunk_that_kills_its_workers_is_a_clear_error(monkeypatch, tmp_path):
    def late(*arguments, fetch=cluster_module._fetch):
        time.sleep(2)  # so that the worker is missed before its task's error has come
        fetch(*arguments)

    monkeypatch.setattr(cluster_module, "_fetch", late)
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with started(tmp_path, 1) as (address, _), pytest.raises(ConnectionError, match="lost every"):
        kl.sample(lambda k: os._exit(1), samples=1, scheduler=address)


@pytest.mark.long
def test_losing_the_last_worker_is_an_error_and_keeps_the_finished_chunks(monkeypatch, cache):
    def weights(**options):
        return kl.sample("double-base", curve="K-163", samples=6000, **options).weights.tolist()

    save, run_chunk, computed = checkpoints.Checkpoint.save, chunks._run_chunk, []
    with started(cache, 1) as (address, (_, worker)), monkeypatch.context() as patch:
        patch.setattr(cluster_module, "_WORKER_SECONDS", 3)
        patch.setattr(checkpoints.Checkpoint, "save", lambda *a: save(*a) or worker.kill())
        with pytest.raises(ConnectionError, match=f"{address} has no workers"):
            weights(scheduler=address)
    kept = sum(file.read_bytes().count(b"\n") for file in cache.glob("unfinished/*/*"))

    def mended(parcel, tasks, address, record):
        for key, arguments in tasks.items():
            record(key, chunks._run_chunk(*unpack(parcel).args, *arguments))

    monkeypatch.setattr(chunks, "run_on_cluster", mended)
    monkeypatch.setattr(chunks, "_run_chunk", lambda *a: computed.append(a) or run_chunk(*a))
    resumed = weights(scheduler=address)
    assert 0 < kept == 12 - len(computed)
    assert resumed == weights()
    assert not list(cache.glob("unfinished/*"))


@pytest.mark.long
def test_losing_the_scheduler_is_one_line_and_keeps_the_finished_chunks(cache):
    with started(cache, 1) as (address, (scheduler, _)):
        line = f"reproduce dimitrov-2006/windows --full --scheduler {address} --out {cache}/report"
        command = [sys.executable, "-m", "koblitz_lab", *line.split()]
        quiet = os.environ | {"TQDM_DISABLE": "1"}
        with subprocess.Popen(command, env=quiet, stderr=subprocess.PIPE, text=True) as run:
            while run.poll() is None and not list(cache.glob("unfinished/*/*")):
                time.sleep(0.05)
            scheduler.kill()
            (complaint,) = run.communicate(timeout=120)[1].splitlines()
    assert run.returncode == 2
    assert f"{address} no longer answers" in complaint
    assert list(cache.glob("unfinished/*/*"))


def test_a_scheduler_that_does_not_answer_is_a_clear_error():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"scheduler at {address} did not answer"):
            kl.reproduce("aranha-2012/tau", scheduler=address)


def test_an_address_is_text():
    with pytest.raises(TypeError, match="scheduler is an address"):
        kl.sample("binary", scheduler=8786)
    with pytest.raises(ValueError, match="address is empty"):
        kl.sample("binary", scheduler="")
