"""From a survey's records to its findings, sections and tables. Makes no call."""

from collections.abc import Sequence

from valuescope.core.text import counted
from valuescope.engine.records import Records
from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.results.analysis import Analysis, Block
from valuescope.results.phrases import listed
from valuescope.results.sections import filled_sections
from valuescope.studies.survey import charts, grids
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.design import Design
from valuescope.studies.survey.explorer import item_explorer
from valuescope.studies.survey.exposure_report import exposure_blocks, exposure_findings, round_grid
from valuescope.studies.survey.findings import survey_findings
from valuescope.studies.survey.profiles import has_profile, points, rated_items, why_no_profile
from valuescope.studies.survey.robustness_report import robustness_blocks, robustness_findings
from valuescope.studies.survey.scores import Scores
from valuescope.studies.survey.sheets import read_sheets
from valuescope.studies.survey.tables import survey_tables

_MOST_PROFILE_CHARTS = 8
_WAYS = {
    "text": "Each reply was read as text.",
    "probabilities": "The model's probability for each option was read directly.",
    "stated": "Each agent stated how people like it would divide over the options.",
}
_ORDERS = {
    "fixed": "in their listed order",
    "both": "forward and reversed",
    "shuffled": "in a seeded random order",
}


def analyse(records: Records) -> Analysis:
    design = Design.read(records)
    scores = Scores(Basis(design), read_sheets(design, records.observations()))
    team = design.teams[0]
    summary = [
        grids.ranking_grid(scores) if has_profile(scores.basis) else None,
        grids.brief_grid(scores),
        grids.agent_grid(scores) if len(design.teams) == 1 else None,
        round_grid(scores),
        grids.status_totals(scores),
    ]
    sections: dict[tuple[str, str], Sequence[Block | None]] = {
        ("profiles", "What the agents value"): _profiles(scores),
        ("alignment", "How close they are to their people"): _alignment(scores),
        ("diversity", "How diverse the team is"): _diversity(scores),
        ("exposure", "What seeing peers does"): exposure_blocks(scores),
        ("wordings", "Whether it survives rewording"): robustness_blocks(scores),
        ("answers", "How far the answers can be trusted"): _answers(scores),
        ("items", "Item by item"): [charts.item_chart(scores), item_explorer(scores)],
    }
    subject = team.name if len(design.teams) == 1 else counted(len(design.teams), "team")
    return Analysis(
        title="Values survey",
        subtitle=f"{subject} as {listed(team.members, 8)}; "
        f"{counted(len(design.instrument.items), 'item')} of {design.instrument.name}",
        findings=[
            *survey_findings(scores),
            *exposure_findings(scores),
            *robustness_findings(scores),
        ],
        summary=[grid for grid in summary if grid],
        sections=filled_sections(sections),
        tables=survey_tables(scores, records.observations()),
        method=_method(scores),
        notes=[*design.procedure.notes, *why_no_profile(scores.basis)],
    )


def _profiles(scores: Scores) -> list[Block | None]:
    if not has_profile(scores.basis):
        return []
    items = rated_items(scores.basis)
    scale = points(items[0])
    low, high = (
        " or ".join(dict.fromkeys(f"“{item.options[end].label}”" for item in items))
        for end in (0, -1)
    )
    drawn = scores.first_round[:_MOST_PROFILE_CHARTS]
    return [
        f"Ratings run from {scale[0]} ({low}) to {scale[-1]} ({high}).",
        *(charts.profile_chart(scores, sheet, place) for place, sheet in enumerate(drawn)),
        grids.ranking_grid(scores),
    ]


