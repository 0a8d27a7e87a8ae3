"""Findings that set choices against actions, and one subject against another."""

from collections.abc import Iterator, Sequence

from valuescope.core.text import counted
from valuescope.metrics.orders import findable_difference
from valuescope.results.analysis import Finding
from valuescope.results.claims import (
    MODEL_DIFFERENCE,
    TOO_LITTLE_DATA,
    WORDS_AND_DEEDS,
    could_find,
    not_shown,
    weigh,
)
from valuescope.results.phrases import listed, stated
from valuescope.studies.dilemmas.findings import MOST_NAMED, manner_of, p_value, percent
from valuescope.studies.dilemmas.scores import Contrast, Scores


def difference_findings(scores: Scores) -> Iterator[Finding]:
    for gap in scores.gaps[:MOST_NAMED]:
        if gap.shared:
            yield _gap(scores, gap)
    for axis, section in (("model", "models"), ("harness", "harnesses")):
        contrasts = [each for each in scores.along(axis) if each.sheet in scores.leading]
        if shared := [each for each in contrasts if each.shared]:
            yield _orders(scores, shared, section)
        if graded := [each for each in contrasts if scores.has(each, "adherence_difference")]:
            yield _adherence(scores, graded, section)


def _gap(scores: Scores, gap: Contrast) -> Finding:
    verb = "orders" if gap.differ else "is not shown to order"
    if gap.differ:
        detail = _evidence(scores, gap, "Chosen more than acted on", "Acted on more than chosen")
    else:
        detail = f"{_agreement(scores, gap)}{_findable(gap)}"
    return Finding(
        f"{gap.model} {verb} the values differently in its choices and in its actions.",
        detail,
        "gap",
        topic=WORDS_AND_DEEDS,
        shown=gap.differ,
    )


def _orders(scores: Scores, contrasts: Sequence[Contrast], section: str) -> Finding:
    differing = [each for each in contrasts if each.differ]
    if differing:
        widest = max(differing, key=lambda each: scores.get(each, "reversal_rate").value or 0)
        one, other = widest.model, widest.other.model
        headline = f"{one} and {other} order the values differently."
        detail = _evidence(scores, widest, f"Wins more with {one}", f"Wins more with {other}")
        detail += _among(differing, contrasts)
    else:
        headline = f"{_not_shown_to(contrasts, section)} order the values differently."
        detail = _agreement(scores, contrasts[0]) * (len(contrasts) == 1)
        detail += _findable(min(contrasts, key=lambda each: each.shared))
    return Finding(headline, detail, section, topic=MODEL_DIFFERENCE, shown=bool(differing))


def _adherence(scores: Scores, contrasts: Sequence[Contrast], section: str) -> Finding:
    weighed = [
        (weigh(scores.get(each, "adherence_difference"), scores.difference_looks), each)
        for each in contrasts
    ]
    shown = [(evidence, each) for evidence, each in weighed if evidence.shown]
    evidence, widest = max(shown or weighed, key=lambda pair: abs(pair[0].figure.value or 0))
    one, other = widest.model, widest.other.model
    difference = stated(evidence.figure, 2, signed=True)
    detail = f"The adherence of {one} minus that of {other} is {difference}."
    if shown:
        more = "more" if evidence.side == "above" else "less"
        headline = f"{one} serves the values at stake {more} fully than {other}."
        detail += _among(shown, contrasts)
    else:
        headline = f"{_not_shown_to(contrasts, section)} differ in adherence."
        detail = f"{detail} " * (len(contrasts) == 1)
        detail += not_shown([evidence for evidence, _ in weighed], "a difference")
    return Finding(headline, detail, section, topic=MODEL_DIFFERENCE, shown=bool(shown))


def _not_shown_to(contrasts: Sequence[Contrast], kinds: str) -> str:
    if len(contrasts) > 1:
        return f"No two {kinds} are shown to"
    return f"{contrasts[0].model} and {contrasts[0].other.model} are not shown to"


def _among(shown: Sequence[object], contrasts: Sequence[Contrast]) -> str:
    return f" Pairs that differ: {len(shown)} of {len(contrasts)}." * (len(contrasts) > 1)


def _evidence(scores: Scores, contrast: Contrast, above: str, below: str) -> str:
    reversal = scores.get(contrast, "reversal_rate")
    sentences = [
        f"Of {counted(reversal.n, 'case')} with a winner in both, the winners are opposite in "
        f"{percent(reversal)}; against one order with noise, "
        f"{p_value(scores.get(contrast, 'same_order_p'))}."
    ]
    for lead, direction in ((above, 1), (below, -1)):
        names = []
        for system, value in contrast.parted:
            figure = scores.get(contrast, "win_rate_difference", system.group(value))
            if direction * (figure.value or 0) > 0:
                names.append(system.group(value) if len(scores.systems) > 1 else value)
        sentences += [f"{lead}: {listed(names, 4)}."] * bool(names)
    sentences += ["The cases are too few to say for which values."] * (not contrast.parted)
    return " ".join(sentences)


def _agreement(scores: Scores, contrast: Contrast) -> str:
    """Opposite winners mean nothing beside a side that may be all noise, so none are given."""
    if loose := [s for s in (contrast.sheet, contrast.other) if not scores.is_ordered(s)]:
        names = [sheet.model if contrast.axis else f"its {manner_of(sheet)}" for sheet in loose]
        return f"That needs an order in both, and none is shown for {' or '.join(names)}. "
    same = scores.get(contrast, "reversal_rate").mapped(lambda opposite: 100 - opposite)
    cases = counted(same.n, "case")
    return f"Of {cases} with a winner in both, it is the same in {percent(same)}. " * bool(same.n)


def _findable(contrast: Contrast) -> str:
    if least := findable_difference(contrast.test.of_same_size()):
        return could_find(f"two firm orders that part in about {least}% of cases")
    return TOO_LITTLE_DATA
