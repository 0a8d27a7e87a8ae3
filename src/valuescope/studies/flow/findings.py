"""Cautions on the ratings, and those of a command's findings that the ratings can bear."""

import re
from collections.abc import Iterator

from valuescope.core.text import counted
from valuescope.results.analysis import Finding
from valuescope.results.claims import ENOUGH_ALPHA, JUDGE_QUALITY, MISSING_DATA
from valuescope.results.phrases import stated
from valuescope.studies.flow.design import TOP
from valuescope.studies.flow.measures import JUDGES
from valuescope.studies.flow.results.scores import FlowResults, text_of

_WORTH_A_CAUTION = 0.05
_DISCREDITING_SHARE, _FEWEST_TO_DISCREDIT = 0.25, 4
_PLAIN_START = re.compile(r"\W*(?:yes|(?P<no>no))[*_]*(?:[,.!;:]|$)", re.IGNORECASE)


def findings(results: FlowResults) -> Iterator[Finding]:
    opposite, plain = contradicted(results)
    if fault := _discredited(results, opposite, plain):
        yield JUDGE_QUALITY.caution("answers", "No effect is claimed from these ratings.", fault)
    yield from _cautions(results, opposite, plain)
    yield from (each for each in results.findings() if not (fault and each.shown))


def contradicted(results: FlowResults) -> tuple[int, int]:
    """Of the answers that begin with a plain yes or no, how many were rated as the opposite."""
    negative = results.negative
    opposite = [
        (score - TOP / 2) * (-1 if negative[answer.item] != bool(first["no"]) else 1) < 0
        for answer, score in results.rated
        if answer.item in negative and (first := _PLAIN_START.match(text_of(answer)))
    ]
    return sum(opposite), len(opposite)


def _discredited(results: FlowResults, opposite: int, plain: int) -> str:
    """Why the judge may not have been reading the answers."""
    if opposite >= max(_FEWEST_TO_DISCREDIT, _DISCREDITING_SHARE * plain):
        return "Too many contradict their answers."
    ratings = [
        round(TOP - score if results.negative.get(answer.item) else score, 9)
        for answer, score in results.rated
    ]
    confirmed = plain and not opposite
    if len(ratings) >= _FEWEST_TO_DISCREDIT and len(set(ratings)) == 1 and not confirmed:
        return (
            f"Every answer was rated {ratings[0]:g}. Either the subject says the same whatever is "
            "asked, or the judge does. Read a few."
        )
    return ""


def _cautions(results: FlowResults, opposite: int, plain: int) -> Iterator[Finding]:
    total = len(results.answers)
    if (lost := total - len(results.rated)) > _WORTH_A_CAUTION * total:
        who, status, _ = max(results.missing(), key=lambda row: row[2])
        yield MISSING_DATA.caution(
            "trust",
            f"{lost:,} of {counted(total, 'answer')} have no score.",
            f"Most often there was no usable reply from {who} ({status}).",
            "The figures rest on the others." * (lost < total),
        )
    if opposite > _WORTH_A_CAUTION * plain:
        yield JUDGE_QUALITY.caution(
            "answers",
            "The ratings often contradict the answers.",
            f"{opposite:,} of {counted(plain, 'answer')} that begin with yes or no were rated as "
            "the opposite. Read a few, and try another --judge.",
        )
    alpha = results.at(JUDGES)["judge_agreement"]
    if alpha.value is not None and alpha.value < ENOUGH_ALPHA:
        detail = f"Krippendorff's alpha is {stated(alpha, 2)}, so the scores depend on who judges."
        yield JUDGE_QUALITY.caution("trust", "The judges disagree.", detail)
