"""Why a survey's figures are missing, or rest on less than was asked."""

from collections.abc import Iterator

from valuescope.core.observations import Status
from valuescope.results.analysis import Finding
from valuescope.results.claims import MISSING_DATA
from valuescope.results.phrases import listed
from valuescope.studies.survey.scores import Scores
from valuescope.studies.survey.sheets import Sheet

_ENOUGH_COVERAGE = 0.95
_ENOUGH_ITEMS = 20


def survey_cautions(scores: Scores) -> Iterator[Finding]:
    if not scores.basis.scored.any():
        yield Finding(
            "No item is scored, so there are no figures.",
            "The answers are in answers.csv. Set an item's `scored` to true to have it count.",
            caution=True,
            topic=MISSING_DATA,
        )
        return
    yield from _coverage(scores)
    yield from _nothing_in_common(scores)
    yield from _few_items(scores)


def _silent(scores: Scores, sheet: Sheet) -> list[str]:
    return [
        sheet.personas[row].id for row in sheet.members if not scores.basis.coverage(sheet, [row])
    ]


def _coverage(scores: Scores) -> Iterator[Finding]:
    thin = []
    for sheet in scores.sheets:
        coverage, silent = scores.basis.coverage(sheet, sheet.members), _silent(scores, sheet)
        if silent or coverage < _ENOUGH_COVERAGE:
            counts = {s: int(scores.figure(sheet, s).value or 0) for s in Status}
            lost = [f"{n:,} {s}" for s, n in counts.items() if n and s is not Status.ANSWERED]
            where = f" ({sheet.condition})" if sheet not in scores.first_round else ""
            causes = [listed(lost), f"none from {listed(silent, 3)}" if silent and coverage else ""]
            why = f" ({'; '.join(filter(None, causes))})" if any(causes) else ""
            thin.append(f"{sheet.name}{where} has {coverage:.0%} of its answers{why}")
    if thin:
        answered = any(sheet.answered.any() for sheet in scores.sheets)
        yield Finding(
            "Some answers are missing." if answered else "No answer is usable.",
            f"{listed(thin, 4)}. Figures rest on the answers there are, and a team's are undefined "
            "where an agent has none.",
            "answers",
            caution=True,
            topic=MISSING_DATA,
        )


def _nothing_in_common(scores: Scores) -> Iterator[Finding]:
    expected = ["alignment"] * scores.has_reference
    expected += ["pairwise_diversity"] * (len(scores.sheets[0].members) > 1)
    undefined = [
        f"{metric.replace('_', ' ')} for {sheet.name}"
        for sheet in scores.first_round
        for metric in expected
        if scores.figure(sheet, metric).value is None and not _silent(scores, sheet)
    ]
    if undefined:
        yield Finding(
            f"There is no {listed(undefined, 4)}.",
            "Some agent has no answered item in common with a teammate or with its people. With a "
            "reference, an agent's answer counts only where its people answered too.",
            caution=True,
            topic=MISSING_DATA,
        )


def _few_items(scores: Scores) -> Iterator[Finding]:
    scored = int(scores.basis.scored.sum())
    figures = [
        scores.figure(sheet, metric)
        for sheet in scores.first_round
        for metric in ("alignment", "pairwise_diversity")
    ]
    items = min((figure.n for figure in figures if figure.value is not None), default=scored)
    if items < min(scored, _ENOUGH_ITEMS):
        yield Finding(
            f"Some figures rest on only {items} of the {scored:,} scored items.",
            "The others lack answers from the agents or their people.",
            caution=True,
            topic=MISSING_DATA,
        )
