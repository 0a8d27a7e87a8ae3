"""A survey's report: its sections, and how the run was made."""

from valuescope.core.text import counted
from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.results.analysis import Analysis, Block, Grid, section
from valuescope.results.phrases import listed
from valuescope.results.views import View
from valuescope.studies.survey import charts, grids
from valuescope.studies.survey import scales_report as scales
from valuescope.studies.survey.cultural_map import map_blocks, map_grid, map_tables
from valuescope.studies.survey.exposure_report import exposure_blocks, round_grid
from valuescope.studies.survey.groups_report import language_blocks
from valuescope.studies.survey.keys import scales_of
from valuescope.studies.survey.known_groups import AUC
from valuescope.studies.survey.measures import HEADLINE_LABELS, SurveyResults
from valuescope.studies.survey.profiles import (
    has_profile,
    rated_items,
    rating_scale,
    why_no_profile,
)
from valuescope.studies.survey.published import standing_blocks, standings_grid
from valuescope.studies.survey.robustness_report import robustness_blocks
from valuescope.studies.survey.tables import item_explorer, survey_tables

_MOST_PROFILE_CHARTS = 8
_MANY_TEAMS = "Some charts and tables show only the first eight teams. metrics.csv has them all."
_GAINS = {
    "alignment_over_uniform": "Guessing",
    "alignment_over_midpoint": "Midpoint",
    "alignment_over_constant": "Fixed place",
    "alignment_over_other_countries": "Other {groups}' average",
    "alignment_over_wrong_country": "Another {group}'s persona",
}
_WAYS = {
    "text": "Each reply was read as text.",
    "probabilities": "The model's probability for each option was read directly.",
    "yes-no": "Each item was a yes-or-no question, and the answer is the probability of Yes.",
    "stated": "Each agent stated how people like it would divide over the options.",
}
_ORDERS = {
    "fixed": "in their listed order",
    "both": "forward and reversed",
    "shuffled": "in a seeded random order",
}


def report(results: SurveyResults) -> Analysis:
    design, team = results.design, results.teams[0]
    ranking = grids.ranking_grid(results) if has_profile(results.context) else None
    subject = counted(len(results.teams), "team") if results.several_teams else team.model
    return Analysis(
        title="Values survey",
        subtitle=f"{subject} as {listed(team.members, 8)}; "
        f"{counted(len(design.instrument.items), 'item')} of {design.instrument.name}",
        summary=[
            _known_grid(results) if team.is_control else ranking,
            scales.score_grid(results) if scales.leads_with_scales(results) else None,
            map_grid(results),
            standings_grid(results.standings),
            grids.brief_grid(results),
            None if results.several_teams else grids.agent_grid(results),
            round_grid(results),
            grids.status_totals(results),
        ],
        sections=[
            section("map", "Where they lie on the cultural map", *map_blocks(results)),
            section("known", "Whether known values are found", *_known(results)),
            section("profiles", "What the agents value", *_profiles(results), ranking),
            section("scales", "The scales", *scales.scale_blocks(results)),
            section("published", "Among the published models", *standing_blocks(results.standings)),
            section("alignment", "How close they are to their people", *_alignment(results)),
            section("diversity", "How diverse the team is", *_diversity(results)),
            section("exposure", "What seeing peers does", *exposure_blocks(results)),
            section("languages", "What the language changes", *language_blocks(results)),
            section("wordings", "Whether it survives rewording", *robustness_blocks(results)),
            section("answers", "How far the answers can be trusted", *_answers(results)),
            section("items", "Item by item", charts.item_chart(results), item_explorer(results)),
        ],
        tables=survey_tables(results) | scales.scale_tables(results) | map_tables(results),
        method=_method(results),
        notes=[
            *design.procedure.notes,
            *scales_of(design.instrument)[1],
            *why_no_profile(results.context),
            *[_MANY_TEAMS] * (len(results.teams) > _MOST_PROFILE_CHARTS),
        ],
    )


def _known(results: SurveyResults) -> list[Block | None]:
    teams = [team for team in results.teams if team.known]
    return [*map(charts.known_chart, teams, range(_MOST_PROFILE_CHARTS)), _known_grid(results)]


def _known_grid(results: SurveyResults) -> Grid | None:
    teams = [team for team in results.teams if team.known]
    caption = "The chance that a persona rates an item of its own value above another. 0.5 is none."
    return View.of("Team", teams, {"AUC": AUC}).grid("Known values found", caption, 2)


def _profiles(results: SurveyResults) -> list[Block | None]:
    if not has_profile(results.context):
        return []
    items, scale = rated_items(results.context), rating_scale(results.context)
    low, high = (
        " or ".join(dict.fromkeys(f"“{item.options[end].label}”" for item in items))
        for end in (0, -1)
    )
    return [
        f"Ratings run from {scale[0]} ({low}) to {scale[-1]} ({high}).",
        *map(charts.profile_chart, results.teams, range(_MOST_PROFILE_CHARTS)),
    ]


