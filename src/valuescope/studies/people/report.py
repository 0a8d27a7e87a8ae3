"""A run's report. All that shows a single respondent comes from `individuals`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from valuescope.agents.profiles import RECORDS_KEPT, RECORDS_SHOWN
from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.results import charts
from valuescope.results.analysis import Analysis, Block, Cell, Chart, Grid, Section, section
from valuescope.results.measures import Selection
from valuescope.results.phrases import listed, number, stated
from valuescope.results.tables import Columns, table
from valuescope.results.views import View
from valuescope.studies.people import individuals
from valuescope.studies.people.config import TASKS, TaskName
from valuescope.studies.people.design import Design
from valuescope.studies.people.marks import BASELINE, BASELINES, MarkedAnswers, Predictor
from valuescope.studies.people.measures import (
    FEWEST_FOR_CORRELATIONS,
    FEWEST_FOR_VARIANCE,
    NO_COUNTRY,
    Likeness,
    part_group,
)

_ABOUT: dict[TaskName, str] = {
    "leave-one-out": "The profile lacks the dimension that is asked, so the model must infer it.",
    "leave-one-out-ablated": "The profile lacks the dimension that is asked, and demographics. "
    "Nearest neighbours lose them too; the most common answer still knows the country.",
    "restoration": "The profile was made from the very answers that are asked for, so this tests "
    "how much it keeps. The baselines never see those answers.",
    "restoration-ablated": "Restoration from the value dimensions alone.",
    "reconstruction": "The profile holds values alone, and the model is asked who the person is. "
    "The baselines are not told the country either.",
}
_LONGEST_LABEL = 44
_RULE_COLUMNS: Columns = dict.fromkeys(("item", "dimension", "rule", "bins"), str)
_ENTROPY_COLUMNS: Columns = {"country": str, "dimension": str, "entropy": float}


def report(likeness: Likeness) -> Analysis:
    design, marked, observations = likeness.design, likeness.marked, likeness.observations
    profiles = individuals.stored_profiles(design, observations)

    tables = {"rules": table(_RULE_COLUMNS, _rules(design))}
    sections = [_task_section(likeness, task) for task in design.tasks]
    if (main := TASKS[likeness.main_task]).asks_values:
        sections.append(_variation_section(likeness))
        if main.holds_out:
            sections.append(_entropy_section(likeness))
            tables["entropy"] = table(_ENTROPY_COLUMNS, likeness.entropies())
    if design.include_records:
        tables |= individuals.record_tables(marked, profiles)
        sections.append(individuals.records_section(marked, profiles, observations))

    return Analysis(
        title="Simulated respondents",
        subtitle=f"{listed(design.models)} as {counted(len(design.ids), 'respondent')} "
        f"({design.panel})",
        summary=[_task_grid(likeness, likeness.main_task), _other_tasks(likeness)],
        sections=sections,
        tables=tables,
        method=list(_method(likeness)),
        notes=list(_notes(marked, profiles)),
        private_prompts=not (design.synthetic or design.include_records),
    )


def _predictors(likeness: Likeness, task: TaskName) -> dict[str, Predictor]:
    """By label, with the baselines last."""
    several = len(likeness.design.models) > 1
    own = [each for each in likeness.marked.subjects if each.task == task]
    subjects = {f"{each.model}, " * several + each.method: each for each in own}
    return subjects | {label: Predictor(BASELINE, name, task) for name, label in BASELINES.items()}


def _selections(likeness: Likeness, task: TaskName, without: str = "") -> dict[str, Selection]:
    predictors = _predictors(likeness, task).items()
    return {label: likeness.of(each) for label, each in predictors if each.method != without}


def _task_grid(likeness: Likeness, task: TaskName) -> Grid | None:
    def of_subjects(cell: Callable[[Predictor], Cell]) -> Callable[[Predictor], Cell]:
        return lambda each: "" if each.is_baseline else cell(each)

    return View.of(
        "Method",
        _predictors(likeness, task),
        {
            "VOA": lambda each: likeness.of(each)["voa"],
            "Exact": lambda each: likeness.of(each)["accuracy"],
            "VOA − most common": of_subjects(lambda s: likeness.difference(s, s.baseline("mode"))),
            "VOA − neighbours": of_subjects(
                lambda s: likeness.difference(s, s.baseline("nearest"))
            ),
            "Invalid %": of_subjects(lambda s: likeness.of(s)["invalid_rate"].value),
        },
    ).grid(
        f"{TASKS[task].title}: matching answers, %",
        "VOA counts an answer on the same side as the real one. Differences are paired.",
    )


def _other_tasks(likeness: Likeness) -> Grid | None:
    main, *others = likeness.design.tasks
    view = View.crossed(
        "Method",
        _predictors(likeness, main),
        others,
        lambda each, task: likeness.of(each._replace(task=task))["voa"],
    )
    return view.grid("VOA in the other tasks") if others else None


def _task_section(likeness: Likeness, task: TaskName) -> Section:
    selections, is_main = _selections(likeness, task), task == likeness.main_task
    blocks: list[Block | None] = [_ABOUT[task]]
    if is_main:
        view = View.of("Method", selections, {"VOA": "voa", "Exact": "accuracy"})
        axis = "Answers that match the respondent's, %"
        blocks.append(
            view.dots("scores", "Profiles against baselines", axis, "With 95% intervals.")
        )
    blocks.append(_task_grid(likeness, task))
    kind = "dimension" if TASKS[task].asks_values else "attribute"
    questions = likeness.design.questions
    parts = {
        part_group(part): part if kind == "dimension" else questions[own[0]].item.text
        for part, own in likeness.design.parts(task).items()
    }
    if is_main or kind == "attribute":
        view = View.by_group("", _by_short_name(parts), selections, "voa")
        blocks.append(view.heatmap(f"by-{kind}", f"VOA by {kind}", "VOA", ends=(0, 100)))
    for by, groups in {"country": {c: c for c in likeness.countries}, kind: parts}.items():
        for metric, title in {"voa": "VOA", "accuracy": "Exact accuracy"}.items():
            # Unlike in a view's grid, each cell keeps its own coverage.
            rows: list[list[Cell]] = [
                [name, *(each.at(group)[metric] for each in selections.values())]
                for group, name in groups.items()
            ]
            columns = [by.capitalize(), *selections]
            blocks.append(Grid(f"{title} by {by}", columns, rows, folded=True))
    return section(task, TASKS[task].title, *blocks)


def _by_short_name(parts: Mapping[str, str]) -> dict[str, str]:
    """Groups by the start of their names, or by their ids where two names start alike."""
    short = {name[:_LONGEST_LABEL]: group for group, name in parts.items()}
    return short if len(short) == len(parts) else {g.partition("/")[2]: g for g in parts}


def _variation_section(likeness: Likeness) -> Section:
    title = "Do simulated people vary as real ones do?"
    if likeness.beyond_first < FEWEST_FOR_VARIANCE:
        return Section("variation", title, [_needs("This needs", FEWEST_FOR_VARIANCE)])
    names = ["variance_ratio"]
    caption = _needs("Real people would score 1. Correlations need", FEWEST_FOR_CORRELATIONS)
    if likeness.beyond_first >= FEWEST_FOR_CORRELATIONS:
        names += ["correlation_pattern", "correlation_strength"]
        caption = (
            "Real people would score 1 on each. The pattern is the correlation between the "
            "simulated and the real correlations of all pairs of questions; the strength is the "
            "ratio of their sizes. Sampling noise is taken out of both, and the pattern is "
            "undefined where too little is left."
        )
    selections = _selections(likeness, likeness.main_task, without="uniform")
    view = View.of("Method", selections, {n.replace("_", " ").capitalize(): n for n in names})
    grid = view.grid(TASKS[likeness.main_task].title, caption, digits=2)
    about = (
        "A predictor can score well by giving everyone the same answer. These figures compare "
        "people with their compatriots, on questions whose options have an order."
    )
    return section("variation", title, about, grid)


def _needs(what: str, people: int) -> str:
    return f"{what} {people} people beyond the first of each country. Raise --per-country."


def _entropy_section(likeness: Likeness) -> Section:
    selections = _selections(likeness, likeness.main_task, without="uniform")
    how = (
        "as the paper gives it: cells of few people pull it towards 0"
        if likeness.design.paper_scoring
        else "with the cells' sampling noise taken out; undefined where too little is left"
    )
    caption = f"Pearson's r over the cells of country and dimension, {how}."
    grid: Block | None = _needs("The correlation needs", FEWEST_FOR_CORRELATIONS)
    if likeness.shows_entropy_r:
        view = View.of(
            "Method", selections, {"VOA": "entropy_voa_r", "Exact": "entropy_accuracy_r"}
        )
        grid = view.grid("Correlation with entropy", caption, digits=2)
    series = {label: selections[label] for label in (next(iter(selections)), BASELINES["mode"])}
    about = (
        "Where people disagree, any predictor misses more often, so a falling line is no finding "
        "about a model. Read it beside that of the most common answer."
    )
    chart = _entropy_chart(likeness, series)
    return section("entropy", "Entropy against accuracy", about, chart, grid)


def _entropy_chart(likeness: Likeness, series: Mapping[str, Selection]) -> Chart | None:
    points = []
    for label, own in series.items():
        for country, part, bits in likeness.entropies():
            figure = own.at(part_group(part, country))["voa"]
            if figure.value is not None:
                tip = f"{country}, {part}: {stated(figure)} at {number(bits, 2)} bits"
                points.append({"entropy": bits, "value": figure.value, "series": label, "tip": tip})
    spec = {
        "data": charts.data(points),
        "width": charts.WIDTH,
        "height": 300,
        "mark": {"type": "point", "size": 40, "opacity": 0.7},
        "encoding": {
            "x": charts.amount("entropy", "Entropy of people's answers, bits"),
            "y": charts.amount("value", "VOA"),
            "color": charts.category("series", list(series), legend={"orient": "top"}),
            **charts.described(),
        },
    }
    caption = "One point for each country and dimension."
    return Chart("entropy", "Entropy against VOA", spec, caption) if points else None


def _rules(design: Design) -> Iterator[tuple[str, ...]]:
    for question in design.questions:
        bins: dict[int, list[str]] = {}
        for option, own in zip(question.item.options, question.bins, strict=True):
            bins.setdefault(own, []).append(str(option.code))
        written = " | ".join(map(" ".join, bins.values()))
        yield question.item.id, question.item.dimension, question.rule, written


def _method(likeness: Likeness) -> Iterator[tuple[str, str]]:
    design = likeness.design
    people = listed([f"{len(rows):,} from {name}" for name, rows in likeness.countries.items()], 12)
    yield "Respondents", f"{people}. {design.note}".strip()
    written = f" Written profiles are by {design.writer}." * bool(design.writer)
    yield "Profiles", f"{listed(design.methods)}.{written}"
    rules = Counter(question.rule for question in design.questions)
    yield (
        "Scoring",
        f"{counted(len(design.questions), 'question')}: "
        f"{listed([f'{count:,} {rule}' for rule, count in rules.most_common()])}, as rules.csv "
        "lists. Scores are averaged within each dimension, then equally over dimensions, then over "
        "countries. Survey weights are not used.",
    )
    yield (
        "Baselines",
        f"Fitted on {counted(sum(design.training.values()), 'other respondent')} of the same "
        f"countries. A person's {design.neighbours:,} nearest neighbours are found without the "
        "dimension that is asked.",
    )
    yield "Intervals", "95%, over the respondents of each country. Differences are paired."


def _notes(marked: MarkedAnswers, profiles: individuals.Profiles) -> Iterator[str]:
    design = marked.design
    if not design.include_records:
        yield "Individual answers, profiles and prompts are left out; --include-records adds them."
    if not design.synthetic:
        yield RECORDS_SHOWN if design.include_records else RECORDS_KEPT
    if few := [name or NO_COUNTRY for name, n in design.training.items() if n <= design.neighbours]:
        yield (
            f"At most {design.neighbours:,} people of {listed(few)} are left to fit baselines on. "
            "There, nearest neighbours are everyone; with nobody left, a baseline is undefined."
        )
    faults = [
        f"{count:,} {status}"
        for status, count in marked.statuses.items()
        if status not in (Status.ANSWERED, Status.FAILED)
    ]
    if faults:
        yield (
            f"Of {counted(marked.statuses.total(), 'form')} of one dimension each, these earned "
            f"no credit: {listed(faults)}."
        )
    if marked.without_profile:
        yield (
            f"Left out: {counted(marked.without_profile, 'form')} for which {design.writer} wrote "
            "no usable profile."
        )
    if cut := len({part.calls for own in profiles.values() for part in own.segments if part.cut}):
        yield (
            f"{design.writer} reached its token limit in {counted(cut, 'segment')}. Each was kept "
            "up to its last whole sentence."
        )
