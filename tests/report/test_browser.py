"""index.html in a real browser, offline, at a desktop's width and a phone's."""

import shutil

import pytest

import koblitz_lab as kl

playwright = pytest.importorskip("playwright.sync_api")

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
ITEMS = ["aranha-2012/table-4", "aranha-2012/table-7", "dimitrov-2006/figure-1"]


@pytest.mark.parametrize("width", [1280, 375])
def test_the_report_stands_alone_and_fits(width, tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium")
    kl.reproduce(*ITEMS, quick=True, workers=1, out=tmp_path / "report")
    alone = shutil.copy(tmp_path / "report/index.html", tmp_path / "alone.html")

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(alone.as_uri())

        assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        scores = page.locator("header .kl-card")
        assert scores.locator("strong").all_inner_texts() == ["aranha-2012", "dimitrov-2006"]
        assert "erratum 3" in scores.first.inner_text()
        assert scores.last.bounding_box()["y"] < 800
        assert set(page.evaluate("[...document.images].map(i => i.naturalWidth > 0)")) == {True}
        for item in ITEMS:
            assert f"koblitz-lab reproduce {item} --quick --seed 1" in page.inner_text("body")
