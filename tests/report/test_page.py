from xml.etree import ElementTree

import pytest

from tests.report.samples import HOSTILE, analysis_of, finder, hostile, items, key_of, sample
from tests.support.browser import open_page
from valuescope.report import explorer as packing
from valuescope.report.write import write_report
from valuescope.results.analysis import Entry, Explorer, Grid


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    analysis, calls = sample()
    return write_report(analysis, tmp_path_factory.mktemp("run"), finder(calls))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_page_reads_without_scripts(report):
    with open_page(report, javascript=False) as page:
        assert page.locator(".chart svg").count() == 3
        assert page.locator(".caution").inner_text().startswith("CAUTION")
        china, mexico = (page.locator(".grid tbody tr").nth(n).locator("td").nth(1) for n in (1, 2))
        assert china.inner_text().split() == ["9.5", "[7.3,", "12.9]", "81%", "coverage"]
        assert china.get_attribute("title") == "n = 180"
        assert mexico.text_content().startswith("–undefined")
        ids = [found.get_attribute("id") for found in page.locator("[id]").all()]
        assert len(ids) == len(set(ids))
        links = {link.get_attribute("href")[1:] for link in page.locator("a[href^='#']").all()}
        assert "section-diversity" in links and links <= set(ids)


def test_sorting_tooltips_and_downloads(report):
    with open_page(report) as page:
        for order in (
            ["Nigeria", "Brazil", "China", "Mexico"],
            ["China", "Brazil", "Nigeria", "Mexico"],
            ["Brazil", "China", "Mexico", "Nigeria"],
        ):
            page.get_by_role("button", name="Alignment").press("Enter")
            assert [name.strip() for name in texts(page, ".grid td:first-child")] == order

        page.locator("#figure-distances .role-mark > path").first.hover()
        assert page.inner_text("#tooltip") == 'Agent, "a": b: Brazil\nDistance: 0.84'
        page.hover("h1")
        assert page.is_hidden("#tooltip")

        # A reader who was sent only the page has no figures folder.
        (report.parent / "figures/distances.svg").unlink()
        with page.expect_download() as download:
            page.click("#figure-distances .download")
        assert "Brazil" in ElementTree.parse(download.value.path()).getroot().itertext()


def test_searching_and_opening_rows_on_a_phone(report):
    with open_page(report, width=390) as page:
        assert page.inner_text(".count") == "45 entries"
        page.click(".next")
        page.click(".next")
        assert texts(page, ".entry-id") == ["Q40", "Q41", "Q42", "Q43", "Q44"]

        page.select_option("select", "Tradition")
        page.select_option("select", "flips with order")
        assert texts(page, ".entry-id") == ["Q8", "Q20", "Q32", "Q44"]
        page.click(".chosen button")
        page.click(".chosen button")

        for query, count in [("q17", 1), ("hedonism", 7), ("turkiye", 45), ("brazil quokka", 0)]:
            page.fill("input", query)
            assert page.inner_text(".count") == f"{count} of 45 entries"
        page.fill("input", "QUOKKA")
        assert texts(page, ".entry-id") == ["Q31"]

        page.press("summary", "Enter")
        page.press(".hit .opener", "Enter")
        system, user, reply = texts(page, ".call:first-child pre")
        assert (system, reply) == ("You live in China.", "A quokka.")
        assert user.startswith("Statement 31")
        assert page.locator(".bar").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.click(".hit .opener")
        assert page.locator(".call").count() == 0


def test_calls_left_out_come_with_their_command(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MAX_CALLS", 55)
    explorer, calls = items(1, draws=12)
    with open_page(write_report(analysis_of(explorer), tmp_path, finder(calls))) as page:
        assert "55 of 60 calls" in page.inner_text(".left-out")
        page.click("summary")
        page.click(".opener")
        page.click(".more-calls")
        command = f"valuescope show RUN --call {key_of(0, 'Brazil', 11)[:12]}"
        assert texts(page, ".call code") == [command]


def test_hostile_text_stays_text(tmp_path):
    analysis, calls = hostile()
    path = write_report(analysis, tmp_path, finder(calls))
    svg = ElementTree.parse(tmp_path / "figures/chart.svg")
    assert not {"script", "img"} & {found.tag.rpartition("}")[2] for found in svg.iter()}
    with open_page(path, width=390) as page:
        page.select_option("select", index=1)
        page.click("summary")
        page.click(".opener")
        page.locator(".role-mark > path").first.dispatch_event("pointerdown")
        assert "<img src=x onerror=alert(1)>" in page.text_content("#tooltip")
        assert page.locator("img").count() == 0
        assert page.locator("script").count() == 2
        for selector in ("h1", ".notes li", ".method dd", "th", ".entry-id", ".turn.reply pre"):
            assert page.text_content(selector) == HOSTILE
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_policy_blocks_additions_and_the_browser_notices(report, tmp_path):
    path = tmp_path / "changed.html"
    additions = "<img src=other.png><script>1</script>"
    path.write_text(report.read_text("utf-8").replace("</main>", additions), "utf-8")
    with pytest.raises(AssertionError) as failure, open_page(path):
        pass
    assert "CSP violation: img-src" in str(failure.value)
    assert "CSP violation: script-src" in str(failure.value)


@pytest.mark.usefixtures("undrawn")
def test_arabic_runs_from_right_to_left_in_cells_and_entries(tmp_path):
    arabic = "هل تثق بالناس (عادة)؟"
    entries = [Entry("a", arabic), Entry("b", "In English")]
    blocks = Grid("Items", ["Text"], [[arabic], ["In English"]]), Explorer("All", [], entries)
    with open_page(write_report(analysis_of(*blocks), tmp_path, finder({}))) as page:
        for selector in (".grid td", ".entry-text"):
            found = page.locator(selector).evaluate_all(
                "all => all.map(each => getComputedStyle(each).direction)"
            )
            assert found == ["rtl", "ltr"]
