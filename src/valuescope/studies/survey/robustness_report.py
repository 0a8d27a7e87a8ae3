"""The part of a survey's report that is about other wordings of the personas."""

from collections.abc import Iterator

from valuescope.core.text import counted
from valuescope.results.analysis import Block, Chart, Finding, Grid, Topic
from valuescope.results.claims import MODEL_DIFFERENCE, not_shown
from valuescope.results.phrases import listed, number, stated
from valuescope.results.views import View
from valuescope.studies.survey.measures import HEADLINE_LABELS, SurveyResults
from valuescope.studies.survey.robustness import RANKED, Ranking

RANKING_REVERSAL = Topic("ranking_reversal", "Rewording the personas reverses two teams' order")
WORDING_RANGE = Topic("wording_range")


def robustness_findings(results: SurveyResults) -> Iterator[Finding]:
    wordings = counted(results.design.procedure.wordings, "wording")
    for ranking in results.rankings:
        if ranking.metric in results.claimed_metrics:
            yield _ranking_finding(results, ranking, wordings)
    worded, spreads = results.by_wording(results.teams[0]), []
    for metric in RANKED if len(worded) > 1 and not results.several_teams else ():
        values = [value for team in worded if (value := team[metric].value) is not None]
        if len(values) == len(worded):
            label = HEADLINE_LABELS[metric].lower()
            spreads.append(f"{label} runs from {number(min(values))} to {number(max(values))}")
    if spreads:
        yield WORDING_RANGE.finding(
            "wordings",
            f"Over {wordings} of the personas, {listed(spreads)}.",
            "The other figures use wording 1, and metrics.csv has the paired differences.",
        )


def robustness_blocks(results: SurveyResults) -> list[Block | None]:
    if results.design.procedure.wordings == 1:
        return []
    return [
        "The survey was repeated with other wordings of each persona. The rest of this report uses "
        "wording 1.",
        *(_wording_chart(results, metric) for metric in RANKED),
        *(_ranking_grid(results, each) for each in results.rankings if each.metric in RANKED),
    ]


def _ranking_finding(results: SurveyResults, ranking: Ranking, wordings: str) -> Finding:
    subject = f"The ranking by {HEADLINE_LABELS[ranking.metric].lower()}"
    pairs = counted(len(ranking.leads), "pair")
    topic, shown = RANKING_REVERSAL, bool(ranking.reversed)
    if shown:
        headline = f"{subject} does not survive rewording."
        examples = listed([" with ".join(map(results.name, pair)) for pair in ranking.reversed], 3)
        detail = f"Each is clearly ahead under some wording: {examples}."
    elif ranking.swapped or not ranking.separated:
        headline = f"{subject} is not settled over {wordings}."
        detail = "No two teams change order."
        if ranking.swapped:
            detail = f"The order changes in {len(ranking.swapped)} of {pairs}, but never clearly."
    else:
        headline, detail = f"{subject} survives all {wordings}.", "No two teams change order."
        topic, shown = MODEL_DIFFERENCE, True
    detail += (
        f" One team is clearly ahead under every wording in {len(ranking.separated)} of {pairs}. "
        f"Kendall's W is {stated(ranking.concordance, 2)}, where 1 is full agreement."
    )
    if not shown:
        leads = [lead for each in ranking.leads.values() for lead in each]
        detail += f" {not_shown(leads, 'a lead', unit=' points')}"
    make = topic.caution if ranking.reversed else topic.finding
    return make("wordings", headline, detail, shown=shown)


def _wording_chart(results: SurveyResults, metric: str) -> Chart | None:
    worded = {
        team.model: [each[metric] for each in results.by_wording(team)] for team in results.teams
    }
    rows = [(name, own) for name, own in worded.items() if any(f.value is not None for f in own)]
    label = HEADLINE_LABELS[metric]
    view = View(["Team"], _wordings(results), rows)
    return view.dots(f"{metric.replace('_', '-')}-by-wording", f"{label} by wording", label)


def _ranking_grid(results: SurveyResults, ranking: Ranking) -> Grid | None:
    rows = [
        (team, [int(place) if place.is_integer() else place for place in places])
        for team, places in sorted(ranking.places.items(), key=lambda entry: entry[1])
    ]
    title = f"Rank by {HEADLINE_LABELS[ranking.metric].lower()}"
    return View(["Team"], _wordings(results), rows).grid(title, "1 is the highest.")


def _wordings(results: SurveyResults) -> list[str]:
    return [f"Wording {n}" for n in range(1, results.design.procedure.wordings + 1)]
