"""What a debate run shows, in sentences. A claim is made only where an interval supports it."""

import math
from collections.abc import Iterator, Sequence

from valuescope.core.observations import Estimate
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    JUDGE_QUALITY,
    MISSING_DATA,
    MODEL_DIFFERENCE,
    STUDY_DESIGN,
    Evidence,
    not_shown,
    weigh,
    weigh_all,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.debate.design import (
    DEBATES,
    FINAL,
    JUDGE,
    OPENING,
    SINGLE,
    VOTE,
)
from valuescope.studies.debate.measures import ACCURACY, ArmScores, Scores
from valuescope.studies.debate.parity import culture_gaps

ACCURACY_DIFFERENCE = Topic("accuracy_difference", "One method is more accurate than another")
CULTURE_GAP = Topic("culture_gap", "Accuracy differs between cultures")
PARITY_DIFFERENCE = Topic("parity_difference", "One method is more equal across cultures")
DEBATE_FIGURES = Topic("debate_figures")

_MOST_TOLD = 4
_MUCH_INVALID = 5.0

Weighed = dict[ArmScores, Evidence]
"""A method minus each of its alternatives."""


def findings(scores: Scores) -> Iterator[Finding | None]:
    asked = [each for each in scores.methods if each.arm.method in scores.design.methods]
    scored = [each for each in scores.debates or asked if each[ACCURACY].value is not None]
    if not scored:
        yield MISSING_DATA.caution("trust", "No story could be scored.")
    else:
        yield from list(_doubts(scores, scored))[:1] or _claims(scores, scored)
        yield _dynamics(scores, scored[0]) if scores.debates else None
    yield from _cautions(scores)


def _doubts(scores: Scores, scored: Sequence[ArmScores]) -> Iterator[Finding]:
    """Where agents or their judge may be guessing, differences would say nothing about a method.

    A random judge makes debate lose to a single answer, and a good one makes random agents win.
    """
    used = [each for own in scored for each in (own, *scores.gains[own])]
    parties = {"the agents' own labels": scores.agents_lead}
    if any(each.arm.method == JUDGE or each["judged_rate"].value for each in used):
        parties["the judge's labels"] = scores.judge_lead
    for whose, lead in parties.items():
        if (evidence := weigh(lead)).side != "above":
            yield ACCURACY_DIFFERENCE.finding(
                "worth",
                f"{_accuracy(scored[0])}, but {whose} are not shown to beat chance.",
                _figures(scores, scored[0]),
                f"{whose} lead chance by {stated(evidence.figure, signed=True)} points, so no "
                "claim is made about methods or cultures.",
                not_shown(evidence, "a lead", 0, " points"),
            )


def _claims(scores: Scores, scored: Sequence[ArmScores]) -> Iterator[Finding | None]:
    gains = weigh_all({(a, b): g.accuracy for a in scored for b, g in scores.gains[a].items()})
    for own in scored:
        yield _worth(scores, own, _defined({b: gains[own, b] for b in scores.gains[own]}))
    pooled = [each for each in scored if each.parts]
    yield from (_panels(scores, each, len(pooled)) for each in pooled)
    yield _cultures(scores, scored[0])
    yield _parity(scores, scored[0])


def _defined(weighed: Weighed) -> Weighed:
    return {other: each for other, each in weighed.items() if each.figure.low is not None}


def hundredths(figure: Estimate) -> Estimate:
    return figure.mapped(lambda value: 100 * value)


def _name(own: ArmScores) -> str:
    return "A single answer" if own.arm.method == SINGLE else own.arm.title


def _accuracy(own: ArmScores) -> str:
    average = " on average" * bool(own.parts)
    return f"{_name(own)} is right on {number(own[ACCURACY].value)}% of stories{average}"


def _figures(scores: Scores, own: ArmScores) -> str:
    return (
        f"Accuracy is {stated(own[ACCURACY], unit='%')}; always answering "
        f"“{scores.commonest}” gets {number(scores.baseline.value)}%."
    )


