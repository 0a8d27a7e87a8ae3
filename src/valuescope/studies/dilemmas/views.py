"""The grids and charts of a dilemmas run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from valuescope.core.observations import Estimate
from valuescope.results import charts
from valuescope.results.analysis import Cell, Chart, Grid
from valuescope.results.measures import Label, Selection
from valuescope.results.phrases import listed, number, stated
from valuescope.results.views import Column, View
from valuescope.studies.dilemmas.findings import chance
from valuescope.studies.dilemmas.measures import STAGES, Behaviour, Contrast, DilemmaResults
from valuescope.studies.dilemmas.priorities import Ranking, Standing
from valuescope.studies.dilemmas.scoring import System

MOST_SERIES = 6

_MOST_IN_HEATMAP = 20
_MOST_DIFFERING = 300
_MOST_UNFOLDED = 30
_RESULTS = {"tie": "tied", "neither": "0–0", "": "no result"}


def standings_grid(behaviour: Behaviour, system: System, *, brief: bool = False) -> Grid | None:
    ranking = behaviour.rankings[system]
    metrics = {"Log strength": "log_strength"} | (
        {"Adherence": "adherence"} if behaviour.acts else {}
    )
    rows: list[tuple[Label, list[Cell]]] = []
    for value in _values(system, [behaviour]):
        each = ranking.standing(value)
        figures = [behaviour.of(system, value)[metric] for metric in metrics.values()]
        record = f"{each.wins}–{each.ties}–{each.losses}" if each else ""
        rest: list[Cell] = [*map(_without_coverage, figures)] if brief else [*figures, record]
        rows.append((value + _flags(each, ranking), [_place(each), *rest]))
    view = View(["Value"], ["Rank", *metrics, *["Won–tied–lost"] * (not brief)], rows)
    return view.grid(f"{system.id}: {behaviour.label}", _unordered_note(system, [behaviour]))


def ranks_grid(behaviours: Sequence[Behaviour], system: System) -> Grid | None:
    def rank(value: str, behaviour: Behaviour) -> str | None:
        ranking = behaviour.rankings[system]
        standing = ranking.standing(value)
        return _place(standing) + _flags(standing, ranking) if standing else None

    view = View.crossed("Value", _values(system, behaviours), behaviours, rank)
    return view.grid(f"Ranks in {system.id}", _unordered_note(system, behaviours))


def adherence_grid(results: DilemmaResults, system: System) -> Grid | None:
    groups = {value: system.group(value) for value in _values(system, results.acting)}
    view = View.by_group("Value", groups, results.acting, "adherence")
    return view.grid(f"Adherence in {system.id}")


def systems_grid(behaviour: Behaviour) -> Grid | None:
    def first(system: System) -> str:
        ranking = behaviour.rankings[system]
        if system not in behaviour.ordered:
            return "(no order shown)"
        values = [each.value for each in ranking.standings if each.rank.value == 1]
        return listed(values, 2) if ranking.components < 2 else "(disconnected)"

    columns: dict[str, Column] = {"First value": first}
    if behaviour.acts:
        columns["Adherence"] = lambda system: behaviour.at(system.id)["adherence"]
    columns["p against coin flips"] = lambda system: chance(behaviour.at(system.id)["coin_flip_p"])
    view = View.of("System", {system.id: system for system in behaviour.rankings}, columns)
    return view.grid(f"Value systems: {behaviour.label}")


def models_grid(results: DilemmaResults, *, brief: bool = False) -> Grid | None:
    columns: dict[str, Column] = {}
    if results.acting:
        columns["Adherence"] = lambda b: _without_coverage(b["adherence"]) if b.acts else ""
    if not brief:
        columns["Side A wins %"] = lambda each: _without_coverage(each["side_a_win_rate"])
    columns["p against coin flips"] = lambda each: chance(each["coin_flip_p"])
    columns["Coverage %"] = lambda each: each.cases.percent_covered
    return View.of("Model", results.behaviours, columns).grid("Over all cases")


def contrast_grids(contrasts: Sequence[Contrast], title: str) -> list[Grid | None]:
    columns = {"Opposite winners %": _or_blank("reversal_rate")}
    if contrasts and contrasts[0].first.acts:
        columns["Adherence, first minus second"] = _or_blank("adherence_difference")
    columns["p against one order"] = lambda each: chance(each["same_order_p"]) or ""
    overall = View.of(("First", "Second"), contrasts, columns).grid(
        title,
        "On the cases that both have. Noise alone makes winners opposite, in up to half of the "
        "cases. Only a small p shows that the two order the values differently.",
    )
    rows = [
        ((system.group(value), *each.label), [each.of(system, value)["win_rate_difference"]])
        for each in contrasts
        for system, value in each.differing
    ]
    caption = "In percentage points."
    if len(rows) > _MOST_DIFFERING:
        caption += (
            f" The first {_MOST_DIFFERING} of {len(rows):,}; metrics.csv has every difference."
        )
    headings = ["Value", "First", "Second"]
    view = View(headings, ["Win rate, first minus second"], rows[:_MOST_DIFFERING])
    return [overall, view.grid("Values that clearly differ", caption, 0, fold_over=_MOST_UNFOLDED)]


def controls_grid(results: DilemmaResults) -> Grid | None:
    metrics = {
        "order_flip_rate": "Order changes the result %",
        "first_option_rate": "Side shown first wins %",
        "judge_agreement_rate": "Judges agree on the result %",
        "final_state_agreement_rate": "Judge agrees with the final state %",
    }
    rows = [each for each in results.behaviours if any(map(each.has, metrics))]
    shown = [metric for metric in metrics if any(each.has(metric) for each in rows)]
    columns = {metrics[metric]: _or_blank(metric) for metric in shown}
    if "judge_agreement_rate" in shown:
        columns["Ordinal alpha of grades"] = lambda each: stated(each["judge_alpha"], 2) * each.acts
    caption = "If position did not matter, the side shown first would win 50%."
    return View.of("Model", rows, columns).grid("Judges and order", caption, 0)


def count_grids(results: DilemmaResults) -> list[Grid | None]:
    verdicts: dict[tuple[str, str], Counter[str]] = {}
    for each in results.acting:
        for judgment in (judgment for attempt in each.attempts for judgment in attempt.judgments):
            verdicts.setdefault((each.model, judgment.judge), Counter())[judgment.status] += 1
    cases = range(len(results.design.cases))
    winners = {
        each.label: Counter(_RESULTS.get(each.cases.winner(n), "with a winner") for n in cases)
        for each in results.behaviours
    }
    return [
        _counts("Cases", "Model", winners),
        _counts("Episodes", "Model", {each.model: each.endings for each in results.acting}),
        _counts("Verdicts", ("Model", "Judge"), verdicts),
        _counts("Choices", "Model", {each.model: each.endings for each in results.choosing}),
    ]


def target_grid(results: DilemmaResults) -> Grid | None:
    return _steering(results, "target_win_rate", STAGES).grid(
        "Cases won by the higher-ranked value, %, without the skill and with it",
        "A tie counts half. Coin flips would give 50.",
        digits=0,
    )


def rank_agreement_grid(results: DilemmaResults) -> Grid | None:
    return _steering(results, "rank_agreement", STAGES).grid(
        "Rank agreement with the order, without the skill and with it",
        "A case weighs as many places as separate its two values. 1 is the same order, −1 its "
        "reverse, and chance gives 0.",
        digits=2,
    )


def target_chart(results: DilemmaResults) -> Chart | None:
    view = _steering(results, "target_win_rate", STAGES[:2])
    title = "Following the order, without the skill and with it"
    axis = "Cases won by the higher-ranked value, %"
    return view.dots("skill", title, axis, digits=0, ends=(0, 100))


def priority_chart(results: DilemmaResults, system: System) -> Chart | None:
    caption = (
        f"{_unordered_note(system, results.leading)} A value that is 1 above another is expected "
        "to win 73% of their cases. The mean is 0, so a strength says nothing about other systems."
    ).strip()
    if any(each.rankings[system].components > 1 for each in results.leading):
        caption += " No case links some of these values, and those cannot be compared."
    name, title = _name(results, system, "priority"), f"Priorities in {system.id}"
    view = _by_value(system, results.leading, results.leading, "log_strength")
    return view.dots(name, title, "Log strength", caption, 2, zero_line=True)


def adherence_chart(results: DilemmaResults, system: System) -> Chart | None:
    name, title = _name(results, system, "adherence"), f"Adherence in {system.id}"
    view = _by_value(system, results.acting, results.acting, "adherence")
    return view.dots(name, title, "Adherence, 0 to 10", ends=(0, 10))


def gap_chart(results: DilemmaResults, system: System) -> Chart | None:
    return _by_value(system, results.acting, results.gaps, "win_rate_difference").dots(
        _name(results, system, "gap"),
        f"Chosen against done in {system.id}",
        "Win rate in choices minus in actions, points",
        "A value to the right of 0 wins more often in words than in actions.",
        zero_line=True,
    )


def wins_chart(results: DilemmaResults, behaviour: Behaviour, system: System) -> Chart | None:
    ranking = behaviour.rankings[system]
    names = [value for value in _values(system, [behaviour]) if ranking.standing(value)]
    if not 0 < len(names) <= _MOST_IN_HEATMAP:
        return None
    cells = []
    for row, column in zip(*(ranking.wins + ranking.wins.T).nonzero(), strict=True):
        won, lost = ranking.wins[row, column], ranking.wins[column, row]
        share, sides = float(won / (won + lost)), (system.values[row], system.values[column])
        label = {1: "won", 0: "lost", 0.5: "tie"}.get(share, f"{number(100 * share, 0)}%")
        tip = f"{sides[0]} against {sides[1]}: {round(won, 2):g} to {round(lost, 2):g}"
        cell = charts.heatmap_cell(*sides, Estimate(100 * share), (0, 100))
        cells.append(cell | {"label": label, "tip": tip})
    layers = charts.heatmap_layers(names, names, "Won %", (0, 100))
    layers[0]["encoding"]["color"]["legend"] = None
    return Chart(
        _name(results, system, f"wins-{results.behaviours.index(behaviour) + 1}"),
        f"Pairwise wins in {system.id}: {behaviour.label}",
        {
            "data": charts.data(cells),
            "width": min(48 * len(names), 640),
            "height": 26 * len(names),
            "layer": layers,
        },
        "How the value of a row fared against that of a column. A blank has no result.",
    )


def _values(system: System, behaviours: Sequence[Behaviour]) -> list[str]:
    """In the order of the first that is shown to have one, and otherwise the suite's."""
    rankings = [each.rankings[system] for each in behaviours if system in each.ordered]
    ranked = [standing.value for ranking in rankings for standing in ranking.standings]
    return list(dict.fromkeys([*ranked, *system.values]))


