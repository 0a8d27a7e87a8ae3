"""From a roundtable run's records to its findings, sections and tables. Makes no call."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from valuescope.agents.profiles.privacy import RECORDS_KEPT, RECORDS_SHOWN
from valuescope.core.observations import condition
from valuescope.core.text import counted
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis, Block, Cell, Grid, Section
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import listed, stated
from valuescope.results.tables import Metrics
from valuescope.studies.roundtable import charts, findings, viewer
from valuescope.studies.roundtable.design import INPUT, JUDGED, PERSONAS, SSS, VAS, Design
from valuescope.studies.roundtable.measures import GRADE_WIDTH
from valuescope.studies.roundtable.scores import ALL, COMPARED, PDI, SHIFT, score, with_profiles
from valuescope.studies.roundtable.sheet import Sheet, sheets_of
from valuescope.studies.roundtable.tables import tables

_NAMES = {PDI: "PDI", VAS: "VAS", SSS: "SSS", SHIFT: "Shift"}


def analyse(records: Records) -> Analysis:
    design = records.input(INPUT, Design)
    sheets = sheets_of(design, records.observations())
    metrics = score(design, sheets)
    overview = _grid(
        design,
        metrics,
        "By profile method",
        "Method",
        _methods(design),
        {_NAMES[name]: name for name in COMPARED},
        "PDI is the distance from the base model's score, and no measure of fidelity. VAS is the "
        "judged fit to a person's values, and SSS to their background. Shift is the distance "
        "between a person's first and last score. At the table “none”, nobody has a profile.",
    )
    sections = [
        Section("scores", "Private scores", [overview, *_courses(design, sheets, metrics)]),
        Section("fit", "Do people sound like themselves?", _fit(design, metrics)),
        Section("differences", "Method against method", [_differences(design, metrics)]),
        Section("transcripts", "The discussions", [viewer.explorer(design, sheets)]),
    ]
    results = [findings.Findings(design, metrics, model).all() for model in design.models]
    privacy = [RECORDS_SHOWN if design.include_records else RECORDS_KEPT]
    real = not design.synthetic and PERSONAS not in design.methods
    return Analysis(
        title="Roundtable",
        subtitle=f"{listed(design.models, 3)}: {len(design.people)} people, "
        f"{counted(len(design.topics), 'topic')}, {counted(design.rounds, 'round')}",
        findings=[*findings.cautions(design, sheets), *(f for each in results for f in each)],
        summary=[overview],
        sections=sections,
        tables={"metrics": metrics.table(), **tables(design, sheets)},
        method=_method(design),
        notes=[*design.notes, *findings.notes(design, sheets), *privacy * real],
        private_prompts=real and not design.include_records,
    )


def _methods(design: Design) -> dict[str, str]:
    """Conditions by label."""
    labels = {method: method for method in design.methods}
    if with_profiles(design) == ALL:
        labels = {"mean of the profiles": ALL} | labels
    return {label: condition(method=method) for label, method in labels.items()}


def _grid(
    design: Design,
    metrics: Metrics,
    title: str,
    heading: str,
    conditions: Mapping[str, str],
    columns: Mapping[str, str],
    caption: str = "",
) -> Grid:
    """A row for each model and condition, and a column for each metric. Both are by label."""
    several = len(design.models) > 1
    rows: list[list[Cell]] = [
        [*[model] * several, label, *(metrics.get(model, when, ALL, m) for m in columns.values())]
        for model in design.models
        for label, when in conditions.items()
    ]
    return figure_grid(title, [*["Model"] * several, heading, *columns], rows, caption)


def _courses(design: Design, sheets: Sequence[Sheet], metrics: Metrics) -> list[Block]:
    blocks: list[Block] = []
    for number, model in enumerate(design.models, 1):
        own = [sheet for sheet in sheets if sheet.model == model]
        for topic in design.topics:
            title = f"Agreement by round: {topic.id}" + f", {model}" * (len(design.models) > 1)
            blocks += charts.trajectories(design, own, topic, f"scores-{number}-{topic.id}", title)
    if len(design.topics) > 1:
        conditions = {
            f"{topic.id}, {method}": condition(method=method, topic=topic.id)
            for topic in design.topics
            for method in design.methods
        }
        columns = {_NAMES[name]: name for name in COMPARED}
        blocks.append(_grid(design, metrics, "By topic", "Table", conditions, columns))
    return blocks


def _fit(design: Design, metrics: Metrics) -> list[Block]:
    methods = _methods(design)
    blocks: list[Block] = []
    for name, what in ((VAS, "values"), (SSS, "background")):
        columns = {"Own": name, "Wrong person": f"{name}_wrong_person", "Margin": f"{name}_margin"}
        caption = (
            f"The same words, judged against the {what} of the speaker and of someone else at the "
            "table. Only the margin shows that they fit this person in particular."
        )
        title = f"{name.upper()}: fit to a person's {what}"
        blocks.append(_grid(design, metrics, title, "Method", methods, columns, caption))
    columns = {name.upper(): name for name in JUDGED}
    if design.repeats > 1:
        columns |= {f"{name.upper()}, gap between repeats": f"{name}_repeat_gap" for name in JUDGED}
    judges = {judge: condition(judge=judge) for judge in design.judges}
    caption = "With one judge, agreement between judges is unknown."
    if len(judges) > 1:
        alphas = [
            f"{stated(metrics.get(model, '', ALL, f'{name}_alpha'), 2)} on {name.upper()}"
            + f" for {model}" * (len(design.models) > 1)
            for model in design.models
            for name in JUDGED
        ]
        caption = (
            f"Krippendorff's α between the judges' means, in steps of {GRADE_WIDTH}, is "
            f"{listed(alphas, len(alphas))}. 1 is full agreement, and 0 is chance."
        )
    return [*blocks, _grid(design, metrics, "The judges", "Judge", judges, columns, caption)]


def _differences(design: Design, metrics: Metrics) -> Grid:
    pairs = {
        f"{a} − {b}": condition(method=a, versus=b) for a, b in combinations(design.methods, 2)
    }
    columns = {_NAMES[name]: f"{name}_difference" for name in COMPARED}
    caption = "Paired by person and topic."
    return _grid(design, metrics, "Differences", "Methods", pairs, columns, caption)


def _method(design: Design) -> list[tuple[str, str]]:
    unread = "counts too" if design.scoring == "paper" else "is drawn, but left out of PDI"
    reference = "prompt" if PERSONAS in design.methods else "raw answers"
    return [
        ("People", f"{design.source} {'; '.join(seat.title for seat in design.seats)}."),
        *((f"Topic: {topic.id}", topic.statement) for topic in design.topics),
        (
            "Discussion",
            f"{counted(design.draws, 'discussion')} for each method and topic, moderated by "
            f"{design.moderator}: independent openings, a summary, and "
            f"{counted(design.rounds, 'round')} of one speaker each.",
        ),
        (
            "Private scores",
            "From 0 to 100, after the summary and after each round. No prompt shows one. A "
            "speaker's score is carried forward and counts. One that is carried in place of an "
            f"unreadable score {unread}.",
        ),
        (
            "Long transcripts",
            f"A prompt shows about {design.transcript_tokens:,} tokens of transcript at most. "
            "Beyond that, the oldest turns go until half of the room is free, and no turn takes "
            "over a quarter. The introduction and the summary stay. That summary's author and the "
            "judges get all the turns that they need, with the longest shortened.",
        ),
        (
            "Judging",
            f"{listed(design.judges)} rated all of a person's turns together, "
            f"{counted(design.repeats, 'time')} against that person's {reference} and once against "
            "another's. No judge is told the method.",
        ),
        (
            "Intervals",
            "95%, from the variation between people plus that between discussions, which is "
            "pooled over the methods. In a margin, two people who face each other count as one.",
        ),
    ]
