import random

from tests.report.samples import analysis_of, finder, items
from tests.support.browser import open_page
from valuescope.report import explorer as packing
from valuescope.report.write import write_report
from valuescope.results.analysis import Entry, Explorer, Passage, Remark, Review, Transcript, Turn


def debates(count):
    noise = random.Random(0)
    review = Review("Judge", remarks=[Remark("Convincing?", evidence=[0, 7])])
    turns = [Turn("Round 1", [Passage("pro", noise.randbytes(5000).hex())]) for _ in range(count)]
    entries = [
        Entry(str(number), "", transcripts=[Transcript("Debate", [turn], [review])])
        for number, turn in enumerate(turns)
    ]
    return Explorer("Debates", [], entries)


def test_transcripts_stop_at_the_size_limit_and_the_page_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MAX_PACKED_BYTES", 50_000)
    with open_page(write_report(analysis_of(debates(20)), tmp_path, finder({}))) as page:
        page.locator(".entry").evaluate_all("all => all.forEach(entry => entry.open = true)")
        page.locator(".entry-body").nth(19).wait_for()
        held = page.locator(".transcript").count()
        assert 5 < held < 20
        assert f"{held} of 20 transcripts" in page.inner_text(".left-out")
        assert page.get_by_text("The transcript is not in this page").count() == 20 - held
        assert page.locator(".evidence").count() == held


def test_calls_are_still_found_behind_transcripts(tmp_path):
    explorer, calls = items(1)
    with open_page(
        write_report(analysis_of(explorer, debates(2)), tmp_path, finder(calls))
    ) as page:
        page.click("summary")
        page.click(".opener")
        assert page.inner_text(".call pre").startswith("You live in")
