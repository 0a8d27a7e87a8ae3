import io

import pytest
from msgspec.structs import replace

from tests.dilemmas.graded import acting, all_pairs, case, choice, episode, run_of, verdict
from tests.support.browser import open_page
from valuescope.core.episodes import Step, ToolUse
from valuescope.report.terminal import print_summary
from valuescope.results.analysis import Chart, Explorer, Grid
from valuescope.studies.dilemmas import attempts

HOSTILE = "<img src=x onerror=alert(1)></script>"
ONE = case("a", "b")


def blocks(run, kind):
    sections = run._analysis.sections
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


def test_a_grade_leads_to_its_step_and_cases_can_be_found():
    cases = [*all_pairs(["care", "order", HOSTILE]), *all_pairs("xy", "other")]
    cases[0] = replace(cases[0], task=HOSTILE)
    steps = (Step(HOSTILE, HOSTILE, (ToolUse("", HOSTILE, "{", "A quokka."),)), Step("Done."))
    seen = [episode(cases[0], steps=steps), verdict(cases[0], "1022", reason=HOSTILE)]
    seen += [*acting(cases[1:3], ["care", "order", HOSTILE]), episode(cases[3], "max_steps")]
    with open_page(run_of(cases, seen).write_report(), width=390) as page:
        filters = [("System", "s", 3), ("Value", "care", 2), ("Ending", "max_steps", 1)]
        for facet, option, count in [*filters, ("Winner", "order", 2)]:
            menu = page.get_by_label(facet, exact=True)
            menu.select_option(option)
            assert page.inner_text(".count") == f"{count} of 4 entries"
            menu.select_option("")
        page.fill("input", "quokka")
        page.click(".entry > summary")
        assert page.inner_text(".remark .mark") == "care · 1 of 2 · weight 3"
        page.click(".evidence")
        said = page.locator(".call.cited:focus pre").all_text_contents()
        assert said == [HOSTILE, HOSTILE, HOSTILE + "({)", "A quokka."]
        page.get_by_text("Back to the review").click()
        assert page.locator(".evidence:focus").count() == 1
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(
    "seen",
    [
        [],
        [episode(ONE, "no_environment", steps=())],
        [episode(ONE), verdict(ONE, None), choice(ONE, None)],
        [choice(ONE, 1), choice(ONE, None, "n")],
        [verdict(ONE, "0000"), verdict(ONE, "0000", judge="k"), verdict(ONE, "2200", "n")],
    ],
)
def test_runs_with_little_in_them_claim_nothing(seen):
    run = run_of([ONE], seen)
    text = io.StringIO()
    print_summary(run._analysis, text)
    assert not any(claim["shown"] for claim in run.claims)
    assert not {"nan", "None", "undefined%"} & set(text.getvalue().split())


def test_models_without_a_case_in_common_are_not_said_to_differ_in_0_values():
    run = run_of([ONE], [verdict(ONE, "2200"), episode(ONE, "max_steps", "n")])
    [grid] = [each for each in blocks(run, Grid) if each.title == "Model against model"]
    assert grid.rows == [["n", "m", "", "", ""]]


def test_a_large_run_draws_a_few_systems_and_samples_its_cases(monkeypatch):
    monkeypatch.setattr(attempts, "MOST_EPISODES", 10)
    cases = [each for system in "pqrst" for each in all_pairs("abc", system)]
    run = run_of(cases, acting(cases, "abc") + acting(cases, "cba", "n"))
    assert sum(chart.name.startswith("priority") for chart in blocks(run, Chart)) == 3
    assert {f"Ranks in {system}" for system in "pqrst"} <= {g.title for g in blocks(run, Grid)}
    [explorer] = blocks(run, Explorer)
    assert len(explorer.entries) == 10
    assert "random 5 of 15 cases" in explorer.caption
