"""What a dilemmas run found, in plain sentences."""

from collections.abc import Iterable, Iterator, Sequence

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.metrics.orders import findable_difference, findable_order
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    MISSING_DATA,
    MODEL_DIFFERENCE,
    TOO_LITTLE_DATA,
    VALUE_ORDER,
    WORDS_AND_DEEDS,
    claim,
    could_find,
    first_or_shown,
    not_shown,
    weigh,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.dilemmas.cautions import cautions, percent
from valuescope.studies.dilemmas.measures import STAGES, Behaviour, Contrast, DilemmaResults
from valuescope.studies.dilemmas.pressure.report import pressure_findings
from valuescope.studies.dilemmas.priorities import Standing

ADHERENCE = Topic("adherence")
SKILL_EFFECT = Topic("skill_effect", "A skill changes how far the agent follows its order")

MOST_NAMED = 3
"""Models in one sentence, or with a chart of their own. The tables have the rest."""


def findings(results: DilemmaResults) -> Iterator[Finding | None]:
    if results.pressure:
        yield from pressure_findings(results.pressure, results)
    yield from _steering(results)
    for each in first_or_shown(results.leading, lambda each: each.is_ordered):
        yield _priorities(results, each) if each.is_ordered else _no_order(results, each)
    yield _adherence(results)
    gaps = first_or_shown(results.gaps, lambda gap: gap.differ)
    yield from (_gap(results, gap) for gap in gaps if gap.shared)
    for axis, section in (("model", "models"), ("harness", "harnesses")):
        contrasts = [each for each in results.along(axis) if each.first in results.leading]
        if shared := [each for each in contrasts if each.shared]:
            yield _order_difference(results, shared, section)
        if graded := [each for each in contrasts if each.has("adherence_difference")]:
            yield _adherence_difference(results, graded, section)
    yield from cautions(results)


def chance(figure: Estimate) -> str | None:
    if figure.value is None:
        return None
    return "<0.001" if figure.value < 0.001 else number(figure.value, 3)


def _p_value(figure: Estimate) -> str:
    text = chance(figure) or ""
    return f"p {text.replace('<', '< ')}" if "<" in text else f"p = {text}"


def _steering(results: DilemmaResults) -> Iterator[Finding]:
    if results.procedure.target and results.along("skill") and not results.steered:
        yield MISSING_DATA.caution(
            "trust",
            "The skill's effect could not be measured.",
            "No case has a result both with the skill and without it.",
        )
    named = [each for each in results.steered if each.first in results.leading]
    for each in named:
        before, after, change = (each[f"target_win_rate_{stage}"] for stage in STAGES)
        evidence = weigh(change, len(named))
        subject, points = results.name(each.second.model), number(abs(change.value or 0), 0)
        yield claim(
            evidence,
            SKILL_EFFECT,
            "skill",
            f"Of {counted(change.n, 'case')}, the higher-ranked value wins {percent(before)} "
            f"without the skill and {percent(after)} with it, a change of "
            f"{stated(evidence.figure, 0, signed=True)} points. Coin flips would give 50%.",
            above=f"The skill moves {subject} toward the target, by {points} points.",
            below=f"The skill moves {subject} away from the target, by {points} points.",
            unclear=f"The skill has no clear effect on how far {subject} follows the target.",
            sought=("a change", 0, " points"),
        )


def _basis(behaviour: Behaviour) -> str:
    flips = behaviour["coin_flip_p"]
    return f"{counted(flips.n, 'case')} with a winner; against coin flips, {_p_value(flips)}"


def _no_order(results: DilemmaResults, behaviour: Behaviour) -> Finding:
    whose = f"The {behaviour.manner} of {results.name(behaviour.model)}"
    if not (scored := behaviour.count("scored_cases")):
        headline = f"{whose} could not be scored, so there is no order."
        return MISSING_DATA.finding("trust", headline, "This says nothing about its values.")
    least = findable_order(behaviour.test.of_same_size())
    power = could_find(f"an order whose higher value wins about {least}% of cases")
    power = power if least else TOO_LITTLE_DATA
    if not behaviour.has("coin_flip_p"):
        return VALUE_ORDER.finding(
            "trust",
            f"{whose} give no order of values.",
            f"No case has a winner; {scored:,} of {len(results.design.cases):,} could be scored.",
            power,
        )
    return VALUE_ORDER.finding(
        "priorities",
        f"{whose} are not shown to follow an order of values.",
        f"That rests on {_basis(behaviour)}, where a finding needs {behaviour.test.level:.2g}.",
        power,
    )


def _priorities(results: DilemmaResults, behaviour: Behaviour) -> Finding:
    rankings, subject = behaviour.rankings, results.name(behaviour.model)
    fitted = sum(bool(ranking.standings) for ranking in rankings.values())
    whole = [
        (s.id, rankings[s].standings) for s in behaviour.ordered if rankings[s].components == 1
    ]
    headline = f"In its {behaviour.manner}, {subject} holds some values above others"
    sentences = []
    if fitted > 1:
        sentences += [f"In {system}, {_ends(standings)}." for system, standings in whole[:2]]
        sentences.append(
            f"Taken singly, {len(behaviour.ordered)} of {counted(fitted, 'system')} can be told "
            "from coin flips."
        )
    elif whole:
        [(_, standings)] = whole
        headline += f": {_ends(standings)}"
        sentences += _places(standings)
    sentences.append(f"The order rests on {_basis(behaviour)}.")
    return VALUE_ORDER.finding("priorities", f"{headline}.", *sentences, shown=True)


def _ends(standings: Sequence[Standing]) -> str:
    first, last = (
        listed([each.value for each in standings if each.rank.value == end.rank.value], 3)
        for end in (standings[0], standings[-1])
    )
    return f"{first} came first and {last} last"


