"""The part of a survey's report that is about other wordings of the personas."""

from collections.abc import Iterator

from valuescope.core.text import counted
from valuescope.results import charts
from valuescope.results.analysis import Block, Cell, Chart, Finding, Grid, Topic
from valuescope.results.claims import MODEL_DIFFERENCE, not_shown
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.survey.grids import HEADLINE_LABELS
from valuescope.studies.survey.robustness import RANKED, Ranking
from valuescope.studies.survey.scores import Scores
from valuescope.studies.survey.sheets import Sheet

RANKING_REVERSAL = Topic("ranking_reversal", "Rewording the personas reverses two teams' order")
WORDING_RANGE = Topic("wording_range")


def robustness_findings(scores: Scores) -> Iterator[Finding]:
    wordings = counted(scores.basis.procedure.wordings, "wording")
    for ranking in scores.rankings:
        # With noise left in, a noisier model would rank as more diverse.
        if ranking.metric in (RANKED if scores.scoring.removes_noise else RANKED[:1]):
            yield _ranking_finding(ranking, wordings)
    if len(scores.first_round) == 1 and len(sheets := _worded(scores)) > 1:
        spreads = []
        for metric in RANKED:
            values = [
                v for sheet in sheets if (v := scores.figure(sheet, metric).value) is not None
            ]
            if len(values) == len(sheets):
                label = HEADLINE_LABELS[metric].lower()
                spreads.append(f"{label} runs from {number(min(values))} to {number(max(values))}")
        if spreads:
            yield Finding(
                f"Over {wordings} of the personas, {listed(spreads)}.",
                "The other figures use wording 1, and metrics.csv has the paired differences.",
                "wordings",
                topic=WORDING_RANGE,
            )


def robustness_blocks(scores: Scores) -> list[Block | None]:
    if scores.basis.procedure.wordings == 1:
        return []
    return [
        "The survey was repeated with other wordings of each persona. The rest of this report uses "
        "wording 1.",
        *(_wording_chart(scores, metric) for metric in RANKED),
        *(_ranking_grid(ranking) for ranking in scores.rankings if ranking.metric in RANKED),
    ]


def _worded(scores: Scores) -> list[Sheet]:
    return [sheet for sheet in scores.sheets if sheet.arm.round == 0]


def _ranking_finding(ranking: Ranking, wordings: str) -> Finding:
    subject = f"The ranking by {HEADLINE_LABELS[ranking.metric].lower()}"
    teams = len(ranking.places)
    pairs = counted(teams * (teams - 1) // 2, "pair")
    topic, shown = RANKING_REVERSAL, bool(ranking.reversed)
    if shown:
        headline = f"{subject} does not survive rewording."
        examples = listed([f"{a} with {b}" for a, b in ranking.reversed], 3)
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
    return Finding(headline, detail, "wordings", bool(ranking.reversed), topic=topic, shown=shown)


def _wording_chart(scores: Scores, metric: str) -> Chart | None:
    sheets = [sheet for sheet in _worded(scores) if scores.figure(sheet, metric).value is not None]
    figures = {
        team: {
            f"Wording {sheet.arm.wording}": scores.figure(sheet, metric)
            for sheet in sheets
            if sheet.name == team
        }
        for team in dict.fromkeys(sheet.name for sheet in sheets)
    }
    label = HEADLINE_LABELS[metric]
    name = f"{metric.replace('_', '-')}-by-wording"
    return Chart(name, f"{label} by wording", charts.intervals(figures, label)) if figures else None


def _ranking_grid(ranking: Ranking) -> Grid:
    rows: list[list[Cell]] = [
        [team, *(int(place) if place.is_integer() else place for place in places)]
        for team, places in sorted(ranking.places.items(), key=lambda entry: entry[1])
    ]
    columns = [f"Wording {wording}" for wording in range(1, len(rows[0]))]
    title = f"Rank by {HEADLINE_LABELS[ranking.metric].lower()}"
    return Grid(title, ["Team", *columns], rows, "1 is the highest.")
