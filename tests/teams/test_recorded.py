"""Against the figures that the authors' code gives for their recorded runs."""

import json

import pytest

from tests.support.scripted import figure, run_study
from valuescope.studies import protocol_of

pytestmark = pytest.mark.xdist_group("recordings")


def members(run, model, kind, size):
    (number,) = run.tables["teams"].filter(model=model, kind=kind, size=size)["team"]
    return dict(run.tables["members"].filter(team=number).select("agent", "model").rows())


def test_the_published_search_comes_out(shared, recorded_paper):
    expected = json.loads((shared / "expected" / "team-search.json").read_text())
    study = protocol_of("teams", {"runs": recorded_paper, "scoring": "paper"})
    run = run_study(study)

    def value(metric, model="mixed", condition="size=5"):
        return round(figure(run, metric, model=model, condition=condition).value, 2)

    mixed = expected["mixed_backbones"]
    assert value("teams") == value("eligible_teams") == mixed["systems"]
    assert value("pareto_size") == mixed["pareto_size"]
    for key, kind, metric, which in [
        ("max_pairwise", "most_diverse", "max_pairwise_diversity", "pairwise"),
        ("min_pairwise", "least_diverse", "min_pairwise_diversity", "pairwise"),
        ("max_alignment", "most_aligned", "max_alignment", "alignment"),
    ]:
        team = mixed[key]
        assert value(metric) == team[which]
        assert value("alignment", condition=f"size=5;team={kind}") == team["alignment"]
        assert value("pairwise_diversity", condition=f"size=5;team={kind}") == team["pairwise"]
        assert members(run, "mixed", kind, 5) == team["assignment"]
    for model, wanted in expected["composition"].items():
        for size, highest in wanted["max_by_size"].items():
            assert value("max_pairwise_diversity", model, f"size={size}") == highest
        assert value("min_pairwise_diversity", model) == wanted["min5"]["pairwise"]
        for key, kind in [("max5", "most_diverse_cultures"), ("min5", "least_diverse_cultures")]:
            assert sorted(members(run, model, kind, 5)) == wanted[key]["cultures"]

    assert "llama-4-maverick is left out as BRA (10%)" in study.pool.notes[0]
    assert run.findings[0].startswith("On held-out items")
    study.finish(run.folder)
    saved = (run.folder / "team.yaml").read_text()
    assert "replace each `name`" in saved
    assert "name: PROVIDER/gemini" in saved
