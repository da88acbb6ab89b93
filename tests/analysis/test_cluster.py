"""Sampling against a real `dask scheduler` and two `dask worker` processes, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest

import koblitz_lab as kl

distributed = pytest.importorskip("distributed", reason="needs the [cluster] extra")


def dask(*arguments):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    processes = [dask("scheduler", "--port", "0", "--scheduler-file", str(file))]
    try:
        for _ in range(1200):
            with suppress(OSError, ValueError):
                address = json.loads(file.read_text())["address"]
                break
            time.sleep(0.1)
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(file.parent)]
        processes += [dask("worker", address, *options) for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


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
