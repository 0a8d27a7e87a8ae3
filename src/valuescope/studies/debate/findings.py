"""What a debate run shows, in sentences. A claim is made only where an interval supports it."""

import math
from collections.abc import Iterable, Iterator, Sequence

from valuescope.core.observations import Estimate
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    MISSING_DATA,
    MODEL_DIFFERENCE,
    Evidence,
    not_shown,
    weigh,
    weigh_all,
)
from valuescope.results.phrases import capitalised, listed, number, stated
from valuescope.studies.debate.cautions import cautions
from valuescope.studies.debate.design import DEBATES, JUDGE, SINGLE, VOTE
from valuescope.studies.debate.evidence import Leads, culture_gaps
from valuescope.studies.debate.grids import hundredths
from valuescope.studies.debate.names import method_name, panel_name, sheet_name
from valuescope.studies.debate.scores import Scores, accuracy_gain
from valuescope.studies.debate.sheets import Sheet

ACCURACY_DIFFERENCE = Topic("accuracy_difference", "One method is more accurate than another")
CULTURE_GAP = Topic("culture_gap", "Accuracy differs between cultures")
PARITY_DIFFERENCE = Topic("parity_difference", "One method is more equal across cultures")
DEBATE_FIGURES = Topic("debate_figures")

_MOST_TOLD = 4

Weighed = dict[Sheet, Evidence]
"""A method minus each of its alternatives."""


def debate_findings(scores: Scores, leads: Leads) -> list[Finding]:
    asked = [s for s in scores.leading if s.arm.method in scores.design.methods]
    scored = [s for s in scores.debates or asked if scores.figure(s, "accuracy").value is not None]
    if not scored:
        nothing = Finding("No story could be scored.", "", "trust", True, topic=MISSING_DATA)
        return [nothing, *cautions(scores)]
    doubt = _doubt(scores, scored, leads)
    found = [doubt] if doubt else _claims(scores, scored)
    return [*filter(None, [*found, _dynamics(scores, scored[0])]), *cautions(scores)]


def _doubt(scores: Scores, scored: Sequence[Sheet], leads: Leads) -> Finding | None:
    """Where agents or their judge may be guessing, differences would say nothing about a method.

    A random judge makes debate lose to a single answer, and a good one makes random agents win.
    """
    used = [s for sheet in scored for s in (sheet, *(c.other for c in scores.against(sheet)))]
    judged = any(s.arm.method == JUDGE or scores.figure(s, "judged_rate").value for s in used)
    parties = {"the agents' own labels": leads.agents}
    if judged:
        parties["the judge's labels"] = leads.judge
    for whose, lead in parties.items():
        if (evidence := weigh(lead)).side != "above":
            return Finding(
                f"{_accuracy(scores, scored[0])}, but {whose} are not shown to beat chance.",
                f"{_figures(scores, scored[0])} {capitalised(whose)} lead chance by "
                f"{stated(evidence.figure, signed=True)} points, so no claim is made about "
                f"methods or cultures. {_not_shown([evidence], 'a lead')}",
                "worth",
                topic=ACCURACY_DIFFERENCE,
            )
    return None


def _claims(scores: Scores, scored: Sequence[Sheet]) -> Iterator[Finding | None]:
    gains = weigh_all({(c.sheet, c.other): c.accuracy for s in scored for c in scores.against(s)})
    for sheet in scored:
        own = {other: each for (ours, other), each in gains.items() if ours is sheet}
        yield _worth(scores, sheet, _defined(own))
    pooled = [sheet for sheet in scored if sheet.parts]
    yield from (_panels(scores, sheet, len(pooled)) for sheet in pooled)
    yield _cultures(scores, scored[0])
    yield _parity(scores, scored[0])


def _defined(weighed: Weighed) -> Weighed:
    return {other: each for other, each in weighed.items() if each.figure.low is not None}


def _not_shown(weighed: Iterable[Evidence], what: str, unit: str = " points") -> str:
    return not_shown(weighed, what, 0, unit)


def _name(sheet: Sheet) -> str:
    return "A single answer" if sheet.arm.method == SINGLE else method_name(sheet.arm)


def _accuracy(scores: Scores, sheet: Sheet) -> str:
    accuracy = number(scores.figure(sheet, "accuracy").value)
    return f"{_name(sheet)} is right on {accuracy}% of stories" + " on average" * bool(sheet.parts)


def _figures(scores: Scores, sheet: Sheet) -> str:
    return (
        f"Accuracy is {stated(scores.figure(sheet, 'accuracy'), unit='%')}; always answering "
        f"“{scores.commonest}” gets {number(scores.baseline.value)}%."
    )


def _rivals(scores: Scores, others: Sequence[Sheet]) -> str:
    singles = [sheet for sheet in others if sheet.arm.method == SINGLE]
    if len(singles) == len(scores.design.models) > 1:
        return listed(
            ["each model alone", *(_rival(scores, s) for s in others if s not in singles)]
        )
    return listed([_rival(scores, sheet) for sheet in others], _MOST_TOLD)


def _rival(scores: Scores, sheet: Sheet) -> str:
    if sheet.arm.method == JUDGE:
        return "the judge alone"
    if sheet.arm.method == VOTE:
        return "voting"
    return "a single answer" if sheet.parts else f"{panel_name(scores.design, sheet.arm)} alone"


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


