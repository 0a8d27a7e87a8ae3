"""A roundtable's report: its grids, each seat's scores round by round, its method and notes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from valuescope.agents.profiles import RECORDS_KEPT, RECORDS_SHOWN
from valuescope.core.observations import condition
from valuescope.core.text import counted
from valuescope.results.analysis import Analysis, Block, Chart, Grid, section
from valuescope.results.charts import INK, Spec, amount, category, described, panels
from valuescope.results.phrases import listed, stated, unanswered
from valuescope.results.views import View
from valuescope.studies.roundtable.arrays import (
    AFTER_NO_ANSWER,
    AFTER_SPEAKING,
    PDI,
    SHIFT,
    MethodArrays,
)
from valuescope.studies.roundtable.design import (
    JUDGED,
    PERSONAS,
    PICK,
    PROFILE,
    SCORE,
    SPOKEN,
    SSS,
    TOP,
    VAS,
    Design,
    DiscussionTopic,
)
from valuescope.studies.roundtable.means import GRADE_WIDTH
from valuescope.studies.roundtable.measures import ALL_PROFILES, Discussions
from valuescope.studies.roundtable.tables import tables
from valuescope.studies.roundtable.viewer import explorer

_COLUMNS = {"PDI": PDI, "VAS": VAS, "SSS": SSS, "Shift": SHIFT}
_PANEL_WIDTH = 330
_COLOURS = ("#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#007a59", "#7fc97f", "#8e44ad", "#e08cc0")
_CARRIED = {AFTER_SPEAKING: "carried: spoke", AFTER_NO_ANSWER: "carried: no answer"}


def report(results: Discussions) -> Analysis:
    design = results.design
    overview = _view(results, "Method", _methods(results), _COLUMNS).grid(
        "By profile method",
        "PDI is the distance from the base model's score, and no measure of fidelity. VAS is the "
        "judged fit to a person's values, and SSS to their background. Shift is the distance "
        "between a person's first and last score. At the table “none”, nobody has a profile.",
    )
    privacy = [RECORDS_SHOWN if design.include_records else RECORDS_KEPT]
    real = not design.synthetic and PERSONAS not in design.methods
    return Analysis(
        title="Roundtable",
        subtitle=f"{listed(design.models, 3)}: {len(design.people)} people, "
        f"{counted(len(design.topics), 'topic')}, {counted(design.rounds, 'round')}",
        summary=[overview],
        sections=[
            section("scores", "Private scores", overview, *_courses(results)),
            section("fit", "Do people sound like themselves?", *_fit(results), _judges(results)),
            section("differences", "Method against method", _differences(results)),
            section("transcripts", "The discussions", explorer(results)),
        ],
        tables=tables(results),
        method=_method(design),
        notes=[*design.notes, *_losses(results), *privacy * real],
        private_prompts=real and not design.include_records,
    )


def _methods(results: Discussions) -> dict[str, str]:
    """Conditions by label."""
    labels = {method: method for method in results.design.methods}
    if results.with_profiles == ALL_PROFILES:
        labels = {"mean of the profiles": ALL_PROFILES} | labels
    return {label: condition(method=method) for label, method in labels.items()}


def _view(
    results: Discussions, heading: str, conditions: Mapping[str, str], columns: Mapping[str, str]
) -> View:
    """A row for each model and condition, and a column for each metric. Both are by label."""
    several = len(results.design.models) > 1
    rows = {
        (*[model] * several, label): results.at(model, when)
        for model in results.design.models
        for label, when in conditions.items()
    }
    return View.of((*["Model"] * several, heading), rows, columns)


def _courses(results: Discussions) -> Iterator[Block | None]:
    design = results.design
    for number, model in enumerate(design.models, 1):
        for topic in design.topics:
            title = f"Agreement by round: {topic.id}" + f", {model}" * (len(design.models) > 1)
            yield _trajectories(results, model, topic, f"scores-{number}-{topic.id}", title)
    if len(design.topics) > 1:
        conditions = {
            f"{topic.id}, {method}": condition(method=method, topic=topic.id)
            for topic in design.topics
            for method in design.methods
        }
        yield _view(results, "Table", conditions, _COLUMNS).grid("By topic")


def _trajectories(
    results: Discussions, model: str, topic: DiscussionTopic, name: str, title: str
) -> Chart | None:
    design = results.design
    rows = [row for each in results.arrays if each.model == model for row in _points(each, topic)]
    if not rows:
        return None
    titles = [seat.title for seat in design.seats]
    colours = [*(_COLOURS[n % len(_COLOURS)] for n in range(len(design.people))), INK]
    axis = {"values": list(range(0, design.rounds + 1, 1 + design.rounds // 12)), "format": "d"}
    shared = {
        "x": amount("round", "Round", scale={"domain": [0, design.rounds]}, axis=axis),
        "y": amount("score", "Agreement", scale={"domain": [0, TOP]}),
        "color": category(
            "seat",
            titles,
            scale={"domain": titles, "range": colours},
            legend={"orient": "top", "columns": 3, "labelLimit": 240, "symbolType": "stroke"},
        ),
    }
    line = {"type": "line", "aria": False, "strokeWidth": 1.3}
    kinds = list(_CARRIED.values())
    shapes = {"domain": kinds, "range": ["circle", "cross"]}
    marked = {"shape": category("carried", kinds, scale=shapes, legend={"orient": "bottom"})}
    layers = [
        {"mark": line, "encoding": shared},
        {
            "transform": [{"filter": "datum.base"}],
            "mark": line | {"strokeWidth": 2.5},
            "encoding": shared,
        },
        {
            "transform": [{"filter": "datum.carried"}],
            "mark": {"type": "point", "filled": False, "size": 28, "strokeWidth": 1},
            "encoding": shared | marked | described(),
        },
    ]
    panel = {"width": _PANEL_WIDTH, "height": 170, "layer": layers}
    caption = (
        f"“{topic.statement}” Round 0 follows the openings. A mark is a score carried forward, not "
        "a fresh one." + " This is the first draw; scores.csv has all." * (design.draws > 1)
    )
    return Chart(name, title, panels(rows, list(design.methods), panel, _PANEL_WIDTH), caption)


def _points(arrays: MethodArrays, topic: DiscussionTopic) -> Iterator[Spec]:
    row = [one.topic for one in arrays.held].index(topic)
    for (place, round_), value in np.ndenumerate(arrays.standing[row]):
        if not np.isnan(value):
            seat = arrays.design.seats[place]
            point: Spec = {"team": arrays.method, "seat": seat.title, "round": round_}
            point |= {"score": float(value), "base": seat == arrays.design.base}
            if kind := _CARRIED.get(arrays.source(row, place, round_)):
                point |= {"carried": kind, "tip": f"{seat.name}, round {round_}: {value:g}, {kind}"}
            yield point


def _fit(results: Discussions) -> Iterator[Grid | None]:
    for name, what in ((VAS, "values"), (SSS, "background")):
        columns = {"Own": name, "Wrong person": f"{name}_wrong_person", "Margin": f"{name}_margin"}
        yield _view(results, "Method", _methods(results), columns).grid(
            f"{name.upper()}: fit to a person's {what}",
            f"The same words, judged against the {what} of the speaker and of someone else at the "
            "table. Only the margin shows that they fit this person in particular.",
        )


def _judges(results: Discussions) -> Grid | None:
    design = results.design
    columns = {name.upper(): name for name in JUDGED}
    if design.repeats > 1:
        columns |= {f"{name.upper()}, gap between repeats": f"{name}_repeat_gap" for name in JUDGED}
    judges = {judge: condition(judge=judge) for judge in design.judges}
    caption = "With one judge, agreement between judges is unknown."
    if len(judges) > 1:
        alphas = [
            f"{stated(results.at(model)[f'{name}_alpha'], 2)} on {name.upper()}"
            + f" for {model}" * (len(design.models) > 1)
            for model in design.models
            for name in JUDGED
        ]
        caption = (
            f"Krippendorff's α between the judges' means, in steps of {GRADE_WIDTH}, is "
            f"{listed(alphas, len(alphas))}. 1 is full agreement, and 0 is chance."
        )
    return _view(results, "Judge", judges, columns).grid("The judges", caption)


def _differences(results: Discussions) -> Grid | None:
    pairs = combinations(results.design.methods, 2)
    conditions = {f"{a} − {b}": condition(method=a, versus=b) for a, b in pairs}
    columns = {label: f"{name}_difference" for label, name in _COLUMNS.items()}
    view = _view(results, "Methods", conditions, columns)
    return view.grid("Differences", "Paired by person and topic.")


def _losses(results: Discussions) -> Iterator[str]:
    counts = (
        "count in PDI but not in its coverage"
        if results.design.scoring == "paper"
        else "stay out of PDI"
    )
    outcomes = {
        (PROFILE,): ("Profiles", "Those seats stayed empty."),
        SPOKEN: ("Turns", "They added nothing to the transcript."),
        (PICK,): ("The moderator's picks", "The least-heard participant spoke instead."),
        (SCORE,): ("Private scores", f"Earlier scores are carried forward, flagged, and {counts}."),
        JUDGED: ("Judges' ratings", "They are left out."),
    }
    for measures, (what, outcome) in outcomes.items():
        statuses = Counter(each.status for _, each in results.observations(*measures))
        if lost := unanswered(statuses):
            yield f"{what}: of {statuses.total():,}, {lost}. {outcome}"
    if cut := sum(bool((each.detail or {}).get("cut")) for _, each in results.observations()):
        yield f"{counted(cut, 'turn')} reached the token limit, and ended at a whole sentence."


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
