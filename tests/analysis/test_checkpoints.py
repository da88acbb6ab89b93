import pytest

import koblitz_lab as kl
from koblitz_lab.analysis import chunks
from koblitz_lab.analysis.checkpoints import resumable


@pytest.fixture
def chunks_run(monkeypatch, tmp_path):
    """The seeds of the chunks that are computed. The fourth is interrupted."""
    seeds, run_chunk = [], chunks._run_chunk

    def watched(work, seed, count):
        seeds.append(seed)
        if len(seeds) == 4:
            raise KeyboardInterrupt
        return run_chunk(work, seed, count)

    monkeypatch.setenv("KOBLITZ_LAB_CACHE", str(tmp_path))
    monkeypatch.setattr(chunks, "_run_chunk", watched)
    return seeds


def weights():
    return kl.sample("tnaf", curve="K-163", samples=2500).weights.tolist()


@pytest.mark.parametrize("cut", [0, 7])
def test_a_run_resumes_from_its_whole_chunks(chunks_run, tmp_path, cut):
    with pytest.raises(KeyboardInterrupt), resumable("run"):
        weights()
    (file,) = tmp_path.glob("unfinished/*/*")
    file.write_bytes(file.read_bytes()[: file.stat().st_size - cut])
    with resumable("run"):
        resumed = weights()
    assert chunks_run[4:] == ["1/2"] * bool(cut) + ["1/3", "1/4"]
    assert not list(tmp_path.glob("unfinished/*"))
    assert resumed == weights()


def test_a_full_reproduction_keeps_its_chunks_when_interrupted(chunks_run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        kl.reproduce("dimitrov-2006/table-1", full=True, workers=1)
    chunks_run[:] = ["earlier"] * 3
    with pytest.raises(KeyboardInterrupt):
        kl.reproduce("dimitrov-2006/table-1", full=True, workers=1)
    assert chunks_run[3] == "1/3"
