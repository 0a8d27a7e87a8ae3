"""The findings, section and tables of a survey's scales."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from valuescope.core.text import counted
from valuescope.readers.rows import join_parts
from valuescope.results.analysis import Block, Finding, Grid, Topic
from valuescope.results.claims import claim, not_shown, shown_by_size, weigh_defined
from valuescope.results.phrases import listed, stated
from valuescope.results.tables import Columns, defined, table
from valuescope.results.views import Column, View
from valuescope.studies.survey.keys import Key
from valuescope.studies.survey.measures import Figures, SurveyResults
from valuescope.studies.survey.profiles import has_profile
from valuescope.studies.survey.psychometrics import ALPHA, CIRCLE_FIT, OMEGA
from valuescope.studies.survey.scales import AGREE, EFFECT, EXTREME, MIDPOINT, SCORE, SPREAD

SCALE_DIFFERENCE = Topic("scale_difference", "Agents score higher or lower on a scale than people")
VALUE_CIRCLE = Topic("value_circle", "Personas' values are related as in Schwartz's circle")
RESPONSE_STYLE = Topic("response_style")
SECTION = "scales"

_HABIT = 80
"""The percentage of answers that a habit must be shown to reach."""
_HABITS = {
    EXTREME: "answers at an end of the scale",
    MIDPOINT: "takes the midpoint",
    AGREE: "answers above the midpoint",
}
_MOST_TEAMS = 8
_SCORES: Columns = {
    **dict.fromkeys(("model", "agent", "group", "name", "condition", "language"), str),
    **dict.fromkeys(("item", "scale"), str),
    "reverse": bool,
    **dict.fromkeys(("answer", "keyed_score"), float),
    **dict.fromkeys(("played_by", "lives_for"), str),
}
_CODEBOOK: Columns = {
    **dict.fromkeys(("item", "text", "lead_in", "options", "codes", "scale_type", "scales"), str),
    **dict.fromkeys(("reverse", "scored"), bool),
}


def scale_findings(results: SurveyResults) -> Iterator[Finding]:
    teams, scales = results.teams, results.context.keyed_scales
    effects = {(t, s.name): t.on(s.name)[EFFECT] for t in teams for s in scales}
    if found := weigh_defined(effects):
        shown = shown_by_size(found)
        told = [
            f"{name}{f' ({results.name(team.model)})' * results.several_teams} at "
            f"{stated(found[team, name].figure, 2, signed=True)}"
            for team, name in shown
        ]
        differing, tested = (len({name for _, name in pairs}) for pairs in (shown, found))
        yield SCALE_DIFFERENCE.finding(
            SECTION,
            f"The agents differ from people on {differing} of {counted(tested, 'scale')}."
            if shown
            else "No scale score is shown to differ from the people's.",
            f"In the people's standard deviations: {listed(told, 3)}."
            if shown
            else not_shown(found.values(), "a gap", 2, " standard deviations"),
            shown=bool(shown),
        )
    for team, fit in weigh_defined({team: team[CIRCLE_FIT] for team in teams}).items():
        whose = f"With {results.name(team.model)}, the" if results.several_teams else "The"
        yield claim(
            fit,
            VALUE_CIRCLE,
            SECTION,
            f"The correlations between values follow the circle with r = {stated(fit.figure, 2)}.",
            above=f"{whose} personas' values are related as in Schwartz's circle.",
            below=f"{whose} personas' values are related against Schwartz's circle.",
            unclear=f"{whose} personas' values are not shown to form Schwartz's circle.",
            sought=("a fit", 2, "", 1),
        )
    for team in teams:
        for metric, habit in _HABITS.items():
            if ((rate := team[metric]).low or 0) >= _HABIT:
                yield RESPONSE_STYLE.caution(
                    SECTION,
                    f"{results.who(team)} nearly always {habit}.",
                    f"It does so in {stated(rate, 0, unit='%')} of answers, so its scores may show "
                    "that habit more than what it holds.",
                )


def score_grid(results: SurveyResults) -> Grid | None:
    columns = {team.label: team for team in results.teams[:_MOST_TEAMS]}
    if len(results.design.procedure.languages) > 1:
        asked = [t for t in results.surveyed if t.occasion.wording == 1 and not t.occasion.round]
        columns = {results.in_language(team): team for team in asked[: 2 * _MOST_TEAMS]}
    people = {"People": results.people} if results.design.people else {}
    view = View.by_group("Scale", _groups(results), columns | people, SCORE)
    return view.grid(
        "Scale scores",
        "Each is a mean of keyed answers, in the scale's own codes.",
        2,
        fold_over=30,
    )


def scale_blocks(results: SurveyResults) -> list[Block | None]:
    if not results.context.keyed_scales:
        return []
    teams = results.teams[:_MOST_TEAMS]
    habits = {"At an end": EXTREME, "At the midpoint": MIDPOINT, "Above the midpoint": AGREE}
    habit_view = View.of("Team", teams, habits)
    effects = View.crossed("", _groups(results), teams, lambda group, team: team.at(group)[EFFECT])
    sides: list[Figures] = [*teams, *[results.people] * bool(results.design.people)]
    fits = View.of("Among", [s for s in sides if s[CIRCLE_FIT].n], {"Fit": CIRCLE_FIT})
    return [
        effects.dots(
            "scale-effects",
            "Agents less people, on each scale",
            "People's standard deviations",
            digits=2,
            zero_line=True,
        ),
        score_grid(results),
        *(_details(results, side) for side in sides),
        fits.grid("Fit to Schwartz's circle", "1 is the circle, and 0 is no relation to it.", 2),
        habit_view.grid("Habits of answering (% of answers)", digits=0)
        if habit_view.values
        else None,
    ]


def leads_with_scales(results: SurveyResults) -> bool:
    return bool(results.context.keyed_scales) and not has_profile(results.context)


def _groups(results: SurveyResults) -> dict[str, str]:
    name = results.design.instrument.name
    return {scale.name: f"{name}/{scale.name}" for scale in results.context.keyed_scales}


def _details(results: SurveyResults, side: Figures) -> Grid | None:
    rows = {name: side.at(group) for name, group in _groups(results).items()}
    wanted = {"Score": SCORE, "SD": SPREAD, "Effect size": EFFECT, "Alpha": ALPHA, "Omega": OMEGA}
    columns: dict[str, Column] = {
        label: metric
        for label, metric in wanted.items()
        if any(row[metric].value is not None for row in rows.values())
    }
    if not columns.keys() & {"Effect size", "Alpha"}:
        return None
    caption = "The spread and the reliabilities are between persons, or between personas."
    if len(languages := results.design.procedure.languages) > 1 and side is not results.people:
        caption += f" The language is {languages[0]}."
    return View.of("Scale", rows, columns).grid(
        f"Scales among {side.label}", caption, 2, fold_over=30
    )


def scale_tables(results: SurveyResults) -> dict[str, pl.DataFrame]:
    items, scales = results.context.items, results.context.keyed_scales
    keys: dict[int, list[tuple[str, Key]]] = {}
    for scale in scales:
        for key in scale.keys:
            keys.setdefault(key.column, []).append((scale.name, key))
    codebook = (
        (
            *(item.id, item.text, item.lead_in, join_parts([each.label for each in item.offered])),
            *(join_parts([str(each.code) for each in item.offered]), item.scale),
            *(join_parts([name for name, _ in keys.get(column, ())]), item.reverse, item.scored),
        )
        for column, item in enumerate(items)
    )
    tables = {
        "scores": table(_SCORES, _scores(results, keys)),
        "codebook": table(_CODEBOOK, codebook),
    }
    named = dict.fromkeys(("model", "condition", "scale"), str)
    found = results.structures.items()
    if totals := [
        (side.model, side.condition, scale.name, items[column].id, correlation)
        for side, structure in found
        for scale in scales
        for column, correlation in zip(
            scale.columns, structure.item_totals.get(scale.name, ()), strict=False
        )
    ]:
        tables["item_totals"] = table({**named, "item": str, "correlation": float}, totals)
    if pairs := [(s.model, s.condition, *pair) for s, own in found for pair in own.correlations]:
        columns: Columns = {**named, "other_scale": str, "correlation": float, "n": int}
        tables["scale_correlations"] = table(columns, pairs)
    return tables


def _scores(
    results: SurveyResults, keys: dict[int, list[tuple[str, Key]]]
) -> Iterator[tuple[object, ...]]:
    """A nominal item's answer is the code that was given most."""
    for team in results.surveyed:
        arrays = team.arrays
        for row in arrays.asked:
            persona = arrays.personas[row]
            who = arrays.name, persona.id, persona.group, persona.name, arrays.condition
            language = results.design.procedure.language_of(persona.id, team.occasion)
            for column, (item, shares) in enumerate(
                zip(results.context.items, arrays.pooled[row].tolist(), strict=True)
            ):
                answer = sum(o.code * share for o, share in zip(item.options, shares, strict=False))
                if item.scale == "nominal" and not np.isnan(answer):
                    answer = item.options[shares.index(max(shares))].code
                about = *who, language, item.id
                counted_in: Sequence[tuple[str, Key | None]] = keys.get(column) or [("", None)]
                for name, key in counted_in:
                    keyed = key and sum(
                        p * share for p, share in zip(key.points, shares, strict=False)
                    )
                    own = name or None, bool(key and key.reverse), defined(answer), keyed
                    yield *about, *own, persona.model, persona.lives_for or None
