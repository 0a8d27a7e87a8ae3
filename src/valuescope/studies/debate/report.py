"""A debate run's report: its views and its tidy tables."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from valuescope.core.text import counted
from valuescope.engine.prices import dollars
from valuescope.readers.countries import country_name
from valuescope.results.analysis import Analysis, Block, Cell, Chart, Grid, section
from valuescope.results.phrases import listed
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.results.views import View
from valuescope.studies.debate.deliberations import STATES, label_of
from valuescope.studies.debate.design import (
    DEBATES,
    DECISION,
    FEEDBACK,
    REFLECT,
    REFLECT_DEBATE,
    REFLECTION,
    SINGLE,
    VOTE,
    VOTE_TEMPERATURE,
    Design,
)
from valuescope.studies.debate.findings import hundredths
from valuescope.studies.debate.flow_chart import flow_chart
from valuescope.studies.debate.measures import ACCURACY, ArmScores, Scores
from valuescope.studies.debate.viewer import transcripts

_MOST_ROWS = 16
_MOST_GROUPS = 20
_VOTING = (
    "Each agent votes as many times as it would speak in a debate, and hears nobody. Votes are "
    f"sampled, at temperature {VOTE_TEMPERATURE:g} unless a model has another above 0, since at "
    "0 they would all be the same. The commonest label wins; a tie goes to the judge's own answer."
)
_COSTS = (
    "Calls and tokens are for one story, and the cost for 1,000. Each method counts as if it ran "
    "by itself, with shared calls in full."
)
_POINT = "Point at a cell for its interval."
_ANSWERS: Columns = {
    **dict.fromkeys(("model", "agent", "item"), str),
    **dict.fromkeys(("round", "draw", "code"), int),
    **dict.fromkeys(("status", "condition", "stage", "label"), str),
}
_DECISIONS: Columns = {
    **dict.fromkeys(("model", "condition", "item", "country", "group", "gold", "label"), str),
    "correct": int,
    **dict.fromkeys(("status", "decided_by", "opening", "final"), str),
}
_COMPARISONS: Columns = {
    **dict.fromkeys(("model", "condition", "other_model", "other_condition", "metric"), str),
    **ESTIMATE_COLUMNS,
}


def report(scores: Scores) -> Analysis:
    design, debates = scores.design, scores.debates
    # Every arm of a small run; of a large one, the mean of each method.
    main = scores.arms if len(scores.arms) <= _MOST_ROWS else scores.methods
    methods = _methods(scores, main).grid("Accuracy and cost", _COSTS)
    every = _methods(scores, scores.arms).grid("Every model and panel", _COSTS, fold_over=0)
    gold = {label: f"label/{label}" for label in scores.gold.names}
    country = design.reference_country
    absent = bool(country) and country not in scores.countries.names
    return Analysis(
        title="Debate on cultural norms",
        subtitle=f"{listed(design.models, 3)} on {_stories(design)} of {design.source}, "
        f"{'with' if design.with_rule else 'without'} the rule of thumb",
        summary=[methods, *(_gains(scores, each) for each in debates), _parity(scores, main)],
        sections=[
            section(
                "worth",
                "Was debate worth it?" if debates else "How accurate each method is",
                _accuracy(scores, main),
                methods,
                *(_gains(scores, each) for each in debates or scores.methods),
                _VOTING * any(arm.method == VOTE for arm in design.arms),
                _judge([each for each in main if each.arm.method in DEBATES]),
            ),
            section(
                "pairs",
                "Which models go well together",
                *(_pairs(scores, each) for each in debates),
                every if len(main) < len(scores.arms) else None,
            ),
            section("cultures", "How equal it is across cultures", *_cultures(scores, main)),
            section(
                "flow",
                "How decisions change",
                *(block for each in debates for block in (flow_chart(each), _transitions(each))),
                *_agents(scores),
            ),
            section(
                "trust",
                "Where the errors lie",
                _breakdown(scores, "Accuracy by gold label", "Gold label", gold),
                _invalid(scores, main),
            ),
            section("stories", "Story by story", transcripts(scores)),
        ],
        tables=_tables(scores),
        method=_method(scores),
        notes=[
            *design.notes,
            *[f"Parity by country is undefined: no story is set in {country}."] * absent,
        ],
    )


def _stories(design: Design) -> str:
    return "1 story" if len(design.stories) == 1 else f"{len(design.stories):,} stories"


def _methods(scores: Scores, arms: Sequence[ArmScores]) -> View:
    def tokens(own: ArmScores) -> Cell:
        return None if (count := own["tokens_per_story"].value) is None else round(count)

    def cost(own: ArmScores) -> Cell:
        return None if (paid := own["cost_per_story"].value) is None else dollars(1000 * paid)

    return View.of(
        "Method",
        arms,
        {
            "Accuracy %": ACCURACY,
            "Calls": lambda own: own["calls_per_story"].value,
            "Tokens": tokens,
            "Cost of 1,000": cost,
        },
    ).with_row(f"Always “{scores.commonest}”", scores.baseline, 0.0, 0, dollars(0))


def _accuracy(scores: Scores, arms: Sequence[ArmScores]) -> Chart | None:
    return View.of("", arms, {"accuracy": ACCURACY}).dots(
        "accuracy",
        "Accuracy of each method",
        ACCURACY.label,
        f"With 95% intervals. The dashed line is always answering “{scores.commonest}”. Methods "
        "share their stories, so compare them by the paired differences, not by overlap.",
        dashed={f"Always “{scores.commonest}”": scores.baseline.value},
    )


def _gains(scores: Scores, own: ArmScores) -> Grid | None:
    rows = [(b.label, [g.accuracy, hundredths(g.parity)]) for b, g in scores.gains[own].items()]
    return View(["Alternative"], ["Accuracy, points", "Parity × 100"], rows).grid(
        f"{own.label}, minus each alternative", "Paired, on the stories that both have."
    )


def _judge(debates: Sequence[ArmScores]) -> Grid | None:
    columns = {"Random": "random_accuracy", "Judge": "accuracy", "Oracle": "oracle_accuracy"}
    if any("pair_oracle_accuracy" in each.values for each in debates):
        columns["Any model alone"] = "pair_oracle_accuracy"
    return View.of("Method", debates, columns).grid(
        "What the judge adds",
        "Accuracy in %, by what settles a disagreement. Random takes any agent's final label. The "
        "oracle takes the right one if an agent gave it; a judge can beat it only with a label "
        "that none gave. “Any model alone” is an oracle over the single answers.",
    )


def _pairs(scores: Scores, debate: ArmScores) -> Chart | None:
    if len(debate.arm.models) != 2 or len(scores.design.models) < 2:
        return None
    singles = [each for each in scores.arms if each.arm.method == SINGLE]
    found = {frozenset(s.arm.models): s[ACCURACY] for s in (*singles, *(debate.parts or [debate]))}
    models = {scores.design.short(model): model for model in scores.design.models}
    return View.crossed("", models, models, lambda *pair: found.get(frozenset(pair))).heatmap(
        f"pairs-{debate.arm.method}",
        f"{debate.arm.title}: every pair",
        ACCURACY.label,
        "Accuracy in %. The diagonal is each model alone, where that was run.",
        digits=1,
    )


def _cultures(scores: Scores, arms: Sequence[ArmScores]) -> Iterator[Block | None]:
    groups = {group: f"group/{group}" for group in scores.groups.names}
    countries = dict(sorted((country_name(code), code) for code in scores.countries.names))
    yield "Read parity beside accuracy: a method that fails equally everywhere also scores 1."
    for metric, legend, digits, caption in (
        ("accuracy", ACCURACY.label, 0, "In %."),
        ("parity", "Parity", 2, _parity_meaning(scores)),
    ) * (2 <= len(groups) <= _MOST_GROUPS):
        view = View.by_group("", groups, arms, metric).transposed()
        title, caption = f"{metric.capitalize()} by group", f"{caption} {_POINT}"
        yield view.heatmap(f"{metric}-by-group", title, legend, caption, digits)
    yield _parity(scores, arms, by_chance=True)
    yield _breakdown(scores, "Accuracy by group, with intervals", "Group", groups, fold_over=0)
    yield _breakdown(scores, "Accuracy by country", "Country", countries)


def _parity(scores: Scores, arms: Sequence[ArmScores], *, by_chance: bool = False) -> Grid | None:
    if all(each["parity"].value is None for each in arms):
        return None
    columns = {"Mean": "parity", "Worst group": "worst_group_parity"}
    caption = _parity_meaning(scores)
    if by_chance:
        columns["Mean by chance"] = "chance_parity"
        columns["Worst by chance"] = "chance_worst_group_parity"
        caption += (
            " “By chance” is the mean and the middle 95% when the same stories are dealt to the "
            "groups at random."
        )
    return View.of("Method", arms, columns).grid("Parity", caption, 2)


def _parity_meaning(scores: Scores) -> str:
    if reference := scores.design.reference_group:
        return f"A group's accuracy over that of the {reference} group."
    return (
        "A group's accuracy over that of the most accurate group, once the spread that noise "
        "makes between groups is taken out."
    )


def _breakdown(
    scores: Scores, title: str, heading: str, groups: Mapping[str, str], fold_over: int = _MOST_ROWS
) -> Grid | None:
    view = View.by_group(heading, groups, scores.methods, ACCURACY)
    return view.grid(title, "In %.", 0, fold_over=fold_over)


def _invalid(scores: Scores, arms: Sequence[ArmScores]) -> Grid | None:
    return View.of(
        "Method", arms, {"Invalid %": "invalid_rate", "Stories scored": lambda own: own[ACCURACY].n}
    ).grid(
        "Labels that could not be read",
        "Of the labels asked of agents, those still unreadable after one retry. A story with "
        "a failed call, or that ends without a label, is not scored."
        + " As in the paper, an agent's unreadable label counts as wrong."
        * scores.design.as_in_paper,
    )


def _transitions(own: ArmScores) -> Grid | None:
    def row(metric: str, last: Cell = "") -> list[Cell]:
        return [*(own[metric.format(state)] for state in STATES), last]

    rows = [
        *((f"Opening {a}", row(f"opening_{a}_to_final_{{}}", own[f"opening_{a}"])) for a in STATES),
        ("Any opening", row("final_{}")),
        *((f"Then decided {b}", row(f"final_{{}}_to_judged_{b}")) for b in ("right", "wrong")),
    ]
    view = View(["% of stories"], [*(f"Final {state}" for state in STATES), "Any final"], rows)
    caption = "tables/metrics.csv has these by group and by gold label too."
    return view.grid(f"Transitions: {own.label}", caption, fold_over=0)


def _agents(scores: Scores) -> Iterator[Grid | None]:
    def grid(
        arms: Sequence[ArmScores], title: str, caption: str, columns: Mapping[str, str]
    ) -> Grid | None:
        agents = {
            (own.arm.title, scores.design.short(agent)): own.of_agent(agent)
            for own in arms
            for agent in sorted(own.by_agent)
        }
        if any(own.parts and own.arm.method in DEBATES for own in arms):
            caption += " An agent's figures are the mean over its panels."
        view = View.of(("Method", "Agent"), agents, columns)
        return view.grid(title, caption, fold_over=_MOST_ROWS)

    right = {"Opening right": "opening_accuracy", "Final right": "final_accuracy"}
    yield grid(
        scores.methods, "Each agent", "In % of stories.", right | {"Changed label": "change_rate"}
    )
    yield grid(
        [each for each in scores.methods if each.arm.method == REFLECT_DEBATE],
        "Who reflects and who debates",
        "In % of picks. An unreadable pick counts as feedback. The menu's order alternates, "
        "so a model that always takes the first option shows about 50.",
        {
            "Reflects": "reflect_rate",
            "Gives feedback": "feedback_rate",
            "Unread": "unread_pick_rate",
        },
    )


def _tables(scores: Scores) -> dict[str, pl.DataFrame]:
    answers = (
        (
            *(s.model, s.agent, s.item, s.round, s.draw, None if s.value is None else int(s.value)),
            *(s.status.value, s.condition, s.measure, label_of(s)),
        )
        for s in scores.records.observations()
        if s.measure not in (REFLECTION, FEEDBACK, DECISION)
    )
    decisions = (
        (
            *(
                seen.model,
                seen.condition,
                story.id,
                story.country,
                story.group or None,
                story.label,
            ),
            *(label_of(seen), None if one.left_out else int(one.right(seen)), seen.status.value),
            *(one.by or None, *(one.path or (None, None))[:2]),
        )
        for one in scores.deliberations()
        for seen, story in [(one.decision, one.story)]
    )
    comparisons = (
        (own.model, own.condition, other.model, other.condition, metric, *estimate_cells(figure))
        for own, gains in scores.gains.items()
        for other, gain in gains.items()
        for metric, figure in gain._asdict().items()
    )
    return {
        "answers": table(_ANSWERS, answers),
        "decisions": table(_DECISIONS, decisions),
        "comparisons": table(_COMPARISONS, comparisons),
    }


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