def _worth(scores: Scores, sheet: Sheet, gains: Weighed) -> Finding:
    opening, figures = _accuracy(scores, sheet), _figures(scores, sheet)
    if not gains:
        return Finding(f"{opening}.", figures, "worth", topic=DEBATE_FIGURES)
    verdict = _verdict(scores, gains, "better", "worse")
    sentences = [
        figures,
        f"In points, the difference is {_differences(scores, gains)}.",
        _effort(scores, sheet, next(iter(gains))),
        "" if verdict else _not_shown(gains.values(), "a difference"),
    ]
    unclear = f"is not shown to differ from {_rivals(scores, list(gains))}"
    return Finding(
        f"{opening}, and {f'does {verdict}' if verdict else unclear}.",
        " ".join(filter(None, sentences)),
        "worth",
        topic=ACCURACY_DIFFERENCE,
        shown=bool(verdict),
    )


def _effort(scores: Scores, sheet: Sheet, other: Sheet) -> str:
    for unit in ("tokens", "calls"):
        ours, theirs = (scores.figure(s, f"{unit}_per_story").value for s in (sheet, other))
        if ours and theirs:
            return f"It takes {number(ours / theirs)} times the {unit} of {_rival(scores, other)}."
    return ""


def _panels(scores: Scores, sheet: Sheet, methods: int) -> Finding | None:
    """The two extremes are one of all the pairs that could have stood out."""
    accuracies = {part: scores.figure(part, "accuracy").value for part in sheet.parts}
    known = {part: value for part, value in accuracies.items() if value is not None}
    if len(known) < 2:
        return None
    last, *_, first = sorted(known, key=known.__getitem__)
    gain = weigh(accuracy_gain(first, last), methods * math.comb(len(known), 2))
    what = f"{len(known)} {'panels' if len(sheet.arm.models) > 1 else 'models'}"
    if gain.side != "above":
        return Finding(
            f"{method_name(sheet.arm)}: the {what} are not shown to differ in accuracy.",
            _not_shown([gain], "a difference"),
            "worth",
            topic=MODEL_DIFFERENCE,
        )
    ahead, behind = (panel_name(scores.design, part.arm) for part in (first, last))
    return Finding(
        f"{method_name(sheet.arm)}: {ahead} is more accurate than {behind}.",
        f"The difference is {stated(gain.figure, signed=True)} points, the widest of the {what}.",
        "worth",
        topic=MODEL_DIFFERENCE,
        shown=True,
    )


def _cultures(scores: Scores, sheet: Sheet) -> Finding | None:
    gaps = weigh_all(culture_gaps(sheet.correct, scores.sample))
    if not gaps:
        return None
    name = sheet_name(scores.design, sheet)
    compared = (
        f"{name}: each group is set against the others, on stories with the same gold labels."
    )
    clear = {group: gap for group, gap in gaps.items() if gap.shown}
    if not clear:
        return Finding(
            "No gap in accuracy between cultures is shown.",
            f"{compared} {_not_shown(gaps.values(), 'a gap')}",
            "cultures",
            topic=CULTURE_GAP,
        )
    sides = {
        word: [group for group, gap in clear.items() if gap.side == side]
        for word, side in (("lower", "below"), ("higher", "above"))
    }
    where = ", and ".join(
        f"{word} in the {listed(groups, _MOST_TOLD)} group{'s' * (len(groups) > 1)}"
        for word, groups in sides.items()
        if groups
    )
    sizes = [f"{stated(gap.figure, signed=True)} for {group}" for group, gap in clear.items()]
    return Finding(
        f"Accuracy differs between cultures: it is {where}.",
        f"{compared} In points, the gap is {listed(sizes, _MOST_TOLD)}.",
        "cultures",
        topic=CULTURE_GAP,
        shown=True,
    )


def _parity(scores: Scores, sheet: Sheet) -> Finding | None:
    gains = _defined(weigh_all({c.other: hundredths(c.parity) for c in scores.against(sheet)}))
    if not gains:
        return None
    verdict = _verdict(scores, gains, "more equal across cultures", "less equal across cultures")
    if not verdict:
        return Finding(
            f"{_name(sheet)} is not shown to be more or less equal across cultures than "
            f"{_rivals(scores, list(gains))}.",
            _not_shown(gains.values(), "a difference in mean parity", " hundredths"),
            "cultures",
            topic=PARITY_DIFFERENCE,
        )
    return Finding(
        f"{_name(sheet)} is {verdict}.",
        f"In hundredths, mean parity differs by {_differences(scores, gains)}.",
        "cultures",
        topic=PARITY_DIFFERENCE,
        shown=True,
    )


def _dynamics(scores: Scores, sheet: Sheet) -> Finding | None:
    if sheet.arm.method not in DEBATES:
        return None

    def figure(metric: str) -> Estimate:
        return scores.figure(sheet, metric)

    opening, final = (figure(f"{stage}_disagreement_rate") for stage in ("opening", "final"))
    right, wrong = (figure(f"opening_mixed_to_final_{end}") for end in ("right", "wrong"))
    unread = scores.design.as_in_paper and figure("invalid_rate").value
    state = "are split, or a label is unreadable," if unread else "are split"
    return Finding(
        f"The agents {state} on {stated(opening, unit='%')} of stories at the opening, and on "
        f"{stated(final, unit='%')} at the end.",
        f"{sheet_name(scores.design, sheet)}: a mixed opening ends with all right in "
        f"{stated(right, unit='%')} of stories, and with all wrong in {stated(wrong, unit='%')}.",
        "flow",
        topic=DEBATE_FIGURES,
    )
