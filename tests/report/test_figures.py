import subprocess
import sys

import matplotlib
import numpy as np
import pytest

from koblitz_lab.report import Drawing, Figure, Plot, Series


def plot(*series, **options):
    return Plot(series, x_label="w", y_label="cost", **options)


def test_panels_are_drawn_as_declared():
    figure = Figure(
        "Cost",
        plot(Series("a", [1, 2], [3, 4]), Series("b", [1, 2], [5, 6]), log_y=True),
        plot(Series("b", np.array([1, 2]), np.array([7, 8]), error=np.array([1, 1]))),
        Drawing(lambda axes: axes.text(0, 0, "drawn"), title="Grid"),
    )
    first, second, third = figure.to_matplotlib().axes
    assert (first.get_xlabel(), first.get_yscale()) == ("w", "log")
    assert [text.get_text() for text in first.get_legend().texts] == ["a", "b"]
    assert second.containers[0].has_yerr
    assert first.lines[0].get_color() != first.lines[1].get_color() == second.lines[0].get_color()
    assert (third.get_title(), third.texts[0].get_text()) == ("Grid", "drawn")


def test_bars_stand_side_by_side_under_their_names():
    bars = [Series("a", ["x", "y"], [1, 2], style="bars"), Series("b", ["y"], [3], style="bars")]
    (axes,) = Figure("Bars", plot(*bars)).to_matplotlib().axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["x", "y"]
    assert [bar.get_center()[0] for bar in axes.patches] == pytest.approx([-0.2, 0.8, 1.2])


def test_exports_are_repeatable_and_leave_matplotlib_as_it_was():
    settings = matplotlib.rcParams.copy()
    figure = Figure(r"$\nothing$", plot(Series(r"$\frac$ τ", [1, 2, 4], [1, 2, 3]), log_x=True))
    assert "<svg" in figure.to_svg()
    assert figure.to_svg() == figure.to_svg()
    assert figure.to_pdf().startswith(b"%PDF")
    assert "data:image/svg+xml" in figure._repr_html_()
    assert matplotlib.rcParams.copy() == settings


def test_heavy_libraries_wait_for_a_drawing_and_pyplot_never_loads():
    program = """if True:
        import sys
        from koblitz_lab.report import Drawing, Figure
        figure = Figure("", Drawing(print))
        assert not {"matplotlib", "jinja2"} & set(sys.modules)
        figure.to_svg()
        assert "matplotlib.pyplot" not in sys.modules
    """
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_bad_figures_are_refused():
    with pytest.raises(ValueError, match="2 values of x and 1 of y"):
        Series("a", [1, 2], [1])
    with pytest.raises(ValueError, match="did you mean 'bars'"):
        Series("a", [1], [1], style="bar")
    with pytest.raises(ValueError, match="at least one panel"):
        Figure("Nothing")
