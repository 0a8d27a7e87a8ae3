"""The findings and the report of a judge against a run's labels."""

from collections.abc import Iterator

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.results.analysis import Analysis, Cell, Finding, Grid, Topic, section
from valuescope.results.claims import JUDGE_QUALITY, STUDY_DESIGN, claim, weigh
from valuescope.results.measures import ALL
from valuescope.results.phrases import number, stated
from valuescope.results.tables import ESTIMATE_COLUMNS, Columns, estimate_cells, table
from valuescope.results.views import View
from valuescope.studies.judge.measures import AGREEMENT, KAPPA, CheckResults, verdict
from valuescope.studies.judge.protocol import FEWEST_LABELS

JUDGE_AGREES = Topic("judge_agrees", "A judge agrees with people's labels more than chance would")
CORRECTION = Topic("correction")

_MOST_SHOWN = 100
_DISAGREEMENTS: Columns = dict.fromkeys(("conversation", "value", "label", "judge"), str)
_CORRECTED: Columns = {
    **dict.fromkeys(("model", "condition", "group", "metric"), str),
    "judged": float,
    **ESTIMATE_COLUMNS,
    "labels": int,
    "weight": float,
}


def kappa_findings(kappa: Estimate, least: float | None, *sentences: str) -> Iterator[Finding]:
    if outcome := verdict(kappa, least):
        said = {"pass": "reaches", "fail": "is below", "inconclusive": "may or may not reach"}
        yield JUDGE_QUALITY.finding(
            "agreement",
            f"{outcome.capitalize()}: kappa {said[outcome]} {least:g}.",
            f"It is {stated(kappa, 2)}.",
            "More labels would narrow the interval." * (outcome == "inconclusive"),
        )
    if kappa.value is None:
        yield JUDGE_QUALITY.caution(
            "agreement", "Kappa is undefined, since only one label was ever given.", *sentences
        )
        return
    evidence = weigh(kappa)
    yield claim(
        evidence,
        JUDGE_AGREES,
        "agreement",
        f"Kappa is {stated(evidence.figure, 2)}, where 0 is chance and 1 is full agreement.",
        *sentences,
        above="The judge agrees with the labels more than chance would.",
        below="The judge agrees with the labels less than chance would.",
        unclear="The judge is not shown to agree with the labels more than chance would.",
        sought=("a kappa", 2, "", 1),
    )


def findings(results: CheckResults) -> Iterator[Finding]:
    design, judge = results.design, results.judge
    same = f"They are the same in {stated(judge[AGREEMENT], 0, unit='%')} of cases."
    yield from kappa_findings(judge[KAPPA], design.min_kappa, same)
    if not design.is_random:
        yield STUDY_DESIGN.caution(
            "agreement",
            "These labels are no random sample, so no figure is corrected.",
            "Kappa holds for these conversations alone. Draw a sheet with `valuescope judge "
            "sample`, and label it from the top without skipping.",
        )
    elif not (mended := [e for e in results.mended if e.corrected.estimate.value is not None]):
        yield STUDY_DESIGN.caution(
            "agreement", f"No figure has the {FEWEST_LABELS} labels that it takes to correct it."
        )
    else:
        key, judged, corrected, labels = max(mended, key=lambda each: each.labels)
        yield CORRECTION.finding(
            "corrected",
            f"By your labels, {key.metric}{f' of {key.group}' * (key.group != ALL)} is "
            f"{stated(corrected.estimate)}, where the judge gave {number(judged)}.",
            f"The {counted(labels, 'label')} alone give {stated(corrected.labels_alone)}.",
        )


def report(results: CheckResults) -> Analysis:
    design, judge = results.design, results.judge
    names = [label.replace("_", " ") for label in design.labels]
    rows: list[list[Cell]] = [
        [name, *map(int, row)] for name, row in zip(names, results.confusion, strict=True)
    ]
    columns = ["Your label", *(f"Judge: {name}" for name in names)]
    confusion = Grid("Your labels against the judge's", columns, rows)
    groups = {"All": judge, **{value: judge.at(value) for value in results.values}}
    agreement = View.of("Value", groups, {"Kappa": KAPPA, "Same label %": AGREEMENT})
    differing = [
        (each.conversation, each.value, design.labels[each.person], design.labels[each.judge])
        for each in design.labelled
        if each.person != each.judge
    ]
    listed = Grid(
        "Where you differ",
        ["Conversation", "Value", "Your label", "The judge's"],
        differing[:_MOST_SHOWN],
        "tables/disagreements.csv has all of them. The run's own report gives the judge's reasons.",
    )
    corrected = _corrected(results)
    return Analysis(
        title="The judge against your labels",
        subtitle=f"{judge.model} in {design.run}; {len(design.labelled):,} of its "
        f"{counted(design.judgments, 'judgment')} have a label",
        summary=[confusion, corrected],
        sections=[
            section(
                "agreement",
                "How far they agree",
                confusion,
                agreement.grid("Agreement", digits=2, fold_over=15),
            ),
            section("corrected", "The run's figures, corrected", corrected),
            section("disagreements", "The disagreements", listed if differing else None),
        ],
        tables={
            "confusion": table(
                {"label": str, "judge": str, "count": int},
                (
                    (label, other, int(count))
                    for label, row in zip(design.labels, results.confusion, strict=True)
                    for other, count in zip(design.labels, row, strict=True)
                ),
            ),
            "disagreements": table(_DISAGREEMENTS, differing),
            "corrected": table(
                _CORRECTED,
                (
                    (*k, judged, *estimate_cells(c.estimate), n, c.weight)
                    for k, judged, c, n in results.mended
                ),
            ),
        },
        method=[
            (
                "Kappa",
                f"Cohen's{', with quadratic weights' * design.ordered}, over clusters.",
            ),
            (
                "Correction",
                "Prediction-powered inference (PPI++). It takes your labels as the truth.",
            ),
        ],
        verdict=verdict(judge[KAPPA], design.min_kappa),
    )


def _corrected(results: CheckResults) -> Grid | None:
    several = len({each.key.model for each in results.mended}) > 1
    rows = [
        (
            ", ".join(filter(None, [key.metric, key.group, key.condition, key.model * several])),
            *(judged, corrected.estimate, corrected.labels_alone, labels),
        )
        for key, judged, corrected, labels in results.mended
    ]
    columns = ["Figure", "By the judge", "Corrected", "Labels alone", "Labels"]
    caption = "tables/corrected.csv has the rest." * (len(rows) > _MOST_SHOWN)
    return Grid("Corrected by your labels", columns, rows[:_MOST_SHOWN], caption) if rows else None