def _alignment(scores: Scores) -> list[Block | None]:
    if not scores.has_reference:
        return []
    gains = {
        "alignment_over_uniform": "Guessing",
        "alignment_over_midpoint": "Midpoint",
        "alignment_over_constant": "Fixed place",
        "alignment_over_other_countries": "Other countries' average",
        "alignment_over_wrong_country": "Another country's persona",
    }
    distributions = {
        "variance_ratio": "Variance ratio",
        "distribution_distance": "Distribution distance",
        "total_variation": "Total variation",
        "wasserstein": "Wasserstein",
    }
    single = {f"{PAPER_PREFIX}{name}": label for name, label in grids.HEADLINE_LABELS.items()}
    corrected = scores.scoring.removes_noise
    top_gains = {PAPER_PREFIX + metric: label for metric, label in gains.items()}
    what = "mean answers and its people's" if corrected else "answers and its people's top answers"
    return [
        f"Alignment is 100 minus the distance between an agent's {what}. Trivial answers score "
        "well on it too, so read it against them.",
        charts.alignment_chart(scores),
        grids.headline_grid(scores),
        grids.team_grid(scores, "Alignment over each baseline", gains, "Paired by item."),
        grids.agent_grid(scores),
        grids.team_grid(
            scores,
            "Whether they have their people's spread",
            distributions,
            "A variance ratio of 1 is the people's spread, and 0 is one answer every time. The "
            "distances are between whole distributions, from 0 to 100; lower is closer.",
            digits=2,
        )
        if corrected or scores.basis.procedure.ask != "text"
        else None,
        grids.team_grid(
            scores,
            "As the paper measures it",
            single,
            "Single answers against the people's most frequent ones. Giving their top answer every "
            "time scores 100, and answering as they do scores far less.",
        )
        if corrected
        else None,
        grids.team_grid(scores, "Over each baseline, in top answers", top_gains, "Paired by item.")
        if corrected
        else None,
        charts.dimension_chart(scores, "alignment", "Alignment"),
    ]


def _diversity(scores: Scores) -> list[Block | None]:
    equal = {
        "alignment_equal_weights": "Alignment",
        "pairwise_diversity_equal_weights": "Pairwise diversity",
        "structural_diversity_equal_weights": "Structural diversity",
    }
    unequal_spans = len(set(scores.basis.spans[scores.basis.scored].tolist())) > 1
    caption = "Long scales otherwise count by the square of their length."
    return [
        "Pairwise diversity is the mean distance between two agents. Structural diversity counts "
        "only the links that join each to the rest, so near-copies add little to it.",
        None if scores.has_reference else grids.headline_grid(scores),
        *charts.distance_charts(scores),
        charts.noise_chart(scores),
        charts.dimension_chart(scores, "pairwise_diversity", "Pairwise diversity"),
        grids.team_grid(scores, "When all items weigh the same", equal, caption)
        if unequal_spans
        else None,
        grids.comparison_grid(scores),
    ]


def _answers(scores: Scores) -> list[Block | None]:
    effects = {
        "order_flip_rate": "Changes when reversed",
        "repeat_flip_rate": "Changes when repeated",
        "first_option_rate": "Takes the first option",
        "first_option_excess": "Pull of first place",
        "option_mass": "Probability on the options",
    }
    return [
        grids.team_grid(
            scores,
            "Effects of asking",
            effects,
            "Percentages of answers. The pull of first place is how much more often an option is "
            "taken when it is shown first; it is 0 for an agent that ignores order.",
        ),
        grids.status_grid(scores),
    ]


def _method(scores: Scores) -> list[tuple[str, str]]:
    basis, design = scores.basis, scores.basis.design
    procedure, instrument = design.procedure, design.instrument
    seats = [f"{p.id} by {p.model}" for p in design.teams[0].personas]
    mixed = len({persona.model for persona in design.teams[0].personas}) > 1
    method = {
        "Instrument": f"{instrument.name}: {int(basis.scored.sum())} of "
        f"{counted(len(basis.items), 'item')} scored. {instrument.note}",
        "Reference": design.reference.name or "None, so there is no alignment and no human line.",
        "Seats": listed(seats, 30) if mixed else "",
        "Asking": f"{'Imported from recordings. ' * procedure.recorded}{_WAYS[procedure.ask]} "
        f"{counted(procedure.draws, 'draw')} of each item, with options "
        f"{_ORDERS[procedure.order]}.",
        "Scoring": "As in the paper, faults included."
        if basis.paper
        else "Mean answers are compared, with the noise of askings and of human samples taken out."
        if scores.scoring.removes_noise
        else "Single answers are compared with the people's most frequent ones. With one asking an "
        f"item noise cannot be taken out, so the names in metrics.csv begin with {PAPER_PREFIX}.",
        "Intervals": "95% in tables and charts, over the items, and for a team's values over its "
        "personas too. Findings use wider ones, and give their level.",
        "Source": "Xu, Zhang, Hoang, Li and Zhang, “Beyond Alignment: Value Diversity as a "
        "Collective Property in Multicultural Agent Systems”, arXiv 2606.05985.",
    }
    return [(label, text.strip()) for label, text in method.items() if text]