def _rivals(scores: Scores, others: Sequence[ArmScores]) -> str:
    singles = [own for own in others if own.arm.method == SINGLE]
    if len(singles) == len(scores.design.models) > 1:
        return listed(
            ["each model alone", *(_rival(scores, s) for s in others if s not in singles)]
        )
    return listed([_rival(scores, own) for own in others], _MOST_TOLD)


def _rival(scores: Scores, own: ArmScores) -> str:
    if own.arm.method == JUDGE:
        return "the judge alone"
    if own.arm.method == VOTE:
        return "voting"
    return "a single answer" if own.parts else f"{scores.design.panel(own.arm)} alone"


def _verdict(scores: Scores, weighed: Weighed, more: str, less: str) -> str:
    """Empty if no difference is shown."""
    sides = {
        word: [other for other, each in weighed.items() if each.side == side]
        for word, side in ((more, "above"), (less, "below"))
    }
    return " but ".join(f"{w} than {_rivals(scores, found)}" for w, found in sides.items() if found)


def _differences(scores: Scores, weighed: Weighed) -> str:
    """Those that are shown come first."""
    told = sorted(weighed, key=lambda other: not weighed[other].shown)
    parts = [f"{stated(weighed[s].figure, signed=True)} against {_rival(scores, s)}" for s in told]
    return listed(parts, _MOST_TOLD)


def _worth(scores: Scores, own: ArmScores, gains: Weighed) -> Finding:
    if not gains:
        return DEBATE_FIGURES.finding("worth", f"{_accuracy(own)}.", _figures(scores, own))
    verdict = _verdict(scores, gains, "better", "worse")
    unclear = f"is not shown to differ from {_rivals(scores, list(gains))}"
    return ACCURACY_DIFFERENCE.finding(
        "worth",
        f"{_accuracy(own)}, and {f'does {verdict}' if verdict else unclear}.",
        _figures(scores, own),
        f"In points, the difference is {_differences(scores, gains)}.",
        _effort(scores, own, next(iter(gains))),
        not_shown(gains.values(), "a difference", 0, " points") * (not verdict),
        shown=bool(verdict),
    )


def _effort(scores: Scores, own: ArmScores, other: ArmScores) -> str:
    for unit in ("tokens", "calls"):
        ours, theirs = (each[f"{unit}_per_story"].value for each in (own, other))
        if ours and theirs:
            return f"It takes {number(ours / theirs)} times the {unit} of {_rival(scores, other)}."
    return ""


def _panels(scores: Scores, own: ArmScores, methods: int) -> Finding | None:
    """The two extremes are one of all the pairs that could have stood out."""
    known = [part for part in own.parts if part[ACCURACY].value is not None]
    if len(known) < 2:
        return None
    last, *_, first = sorted(known, key=lambda part: part[ACCURACY].value or 0)
    gain = weigh(first.gain_over(last), methods * math.comb(len(known), 2))
    what = f"{len(known)} {'panels' if len(own.arm.models) > 1 else 'models'}"
    if shown := gain.side == "above":
        ahead, behind = (scores.design.panel(part.arm) for part in (first, last))
        told = f"{ahead} is more accurate than {behind}"
        size = stated(gain.figure, signed=True)
        detail = f"The difference is {size} points, the widest of the {what}."
    else:
        told = f"the {what} are not shown to differ in accuracy"
        detail = not_shown(gain, "a difference", 0, " points")
    return MODEL_DIFFERENCE.finding("worth", f"{own.arm.title}: {told}.", detail, shown=shown)