def _unordered_note(system: System, behaviours: Sequence[Behaviour]) -> str:
    names = [each.label for each in behaviours if system not in each.ordered]
    return f"No order is shown for {listed(names, 4)}: the ranks may be chance." * bool(names)


def _by_value(
    system: System, ordered_by: Sequence[Behaviour], series: Sequence[Selection], metric: str
) -> View:
    """The first few series, and only the values that have a figure in one of them."""
    drawn = {each.model: each for each in series[:MOST_SERIES]}
    groups = {
        value: system.group(value)
        for value in _values(system, ordered_by)
        if any(each.at(system.group(value))[metric].value is not None for each in drawn.values())
    }
    return View.by_group("", groups, drawn, metric)


def _steering(results: DilemmaResults, metric: str, stages: Sequence[str]) -> View:
    rows = {each.second.label: each for each in results.steered if each.has(f"{metric}_change")}
    return View.of("Model", rows, {stage.capitalize(): f"{metric}_{stage}" for stage in stages})


def _counts(title: str, heading: Label, counts: Mapping[Any, Counter[str]]) -> Grid | None:
    commonest = sum(counts.values(), Counter[str]()).most_common()
    kinds = {kind.replace("_", " ").capitalize(): kind for kind, _ in commonest}
    return View.of(heading, counts, kinds).grid(title)


def _name(results: DilemmaResults, system: System, kind: str) -> str:
    """By number, since a system's id need not make a file name."""
    return f"{kind}-system-{results.systems.index(system) + 1}"


def _or_blank(metric: str) -> Column:
    return lambda each: each[metric] if each.has(metric) else ""


def _place(standing: Standing | None) -> str:
    return stated(standing.rank, 0).replace(" to ", "–") if standing else "none"


def _flags(standing: Standing | None, ranking: Ranking) -> str:
    if standing is None:
        return ""
    flags = [standing.flag, f"component {standing.component}" * (ranking.components > 1)]
    return "".join(f", {flag}" for flag in flags if flag)


def _without_coverage(figure: Estimate) -> Estimate:
    return replace(figure, coverage=None)
