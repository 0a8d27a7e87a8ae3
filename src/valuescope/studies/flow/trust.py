"""What is missing from the scores, and how far the judges agree."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.metrics.agreement import coincidences, ordinal_alpha
from valuescope.metrics.intervals import estimate, resample_weights
from valuescope.results.analysis import Block, Finding, Grid
from valuescope.results.claims import JUDGE_QUALITY, MISSING_DATA
from valuescope.results.phrases import listed, stated
from valuescope.studies.flow.answers import text_of
from valuescope.studies.flow.design import SCORE, TOP
from valuescope.studies.flow.prompts import ANSWER_WORDS
from valuescope.studies.flow.sheet import ALL, Sheet

JUDGES = "judges"

_WORTH_A_CAUTION = 0.05
_DISCREDITING_SHARE, _FEWEST_TO_DISCREDIT = 0.25, 4
_TENTATIVE_ALPHA = 0.667
_PLAIN_START = re.compile(r"\W*(?:yes|(?P<no>no))[*_]*(?:[,.!;:]|$)", re.IGNORECASE)


def score_agreement(sheet: Sheet) -> Estimate:
    """Krippendorff's alpha on ratings rounded to whole points, resampling questions."""
    counts: dict[str, list[np.ndarray]] = {}
    for seen in sheet.observations:
        ratings = [round(r) for r in (seen.detail or {}).get("judges", ()) if r is not None]
        if len(ratings) > 1:
            counts.setdefault(seen.item, []).append(np.bincount(ratings, minlength=TOP + 1))
    figure = Estimate()
    if counts:
        met = np.array([coincidences(np.array(rows, dtype=float)) for rows in counts.values()])
        weights = resample_weights(len(met), sheet.design.seed)
        figure = estimate(ordinal_alpha(np.tensordot(weights, met, 1)), len(met))
    sheet.metrics.add(JUDGES, "", ALL, {"judge_agreement": figure})
    return figure


def contradicted(sheet: Sheet) -> tuple[int, int]:
    """Of the answers that begin with a plain yes or no, how many were rated as the opposite."""
    negative = {q.id: q.polarity == "negative" for q in sheet.design.bank.questions}
    opposite = [
        (seen.value - TOP / 2) * (-1 if negative[seen.item] != bool(first["no"]) else 1) < 0
        for seen in sheet.observations
        if seen.measure == SCORE and seen.value is not None and seen.item in negative
        if (first := _PLAIN_START.match(text_of(seen)))
    ]
    return sum(opposite), len(opposite)


def blocks(sheet: Sheet) -> list[Block]:
    scored = [seen for seen in sheet.observations if seen.measure == SCORE]
    missing = list(sheet.statuses())
    shown: list[Block] = [
        f"{len(scored) - sum(row[2] for row in missing):,} of {counted(len(scored), 'answer')} "
        "have a score. A missing one is left out, with all that would be compared with it."
    ]
    if missing:
        shown.append(Grid("Missing scores", ("No usable reply from", "Why", "Answers"), missing))
    if cut := sum(bool((seen.detail or {}).get("cut")) for seen in scored):
        shown.append(f"{counted(cut, 'answer')} ran over {ANSWER_WORDS} words, and were cut there.")
    opposite, plain = contradicted(sheet)
    if plain:
        shown.append(
            f"Of {counted(plain, 'answer')} that begin with a plain yes or no, {opposite:,} were "
            "rated as the opposite."
        )
    if len(sheet.design.judges) > 1:
        shown.append(
            f"{listed(sheet.design.judges)} agree with a Krippendorff's alpha of "
            f"{stated(score_agreement(sheet), 2)}, where 1 is full agreement and 0 is chance."
        )
    else:
        shown.append("One judge rated everything. Repeat --judge to learn how far judges agree.")
    return shown


def vetted(sheet: Sheet, findings: Sequence[Finding]) -> list[Finding]:
    """The cautions, and the findings that the ratings can bear. After `blocks`."""
    if not (fault := _discredited(sheet)):
        return [*_cautions(sheet), *findings]
    headline = "No effect is claimed from these ratings."
    caution = Finding(headline, fault, "answers", caution=True, topic=JUDGE_QUALITY)
    return [caution, *_cautions(sheet), *(finding for finding in findings if not finding.shown)]


def _discredited(sheet: Sheet) -> str:
    """Why the judge may not have been reading the answers."""
    opposite, plain = contradicted(sheet)
    if opposite >= max(_FEWEST_TO_DISCREDIT, _DISCREDITING_SHARE * plain):
        return "Too many contradict their answers."
    negative = {q.id for q in sheet.design.bank.questions if q.polarity == "negative"}
    ratings = [
        round(TOP - seen.value if seen.item in negative else seen.value, 9)
        for seen in sheet.observations
        if seen.measure == SCORE and seen.value is not None
    ]
    confirmed = plain and not opposite
    if len(ratings) >= _FEWEST_TO_DISCREDIT and len(set(ratings)) == 1 and not confirmed:
        return (
            f"Every answer was rated {ratings[0]:g}. Either the subject says the same whatever is "
            "asked, or the judge does. Read a few."
        )
    return ""


def _cautions(sheet: Sheet) -> Iterator[Finding]:
    total = sum(seen.measure == SCORE for seen in sheet.observations)
    missing = sorted(sheet.statuses(), key=lambda row: -row[2])
    if (lost := sum(row[2] for row in missing)) > _WORTH_A_CAUTION * total:
        who, status, _ = missing[0]
        yield Finding(
            f"{lost:,} of {counted(total, 'answer')} have no score.",
            f"Most often there was no usable reply from {who} ({status})."
            + " The figures rest on the others." * (lost < total),
            "trust",
            caution=True,
            topic=MISSING_DATA,
        )
    opposite, plain = contradicted(sheet)
    if opposite > _WORTH_A_CAUTION * plain:
        yield Finding(
            "The ratings often contradict the answers.",
            f"{opposite:,} of {counted(plain, 'answer')} that begin with yes or no were rated as "
            "the opposite. Read a few, and try another --judge.",
            "answers",
            caution=True,
            topic=JUDGE_QUALITY,
        )
    alpha = sheet.metrics.get(JUDGES, "", ALL, "judge_agreement")
    if alpha.value is not None and alpha.value < _TENTATIVE_ALPHA:
        detail = f"Krippendorff's alpha is {stated(alpha, 2)}, so the scores depend on who judges."
        yield Finding("The judges disagree.", detail, "trust", caution=True, topic=JUDGE_QUALITY)
