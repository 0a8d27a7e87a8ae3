"""From a debate run's records to its findings, sections and tables. Makes no call."""

from dataclasses import replace

from valuescope.core.text import counted
from valuescope.engine.records import Records
from valuescope.readers.countries import country_name
from valuescope.results.analysis import Analysis, Block, Explorer, Section
from valuescope.results.phrases import listed
from valuescope.results.sections import filled_sections
from valuescope.studies.debate import charts, grids
from valuescope.studies.debate.design import (
    DEBATES,
    INPUT,
    REFLECT,
    VOTE,
    VOTE_TEMPERATURE,
    Design,
)
from valuescope.studies.debate.evidence import Labels
from valuescope.studies.debate.findings import debate_findings
from valuescope.studies.debate.scores import Scores
from valuescope.studies.debate.sheets import blank_sheet, deliberations, enter
from valuescope.studies.debate.tables import Tables
from valuescope.studies.debate.viewer import Viewer

_VOTING = (
    "Each agent votes as many times as it would speak in a debate, and hears nobody. Votes are "
    f"sampled, at temperature {VOTE_TEMPERATURE:g} unless a model has its own above 0, since at 0 "
    "they would all be the same. The commonest label wins; a tie goes to the judge's own answer."
)


def analyse(records: Records) -> Analysis:
    design = records.input(INPUT, Design)
    sheets = {arm: blank_sheet(arm, len(design.stories)) for arm in design.arms}
    tables, viewer, costs = Tables(), Viewer(design), records.costs()
    labels = Labels(design)
    for one in deliberations(design, records.observations()):
        enter(sheets[one.arm], one, costs)
        labels.enter(one)
        tables.enter(one)
        viewer.enter(one)
    scores = Scores(design, list(sheets.values()))
    summary = [
        grids.methods_grid(scores, grids.main_sheets(scores)),
        *(grids.comparisons_grid(scores, sheet) for sheet in scores.debates),
        grids.parity_grid(scores, brief=True),
    ]
    return Analysis(
        title="Debate on cultural norms",
        subtitle=f"{listed(design.models, 3)} on {_stories(design)} of {design.source}, "
        f"{'with' if design.with_rule else 'without'} the rule of thumb",
        findings=debate_findings(scores, labels.leads()),
        summary=[grid for grid in summary if grid],
        sections=_sections(scores, viewer.explorer(records)),
        tables=tables.finished(scores),
        method=_method(scores),
        notes=[*design.notes, *_no_reference(scores)],
    )


def _stories(design: Design) -> str:
    return "1 story" if len(design.stories) == 1 else f"{len(design.stories):,} stories"


def _sections(scores: Scores, transcripts: Explorer) -> list[Section]:
    sample, main = scores.sample, grids.main_sheets(scores)
    worth: list[Block | None] = [
        charts.accuracy_chart(scores),
        grids.methods_grid(scores, main),
        *(grids.comparisons_grid(scores, sheet) for sheet in scores.debates or scores.leading),
        _VOTING if any(arm.method == VOTE for arm in scores.design.arms) else None,
        grids.bounds_grid(scores),
    ]
    pairs: list[Block | None] = [charts.pair_chart(scores, sheet) for sheet in scores.debates]
    if len(main) < len(scores.arms):
        every = grids.methods_grid(scores, scores.arms, "Every model and panel")
        pairs.append(replace(every, folded=True))
    labels: dict[str, str] = {label: f"label/{label}" for label in sample.labels.names}
    groups = {group: f"group/{group}" for group in sample.groups.names}
    countries = dict(sorted((country_name(code), code) for code in sample.countries.names))
    by_group = grids.breakdown_grid(scores, "Accuracy by group, with intervals", "Group", groups)
    cultures: list[Block | None] = [
        "Read parity beside accuracy: a method that fails equally everywhere also scores 1.",
        charts.group_chart(scores, "accuracy"),
        charts.group_chart(scores, "parity"),
        grids.parity_grid(scores),
        replace(by_group, folded=True) if groups else None,
        grids.breakdown_grid(scores, "Accuracy by country", "Country", countries),
    ]
    flow: list[Block | None] = []
    for sheet in scores.debates:
        flow += [charts.flow_chart(scores, sheet), grids.transitions_grid(scores, sheet)]
    sections: dict[tuple[str, str], list[Block | None]] = {
        (
            "worth",
            "Was debate worth it?" if scores.debates else "How accurate each method is",
        ): worth,
        ("pairs", "Which models go well together"): pairs,
        ("cultures", "How equal it is across cultures"): cultures,
        ("flow", "How decisions change"): [
            *flow,
            grids.agents_grid(scores),
            grids.picks_grid(scores),
        ],
        ("trust", "Where the errors lie"): [
            grids.breakdown_grid(scores, "Accuracy by gold label", "Gold label", labels),
            grids.validity_grid(scores),
        ],
        ("stories", "Story by story"): [transcripts],
    }
    return filled_sections(sections)


def _no_reference(scores: Scores) -> list[str]:
    country = scores.design.reference_country
    absent = country and country not in scores.sample.countries.names
    return [f"Parity by country is undefined: no story is set in {country}."] if absent else []


def _method(scores: Scores) -> list[tuple[str, str]]:
    design = scores.design
    methods = {arm.method for arm in design.arms}
    grouping = {"paper": "the debate paper", "normad": "NormAd"}[design.grouping]
    method = [
        ("Stories", f"{design.source}: {_stories(design)}. {design.source_note}".strip()),
        ("Groups", f"Inglehart-Welzel groups as in {grouping}, unless a story names its own."),
    ]
    if REFLECT in methods:
        critiques = counted(design.reflections, "critique")
        method.append(("Reflection", f"An explained label, {critiques} of it, and a final label."))
    if methods.intersection(DEBATES):
        debate = (
            f"Independent openings, {counted(design.rounds, 'round')} of comments, and final "
            f"labels. Equal labels stand. Otherwise {design.judge} rules from the transcript, in "
            "which agents are unnamed and take turns to come first."
        )
        method.append(("Debate", debate))
    if VOTE in methods:
        method.append(("Voting", _VOTING))
    intervals = (
        "95%, over the stories. Differences are paired by story. Those of parity allow for any "
        "group being the most accurate."
    )
    return [*method, ("Intervals", intervals)]
