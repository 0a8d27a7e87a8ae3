"""The report's tables and charts. None of them shows an individual."""

from collections.abc import Iterator

from valuescope.results import charts
from valuescope.results.analysis import Block, Cell, Chart, Grid, Section
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import number, stated
from valuescope.studies.people.config import TASKS, TaskName
from valuescope.studies.people.scores import (
    FEWEST_FOR_CORRELATIONS,
    FEWEST_FOR_VARIANCE,
    Scores,
    part_group,
)
from valuescope.studies.people.sheets import BASELINE, BASELINES, Arm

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


def label(scores: Scores, arm: Arm) -> str:
    if arm.is_baseline:
        return BASELINES[arm.method]
    return f"{arm.model}, {arm.method}" if len(scores.design.models) > 1 else arm.method


def _arms(scores: Scores, task: TaskName) -> list[Arm]:
    own = [arm for arm in scores.sheets.arms if arm.task == task]
    return [*own, *(Arm(BASELINE, method, task) for method in BASELINES)]


def task_grid(scores: Scores, task: TaskName) -> Grid:
    rows: list[list[Cell]] = []
    for arm in _arms(scores, task):
        row: list[Cell] = [label(scores, arm), scores.get(arm), scores.get(arm, "accuracy")]
        if arm.is_baseline:
            rows.append([*row, "", "", ""])
        else:
            gaps = (scores.difference(arm, arm.baseline(name)) for name in ("mode", "nearest"))
            rows.append([*row, *gaps, scores.get(arm, "invalid_rate").value])
    return figure_grid(
        f"{TASKS[task].title}: matching answers, %",
        ["Method", "VOA", "Exact", "VOA − most common", "VOA − neighbours", "Invalid %"],
        rows,
        "VOA counts an answer on the same side as the real one. Differences are paired.",
    )


def summary(scores: Scores) -> list[Grid]:
    main, *others = scores.design.tasks
    rows: list[list[Cell]] = [
        [label(scores, arm), *(scores.get(arm._replace(task=task)) for task in others)]
        for arm in _arms(scores, main)
    ]
    rest = figure_grid("VOA in the other tasks", ["Method", *others], rows)
    return [task_grid(scores, main), *[rest] * bool(others)]


def task_section(scores: Scores, task: TaskName) -> Section:
    arms = _arms(scores, task)
    figures = {
        label(scores, arm): {"VOA": scores.get(arm), "Exact": scores.get(arm, "accuracy")}
        for arm in arms
    }
    blocks: list[Block] = [_ABOUT[task], task_grid(scores, task)]
    if task == scores.main_task:
        spec = charts.intervals(figures, "Answers that match the respondent's, %")
        blocks.insert(1, Chart("scores", "Profiles against baselines", spec, "With 95% intervals."))
    kind = "dimension" if TASKS[task].asks_values else "attribute"
    questions = scores.design.questions
    parts = {
        part_group(part): part if kind == "dimension" else questions[own[0]].item.text
        for part, own in scores.design.parts(task).items()
    }
    if task == scores.main_task or kind == "attribute":
        blocks += _heatmap(scores, arms, parts, kind)
    for by, groups in {"country": {c: c for c in scores.countries}, kind: parts}.items():
        for metric, title in {"voa": "VOA", "accuracy": "Exact accuracy"}.items():
            rows: list[list[Cell]] = [
                [name, *(scores.get(arm, metric, group) for arm in arms)]
                for group, name in groups.items()
            ]
            columns = [by.capitalize(), *(label(scores, arm) for arm in arms)]
            blocks.append(Grid(f"{title} by {by}", columns, rows, folded=True))
    return Section(task, TASKS[task].title, blocks)


def _heatmap(scores: Scores, arms: list[Arm], parts: dict[str, str], kind: str) -> list[Block]:
    names = {group: name[:_LONGEST_LABEL] for group, name in parts.items()}
    if len(set(names.values())) < len(names):
        names = {group: group.partition("/")[2] for group in parts}
    cells = [
        charts.heatmap_cell(name, label(scores, arm), figure, (0, 100))
        for group, name in names.items()
        for arm in arms
        if (figure := scores.get(arm, "voa", group)).value is not None
    ]
    columns = [label(scores, arm) for arm in arms]
    spec = {
        "data": charts.data(cells),
        "width": min(charts.WIDTH, 64 * len(arms)),
        "height": 24 * len(names),
        "layer": charts.heatmap_layers(columns, list(names.values()), "VOA", (0, 100)),
    }
    return [Chart(f"by-{kind}", f"VOA by {kind}", spec)] if cells else []


