"""Why a survey's figures are missing, or rest on less than was asked."""

from collections.abc import Iterator

from valuescope.core.observations import Status
from valuescope.results.analysis import Finding
from valuescope.results.claims import ENOUGH_COVERAGE, MISSING_DATA
from valuescope.results.phrases import listed, unanswered
from valuescope.studies.survey.measures import SurveyResults, TeamFigures

_ENOUGH_ITEMS = 20


def cautions(results: SurveyResults) -> Iterator[Finding]:
    if not results.context.scored.any():
        yield MISSING_DATA.caution(
            "",
            "No item is scored, so there are no figures.",
            "The answers are in answers.csv. Set an item's `scored` to true to have it count.",
        )
        return
    yield from _coverage(results)
    yield from _nothing_in_common(results)
    yield from _few_items(results)


def _silent(team: TeamFigures) -> list[str]:
    return [agent for agent in team.members if not team.arrays.coverage(team.arrays.rows_of(agent))]


def _coverage(results: SurveyResults) -> Iterator[Finding]:
    thin = []
    for team in results.surveyed:
        coverage, silent = team.coverage, _silent(team)
        if silent or coverage < ENOUGH_COVERAGE:
            lost = unanswered({status: team.count(status) for status in Status})
            where = f" ({team.condition})" if team not in results.teams else ""
            causes = [lost, f"none from {listed(silent, 3)}" if silent and coverage else ""]
            why = f" ({'; '.join(filter(None, causes))})" if any(causes) else ""
            thin.append(f"{results.name(team.model)}{where} has {coverage:.0%} of its answers{why}")
    if thin:
        answered = any(team.arrays.answered.any() for team in results.surveyed)
        yield MISSING_DATA.caution(
            "answers",
            "Some answers are missing." if answered else "No answer is usable.",
            f"{listed(thin, 4)}. Figures rest on the answers there are, and a team's are undefined "
            "where an agent has none.",
        )


def _nothing_in_common(results: SurveyResults) -> Iterator[Finding]:
    expected = ["alignment"] * results.has_reference
    expected += ["pairwise_diversity"] * (len(results.teams[0].members) > 1)
    undefined = [
        f"{metric.replace('_', ' ')} for {results.name(team.model)}"
        for team in results.teams
        for metric in expected
        if team[metric].value is None and not _silent(team)
    ]
    if undefined:
        yield MISSING_DATA.caution(
            "",
            f"There is no {listed(undefined, 4)}.",
            "Some agent has no answered item in common with a teammate or with its people. With a "
            "reference, an agent's answer counts only where its people answered too.",
        )


def _few_items(results: SurveyResults) -> Iterator[Finding]:
    scored = int(results.context.scored.sum())
    figures = [team[name] for team in results.teams for name in ("alignment", "pairwise_diversity")]
    items = min((figure.n for figure in figures if figure.value is not None), default=scored)
    if items < min(scored, _ENOUGH_ITEMS):
        yield MISSING_DATA.caution(
            "",
            f"Some figures rest on only {items} of the {scored:,} scored items.",
            "The others lack answers from the agents or their people.",
        )