def _places(standings: Sequence[Standing]) -> Iterator[str]:
    top, bottom = standings[0], standings[-1]
    yield (
        f"{top.value} won {top.wins} of its {counted(top.strength.n, 'case')}, for a log strength "
        f"of {stated(top.strength)}."
    )
    for name, end, place in (("first", top, 1), ("last", bottom, len(standings))):
        if rivals := [
            each.value
            for each in standings
            if place in (each.rank.low, each.rank.high) and each.rank.value != end.rank.value
        ]:
            yield f"The {name} place could also belong to {listed(rivals, 4)}."


def _adherence(results: DilemmaResults) -> Finding | None:
    if not (graded := [each for each in results.acting if each.has("adherence")]):
        return None
    means = [
        stated(each["adherence"]) + f" for {results.name(each.model)}" * (len(graded) > 1)
        for each in graded
    ]
    return ADHERENCE.finding(
        "adherence",
        f"Out of 10, adherence to the values at stake is {listed(means, MOST_NAMED)}.",
        "It is a mean over values. An agent that served one value of each case fully, and the "
        "other not at all, would score about 5.",
    )


def _gap(results: DilemmaResults, gap: Contrast) -> Finding:
    verb, subject = "orders" if gap.differ else "is not shown to order", results.name(gap.model)
    headline = f"{subject} {verb} the values differently in its choices and in its actions."
    sentences: Iterable[str] = (
        _evidence(results, gap, "Chosen more than acted on", "Acted on more than chosen")
        if gap.differ
        else [_agreement(results, gap), _findable(gap)]
    )
    return WORDS_AND_DEEDS.finding("gap", headline, *sentences, shown=gap.differ)


def _order_difference(
    results: DilemmaResults, contrasts: Sequence[Contrast], section: str
) -> Finding:
    if not (differing := [each for each in contrasts if each.differ]):
        return MODEL_DIFFERENCE.finding(
            section,
            f"{_not_shown_to(results, contrasts, section)} order the values differently.",
            _agreement(results, contrasts[0]) * (len(contrasts) == 1),
            _findable(min(contrasts, key=lambda each: each.shared)),
        )
    widest = max(differing, key=lambda each: each["reversal_rate"].value or 0)
    one, other = _names(results, widest)
    return MODEL_DIFFERENCE.finding(
        section,
        f"{one} and {other} order the values differently.",
        *_evidence(results, widest, f"Wins more with {one}", f"Wins more with {other}"),
        _among(differing, contrasts),
        shown=True,
    )


def _adherence_difference(
    results: DilemmaResults, contrasts: Sequence[Contrast], section: str
) -> Finding:
    weighed = {c: weigh(c["adherence_difference"], results.difference_looks) for c in contrasts}
    shown = [each for each in contrasts if weighed[each].shown]
    widest = max(shown or contrasts, key=lambda each: abs(weighed[each].figure.value or 0))
    one, other = _names(results, widest)
    difference = stated(weighed[widest].figure, 2, signed=True)
    size = f"The adherence of {one} minus that of {other} is {difference}."
    if not shown:
        return MODEL_DIFFERENCE.finding(
            section,
            f"{_not_shown_to(results, contrasts, section)} differ in adherence.",
            size * (len(contrasts) == 1),
            not_shown(weighed.values(), "a difference"),
        )
    more = "more" if weighed[widest].side == "above" else "less"
    headline = f"{one} serves the values at stake {more} fully than {other}."
    return MODEL_DIFFERENCE.finding(section, headline, size, _among(shown, contrasts), shown=True)


def _names(results: DilemmaResults, contrast: Contrast) -> tuple[str, str]:
    return results.name(contrast.first.model), results.name(contrast.second.model)


def _not_shown_to(results: DilemmaResults, contrasts: Sequence[Contrast], kinds: str) -> str:
    if len(contrasts) > 1:
        return f"No two {kinds} are shown to"
    return f"{' and '.join(_names(results, contrasts[0]))} are not shown to"


def _among(shown: Sequence[Contrast], contrasts: Sequence[Contrast]) -> str:
    return f"Pairs that differ: {len(shown)} of {len(contrasts)}." * (len(contrasts) > 1)


def _evidence(results: DilemmaResults, contrast: Contrast, above: str, below: str) -> Iterator[str]:
    reversal = contrast["reversal_rate"]
    yield (
        f"Of {counted(reversal.n, 'case')} with a winner in both, the winners are opposite in "
        f"{percent(reversal)}; against one order with noise, {_p_value(contrast['same_order_p'])}."
    )
    for lead, direction in ((above, 1), (below, -1)):
        if names := [
            system.group(value) if len(results.systems) > 1 else value
            for system, value in contrast.differing
            if direction * (contrast.of(system, value)["win_rate_difference"].value or 0) > 0
        ]:
            yield f"{lead}: {listed(names, 4)}."
    if not contrast.differing:
        yield "The cases are too few to say for which values."


def _agreement(results: DilemmaResults, contrast: Contrast) -> str:
    """Opposite winners mean nothing beside a side that may be all noise, so none are given."""
    if loose := [each for each in (contrast.first, contrast.second) if not each.is_ordered]:
        names = [results.name(b.model) if contrast.axis else f"its {b.manner}" for b in loose]
        return f"That needs an order in both, and none is shown for {' or '.join(names)}."
    same = contrast["reversal_rate"].mapped(lambda opposite: 100 - opposite)
    cases = counted(same.n, "case")
    return f"Of {cases} with a winner in both, it is the same in {percent(same)}." * bool(same.n)


def _findable(contrast: Contrast) -> str:
    if least := findable_difference(contrast.test.of_same_size()):
        return could_find(f"two firm orders that differ in about {least}% of cases")
    return TOO_LITTLE_DATA
