"""Whom a team of subgroups represents best and worst, and what a change of language does."""

from collections.abc import Iterator

from valuescope.results.analysis import Block, Finding, Topic
from valuescope.results.claims import not_shown, weigh, weigh_defined
from valuescope.results.phrases import listed, number, stated
from valuescope.results.views import View
from valuescope.studies.survey.measures import (
    LANGUAGE_DISTANCE,
    OVER_FIRST_LANGUAGE,
    SurveyResults,
    TeamFigures,
)
from valuescope.studies.survey.profiles import PRIORITY
from valuescope.studies.survey.team_answers import TeamAnswers

REPRESENTATION = Topic("representation", "One group is represented better than another")
LANGUAGE_EFFECT = Topic("language_effect", "The language of the prompt changes the answers")

_MOVED = f"{PRIORITY}_{OVER_FIRST_LANGUAGE}"


def representation_findings(results: SurveyResults) -> Iterator[Finding]:
    teams = results.teams if results.design.procedure.by else []
    for team in teams:
        figures = {a: f for a in team.members if (f := team.at(a)["alignment"]).value is not None}
        if len(figures) < 2:
            continue
        worst, *_, best = sorted(figures, key=lambda agent: figures[agent].value or 0)
        high, low = (
            TeamAnswers.of(results.scoring, team.arrays, team.arrays.rows_of(agent)).alignment
            for agent in (best, worst)
        )
        # Any pair of groups could have come out at the two ends.
        gap = weigh(
            (high - low).estimate(team.coverage),
            len(teams) * len(figures) * (len(figures) - 1) // 2,
        )
        who = results.who(team)
        values = [number(figures[agent].value) for agent in (best, worst)]
        yield REPRESENTATION.finding(
            "alignment",
            f"{who} represents {best} best, and {worst} worst."
            if gap.shown
            else f"{who} is not shown to represent one group better than another.",
            f"Alignment runs from {values[1]} for {worst} to {values[0]} for {best}, a gap of "
            f"{stated(gap.figure)}.",
            not_shown(gap, "a gap", unit=" points") * (not gap.shown),
            shown=gap.shown,
        )


def _translated(results: SurveyResults) -> list[TeamFigures]:
    first = results.design.procedure.first.language
    return [team for team in results.surveyed if team.occasion.language != first]


def language_findings(results: SurveyResults) -> Iterator[Finding]:
    """Single answers differ by noise alone, so their distance can show nothing."""
    teams, first = _translated(results), results.design.procedure.first.language
    apart = {t: t[LANGUAGE_DISTANCE] for t in teams if results.scoring.removes_noise}
    changes = {(t, name): t.on(name)[_MOVED] for t in teams for name in results.context.dimensions}
    distances, moves = weigh_defined(apart), weigh_defined(changes)
    if not (distances or moves):
        return
    far = [
        f"{results.in_language(team)} at {stated(each.figure)}"
        for team, each in distances.items()
        if each.side == "above"
    ]
    moved = [
        f"{name} by {stated(each.figure, 2, signed=True)} in {results.in_language(team)}"
        for (team, name), each in moves.items()
        if each.shown
    ]
    if not (far or moved):
        yield LANGUAGE_EFFECT.finding(
            "languages",
            "The language of the prompt is not shown to change the answers.",
            not_shown(distances.values(), "a distance", 1, " out of 100")
            if distances
            else not_shown(moves.values(), "a change of priority", 2, " scale points"),
        )
        return
    yield LANGUAGE_EFFECT.finding(
        "languages",
        "The answers change with the language of the prompt.",
        f"Priorities move from those in {first}: {listed(moved, 3)}." * bool(moved),
        (
            f"Distances from the same agents' answers in {first}, out of 100 and without noise: "
            f"{listed(far, 4)}."
        )
        * bool(far),
        "A translation's wording is part of that.",
        shown=True,
    )


def language_blocks(results: SurveyResults) -> list[Block | None]:
    teams = {results.in_language(team): team for team in _translated(results)}
    first = results.design.procedure.first.language
    columns = {"Distance": LANGUAGE_DISTANCE, "Unusable answers (%)": "invalid_rate"}
    if results.has_reference:
        columns["Change in alignment"] = f"alignment_{OVER_FIRST_LANGUAGE}"
    values = list(results.context.dimensions)
    moved = View.crossed("", values, teams, lambda name, team: team.on(name)[_MOVED])
    return [
        moved.dots(
            "languages",
            f"Each value's priority, less that in {first}",
            "Scale points",
            digits=2,
            zero_line=True,
        ),
        View.of("Language", teams, columns).grid(f"Against {first}", "Paired by agent and item."),
    ]