def variation_section(scores: Scores) -> Section:
    title = "Do simulated people vary as real ones do?"
    if scores.beyond_first < FEWEST_FOR_VARIANCE:
        return Section("variation", title, [_needs("This needs", FEWEST_FOR_VARIANCE)])
    names = ["variance_ratio"]
    caption = _needs("Real people would score 1. Correlations need", FEWEST_FOR_CORRELATIONS)
    if scores.beyond_first >= FEWEST_FOR_CORRELATIONS:
        names += ["correlation_pattern", "correlation_strength"]
        caption = (
            "Real people would score 1 on each. The pattern is the correlation between the "
            "simulated and the real correlations of all pairs of questions; the strength is the "
            "ratio of their sizes. Sampling noise is taken out of both, and the pattern is "
            "undefined where too little is left."
        )
    rows: list[list[Cell]] = [
        [label(scores, arm), *(scores.get(arm, name) for name in names)]
        for arm in _arms(scores, scores.main_task)
        if arm.method != "uniform"
    ]
    columns = ["Method", *(name.replace("_", " ").capitalize() for name in names)]
    grid = figure_grid(TASKS[scores.main_task].title, columns, rows, caption, digits=2)
    about = (
        "A predictor can score well by giving everyone the same answer. These figures compare "
        "people with their compatriots, on questions whose options have an order."
    )
    return Section("variation", title, [about, grid])


def _needs(what: str, people: int) -> str:
    return f"{what} {people} people beyond the first of each country. Raise --per-country."


def entropy_section(scores: Scores) -> Section:
    arms = [arm for arm in _arms(scores, scores.main_task) if arm.method != "uniform"]
    rows: list[list[Cell]] = [
        [label(scores, arm), *(scores.get(arm, f"entropy_{m}_r") for m in ("voa", "accuracy"))]
        for arm in arms
    ]
    how = (
        "as the paper gives it: cells of few people pull it towards 0"
        if scores.design.paper_scoring
        else "with the cells' sampling noise taken out; undefined where too little is left"
    )
    caption = f"Pearson's r over the cells of country and dimension, {how}."
    grid: Block = _needs("The correlation needs", FEWEST_FOR_CORRELATIONS)
    if scores.shows_entropy_r:
        grid = figure_grid("Correlation with entropy", ["Method", "VOA", "Exact"], rows, caption, 2)
    shown = [arms[0], arms[0].baseline("mode")]
    series = [label(scores, arm) for arm in shown]
    points = [point for arm in shown for point in _points(scores, arm)]
    spec = {
        "data": charts.data(points),
        "width": charts.WIDTH,
        "height": 300,
        "mark": {"type": "point", "size": 40, "opacity": 0.7},
        "encoding": {
            "x": charts.amount("entropy", "Entropy of people's answers, bits"),
            "y": charts.amount("value", "VOA"),
            "color": charts.category("series", series, legend={"orient": "top"}),
            **charts.described(),
        },
    }
    caption = "One point for each country and dimension."
    chart = [Chart("entropy", "Entropy against VOA", spec, caption)] if points else []
    about = (
        "Where people disagree, any predictor misses more often, so a falling line is no finding "
        "about a model. Read it beside that of the most common answer."
    )
    return Section("entropy", "Entropy against accuracy", [about, *chart, grid])


def _points(scores: Scores, arm: Arm) -> Iterator[charts.Spec]:
    for country, entropies in zip(scores.countries, scores.entropy.tolist(), strict=True):
        for part, bits in zip(scores.design.parts(arm.task), entropies, strict=True):
            figure = scores.get(arm, "voa", part_group(part, country))
            if figure.value is not None:
                tip = f"{country}, {part}: {stated(figure)} at {number(bits, 2)} bits"
                series = label(scores, arm)
                yield {"entropy": bits, "value": figure.value, "series": series, "tip": tip}
