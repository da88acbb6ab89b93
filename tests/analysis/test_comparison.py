import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction

import pytest

import koblitz_lab as kl

E = kl.curve("K-163")


def bits(k):
    return kl.Expansion.from_digits([k >> i & 1 for i in range(k.bit_length())])


def loses_the_top(k):
    return bits(k % 2**100)


@pytest.fixture(scope="module")
def table():
    methods = ["binary", ("wtnaf", {"w": 5}), "aranha", "ladder", bits, loses_the_top]
    return kl.compare(methods, curve=E, samples=100)


def test_built_in_methods(table):
    row = table["wtnaf (w=5)"]
    assert (row.correct, row.density, row.stored_points) == (True, Fraction(1, 6), 8)
    assert (row.I, row.doublings, row.timed_in) == (3, 0, "C")
    assert pytest.approx(29 + 8 * (163 / 6 - 1) + 2, rel=0.03) == row.M
    assert (table["aranha"].stored_points, table["aranha"].density) == (16, None)
    assert all(row.microseconds > 0 for row in table if row.correct)


def test_a_users_recoder_counts_as_its_built_in_twin(table):
    mine, twin = table["bits"], table[0]
    assert (mine.M, mine.S, mine.I, mine.stored_points) == (twin.M, twin.S, twin.I, 1)
    assert mine.density == pytest.approx(twin.density, abs=0.01 + 4 * mine.density_stderr)
    assert mine.timed_in == "Python"


def test_a_wrong_method_is_marked_and_spoils_nothing(table):
    wrong = table["loses_the_top"]
    assert (wrong.correct, wrong.M, wrong.microseconds) == (False, None, None)
    assert "does not equal its scalar" in wrong.failure
    assert "does not equal its scalar" in " ".join(repr(table).split())
    (raising,) = kl.compare([lambda k: 1 // k], curve=E)
    assert raising.failure.startswith("For k = 0, ZeroDivisionError")


@pytest.mark.parametrize("name", sorted({*kl.methods(E), *kl.recoders()}))
def test_every_name_can_be_compared(name):
    (row,) = kl.compare([name], curve=kl.koblitz_curve(19, 1), samples=5)
    assert row.correct
    assert row.M > 0


def test_workers_change_nothing_but_the_time():
    def rows(workers):
        found = kl.compare(["naf"], curve=kl.koblitz_curve(13, 0), samples=600, workers=workers)
        return [replace(row, microseconds=None) for row in found]

    assert rows(1) == rows(2)


def test_fixed_base_leaves_the_table_out():
    comb, window = kl.compare(
        [("tau-comb", {"w": 6}), "wtnaf"], curve=E, samples=9, fixed_base=True
    )
    assert (comb.stored_points, comb.I, window.I) == (63, 1, 1)


def test_a_joint_recoder_makes_all_compute_double_products():
    jsf, naf = kl.compare(["jsf", "naf"], curve="P-192", samples=9)
    assert (jsf.density, jsf.stored_points) == (Fraction(1, 2), 4)
    assert (naf.density, naf.stored_points) == (Fraction(2, 3), 2)


def test_it_shows_itself_and_names_stay_text(tmp_path):
    def hostile(k):
        return bits(k)

    hostile.__name__ = r"<b>50% \of{it} & _"
    table = kl.compare(["tnaf", hostile, hostile], curve=E, samples=5)
    assert "&lt;b&gt;50%" in table._repr_html_()
    assert table[2].label.endswith("#2")
    assert "<svg" in table.plot().to_svg()
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    (tmp_path / "t.tex").write_text(table.to_latex(standalone=True))
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, input=b"")


@pytest.mark.parametrize(
    ("methods", "options", "error", "cause"),
    [
        ([], {}, ValueError, "no methods"),
        ("tnaf", {}, TypeError, "a list of methods"),
        (["tnav"], {}, ValueError, "did you mean 'tnaf'"),
        ([("wtnaf", 5)], {}, TypeError, "is a pair"),
        ([("wtnaf", {"w": 99})], {}, ValueError, "from 2 to 16"),
        (["tnaf"], {"curve": "P-256"}, ValueError, "Koblitz"),
        (["ladder"], {"fixed_base": True}, ValueError, "no table"),
        (["jsf"], {"fixed_base": True}, ValueError, "joint"),
    ],
)
def test_bad_requests_are_refused_before_any_work(methods, options, error, cause):
    with pytest.raises(error, match=cause):
        kl.compare(methods, **options)