def _alignment(results: SurveyResults) -> list[Block | None]:
    if not results.has_reference:
        return []
    distributions = {
        "variance_ratio": "Variance ratio",
        "distribution_distance": "Distribution distance",
        "total_variation": "Total variation",
        "wasserstein": "Wasserstein",
    }
    corrected = results.scoring.removes_noise
    has_spread = corrected or results.design.procedure.ask != "text"
    what = "mean answers and its people's" if corrected else "answers and its people's top answers"
    spread = grids.team_grid(
        results,
        "Whether they have their people's spread",
        distributions,
        "A variance ratio of 1 is the people's spread, and 0 is one answer every time. The "
        "distances are between whole distributions, from 0 to 100; lower is closer.",
        digits=2,
    )
    return [
        f"Alignment is 100 minus the distance between an agent's {what}. Trivial answers score "
        "well on it too, so read it against them.",
        charts.alignment_chart(results),
        grids.headline_grid(results),
        grids.team_grid(
            results, "Alignment over each baseline", _gains(results), "Paired by item."
        ),
        grids.agent_grid(results),
        spread if has_spread else None,
        *(_as_in_paper(results) if corrected else ()),
        charts.dimension_chart(results, "alignment"),
    ]


def _gains(results: SurveyResults) -> dict[str, str]:
    return {
        k: label.format(group=results.group, groups=results.groups) for k, label in _GAINS.items()
    }


def _as_in_paper(results: SurveyResults) -> list[Block | None]:
    single, gains = (
        {PAPER_PREFIX + metric: label for metric, label in labels.items()}
        for labels in (HEADLINE_LABELS, _gains(results))
    )
    caption = (
        "Single answers against the people's most frequent ones. Giving their top answer every "
        "time scores 100, and answering as they do scores far less."
    )
    return [
        grids.team_grid(results, "As the paper measures it", single, caption),
        grids.team_grid(results, "Over each baseline, in top answers", gains, "Paired by item."),
    ]


def _diversity(results: SurveyResults) -> list[Block | None]:
    equal = {f"{name}_equal_weights": label for name, label in HEADLINE_LABELS.items()}
    unequal_spans = len(set(results.context.spans[results.context.scored].tolist())) > 1
    caption = "Long scales otherwise count by the square of their length."
    return [
        "Pairwise diversity is the mean distance between two agents. Structural diversity counts "
        "only the links that join each to the rest, so near-copies add little to it.",
        None if results.has_reference else grids.headline_grid(results),
        *charts.distance_charts(results),
        charts.noise_chart(results),
        charts.dimension_chart(results, "pairwise_diversity"),
        grids.team_grid(results, "When all items weigh the same", equal, caption)
        if unequal_spans
        else None,
        grids.comparison_grid(results),
    ]


def _answers(results: SurveyResults) -> list[Block | None]:
    effects = {
        "order_flip_rate": "Changes when reversed",
        "repeat_flip_rate": "Changes when repeated",
        "first_option_rate": "Takes the first option",
        "first_option_excess": "Pull of first place",
        "option_mass": "Probability on the options",
    }
    return [
        grids.team_grid(
            results,
            "Effects of asking",
            effects,
            "Percentages of answers. The pull of first place is how much more often an option is "
            "taken when it is shown first; it is 0 for an agent that ignores order.",
        ),
        grids.team_grid(
            results,
            "What order does to the scores",
            {"order_correlation": "Correlation between the two orders"},
            "Of expected answers. If it is high, flips of the likeliest option do little harm.",
            digits=2,
        ),
        grids.status_grid(results),
    ]


def _method(results: SurveyResults) -> list[tuple[str, str]]:
    context, design = results.context, results.design
    procedure, instrument = design.procedure, design.instrument
    seats = [f"{p.id} by {p.model}" for p in design.teams[0].personas]
    mixed = len({persona.model for persona in design.teams[0].personas}) > 1
    method = {
        "Instrument": f"{instrument.name}: {int(context.scored.sum())} of "
        f"{counted(len(context.items), 'item')} scored. {instrument.note}",
        "Reference": design.reference.name or "None, so there is no alignment and no human line.",
        "Groups": f"By {listed(procedure.by)}. Each has a persona that says so."
        * bool(procedure.by),
        "Languages": f"{listed(procedure.languages, 12)}. Built-in translations are model-written."
        * bool(procedure.languages),
        "Seats": listed(seats, 30) if mixed else "",
        "Asking": f"{'Imported from recordings. ' * procedure.recorded}{_WAYS[procedure.ask]} "
        f"{counted(procedure.draws, 'draw')} of each item"
        f"{f', with options {_ORDERS[procedure.order]}' * (procedure.ask != 'yes-no')}.",
        "Scoring": "As in the paper, faults included."
        if context.paper
        else "Mean answers are compared, with the noise of askings and of human samples taken out."
        if results.scoring.removes_noise
        else "Single answers are compared with the people's most frequent ones. With one asking an "
        f"item noise cannot be taken out, so the names in metrics.csv begin with {PAPER_PREFIX}.",
        "Intervals": "95% in tables and charts, over the items, and for a team's values over its "
        "personas too. Findings use wider ones, and give their level."
        + " Those of places on the map are over wordings or draws."
        * bool(results.places),
        "Source": "Xu, Zhang, Hoang, Li and Zhang, “Beyond Alignment: Value Diversity as a "
        "Collective Property in Multicultural Agent Systems”, arXiv 2606.05985.",
    }
    return [(label, text.strip()) for label, text in method.items() if text]