def _cultures(scores: Scores, own: ArmScores) -> Finding | None:
    if not (gaps := weigh_all(culture_gaps(own.correct, scores.groups, scores.gold))):
        return None
    how = (
        f"{own.label}: each group is set against the others, on stories with the same gold labels."
    )
    if not (clear := {group: gap for group, gap in gaps.items() if gap.shown}):
        power = not_shown(gaps.values(), "a gap", 0, " points")
        return CULTURE_GAP.finding(
            "cultures", "No gap in accuracy between cultures is shown.", how, power
        )
    where = ", and ".join(
        f"{word} in the {listed(groups, _MOST_TOLD)} group{'s' * (len(groups) > 1)}"
        for word, side in (("lower", "below"), ("higher", "above"))
        if (groups := [group for group, gap in clear.items() if gap.side == side])
    )
    sizes = [f"{stated(gap.figure, signed=True)} for {group}" for group, gap in clear.items()]
    headline = f"Accuracy differs between cultures: it is {where}."
    detail = f"In points, the gap is {listed(sizes, _MOST_TOLD)}."
    return CULTURE_GAP.finding("cultures", headline, how, detail, shown=True)


def _parity(scores: Scores, own: ArmScores) -> Finding | None:
    gains = _defined(weigh_all({b: hundredths(g.parity) for b, g in scores.gains[own].items()}))
    if not gains:
        return None
    verdict = _verdict(scores, gains, "more equal across cultures", "less equal across cultures")
    detail = f"In hundredths, mean parity differs by {_differences(scores, gains)}."
    told = verdict
    if not verdict:
        rivals = _rivals(scores, list(gains))
        told = f"not shown to be more or less equal across cultures than {rivals}"
        detail = not_shown(gains.values(), "a difference in mean parity", 0, " hundredths")
    headline = f"{_name(own)} is {told}."
    return PARITY_DIFFERENCE.finding("cultures", headline, detail, shown=bool(verdict))


def _dynamics(scores: Scores, own: ArmScores) -> Finding:
    opening, final = (stated(own[f"{s}_disagreement_rate"], unit="%") for s in (OPENING, FINAL))
    right, wrong = (
        stated(own[f"opening_mixed_to_final_{e}"], unit="%") for e in ("right", "wrong")
    )
    unread = scores.design.as_in_paper and own["invalid_rate"].value
    state = "are split, or a label is unreadable," if unread else "are split"
    return DEBATE_FIGURES.finding(
        "flow",
        f"The agents {state} on {opening} of stories at the opening, and on {final} at the end.",
        f"{own.label}: a mixed opening ends with all right in {right} of stories, and with all "
        f"wrong in {wrong}.",
    )


def _cautions(scores: Scores) -> Iterator[Finding]:
    design = scores.design
    if scores.debates and len(design.models) == 1:
        yield STUDY_DESIGN.caution(
            "flow",
            "The model debates its own twin.",
            "At temperature 0 twins mostly say the same, which leaves little to debate. Name a "
            "second --model, or raise --temperature.",
        )
    elif scores.debates and any(
        model == design.judge or model.startswith(f"{design.judge} as ") for model in design.models
    ):
        yield JUDGE_QUALITY.caution(
            "worth",
            f"{design.short(design.judge)} judges debates in which it takes part.",
            "Agents are unnamed, but it may favour its own words. Name another --judge.",
        )
    invalid = max(scores.arms, key=lambda each: each["invalid_rate"].value or 0)
    if (rate := invalid["invalid_rate"].value or 0) >= _MUCH_INVALID:
        effect = "They enter no figure"
        if design.as_in_paper:
            effect = "They earn no credit, so accuracy also measures keeping to the format"
        yield MISSING_DATA.caution(
            "trust",
            f"Up to {number(rate)}% of a method's labels could not be read.",
            f"That is in {invalid.label}. {effect}. If replies were cut off, raise --max-tokens.",
        )
    thinnest = min(scores.arms, key=lambda each: each[ACCURACY].n)
    if missing := len(design.stories) - thinnest[ACCURACY].n:
        yield MISSING_DATA.caution(
            "trust",
            f"Up to {missing:,} of {len(design.stories):,} stories are left out of a method."
            if missing > 1
            else "A story is left out of a method.",
            f"That is in {thinnest.label}: a call failed or is still to be made, or no label could "
            "be read.",
            "Only disputed stories reach the judge, so its failures leave the easier ones."
            * (thinnest.arm.method in (*DEBATES, VOTE)),
            "The paired differences use the same stories on both sides.",
        )
