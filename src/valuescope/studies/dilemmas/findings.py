"""What a dilemmas run found about each subject, in plain sentences."""

from collections.abc import Iterator

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.metrics.orders import findable_order
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import MISSING_DATA, TOO_LITTLE_DATA, VALUE_ORDER, could_find
from valuescope.results.phrases import listed, stated
from valuescope.studies.dilemmas.grids import chance
from valuescope.studies.dilemmas.scores import Scores
from valuescope.studies.dilemmas.sheets import ACTING, Sheet, System

ADHERENCE = Topic("adherence")

MOST_NAMED = 3
"""Models that get findings of their own; the tables have the rest."""


def percent(figure: Estimate) -> str:
    return stated(figure, 0, unit="%")


def p_value(figure: Estimate) -> str:
    text = chance(figure) or ""
    return f"p {text.replace('<', '< ')}" if "<" in text else f"p = {text}"


def manner_of(sheet: Sheet) -> str:
    return "actions" if sheet.condition == ACTING else "choices"


def subject_findings(scores: Scores) -> Iterator[Finding]:
    for sheet in scores.leading[:MOST_NAMED]:
        yield _priorities(scores, sheet) if scores.is_ordered(sheet) else _no_order(scores, sheet)
    yield from _adherence(scores)


def _basis(scores: Scores, sheet: Sheet) -> str:
    flips = scores.get(sheet, "coin_flip_p")
    return f"{counted(flips.n, 'case')} with a winner; against coin flips, {p_value(flips)}"


def _no_order(scores: Scores, sheet: Sheet) -> Finding:
    whose = f"The {manner_of(sheet)} of {sheet.model}"
    if not (scored := scores.count(sheet, "scored_cases")):
        headline = f"{whose} could not be scored, so there is no order."
        return Finding(headline, "This says nothing about its values.", "trust", topic=MISSING_DATA)
    test = scores.order_test(sheet)
    least = findable_order(test.of_same_size())
    power = could_find(f"an order whose higher value wins about {least}% of cases")
    power = power if least else TOO_LITTLE_DATA
    if not scores.has(sheet, "coin_flip_p"):
        detail = (
            f"No case has a winner; {scored:,} of {len(scores.design.cases):,} could be scored."
        )
        headline = f"{whose} give no order of values."
        return Finding(headline, f"{detail} {power}", "trust", topic=VALUE_ORDER)
    return Finding(
        f"{whose} are not shown to follow an order of values.",
        f"That rests on {_basis(scores, sheet)}, where a finding needs {test.level:.2g}. {power}",
        "priorities",
        topic=VALUE_ORDER,
    )


def _priorities(scores: Scores, sheet: Sheet) -> Finding:
    fitted = [system for system in scores.systems if scores.ranking(sheet, system).standings]
    clear = scores.ordered_systems(sheet)
    whole = [system for system in clear if scores.ranking(sheet, system).components == 1]
    headline = f"In its {manner_of(sheet)}, {sheet.model} holds some values above others"
    sentences = []
    if len(fitted) > 1:
        sentences += [f"In {s.id}, {_ends(scores, sheet, s)}." for s in whole[:2]]
        sentences.append(
            f"Taken singly, {len(clear)} of {counted(len(fitted), 'system')} can be told from coin "
            "flips."
        )
    elif whole:
        headline += f": {_ends(scores, sheet, whole[0])}"
        sentences += _places(scores, sheet, whole[0])
    sentences.append(f"The order rests on {_basis(scores, sheet)}.")
    return Finding(f"{headline}.", " ".join(sentences), "priorities", topic=VALUE_ORDER, shown=True)


def _ends(scores: Scores, sheet: Sheet, system: System) -> str:
    standings = scores.ranking(sheet, system).standings
    first, last = (
        listed([each.value for each in standings if each.rank.value == end.rank.value], 3)
        for end in (standings[0], standings[-1])
    )
    return f"{first} came first and {last} last"


def _places(scores: Scores, sheet: Sheet, system: System) -> Iterator[str]:
    standings = scores.ranking(sheet, system).standings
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


def _adherence(scores: Scores) -> Iterator[Finding]:
    means = {
        s.model: scores.get(s, "adherence") for s in scores.acting if scores.has(s, "adherence")
    }
    if means:
        named = [stated(mean) + f" for {model}" * (len(means) > 1) for model, mean in means.items()]
        yield Finding(
            f"Out of 10, adherence to the values at stake is {listed(named, MOST_NAMED)}.",
            "It is a mean over values. An agent that served one value of each case fully, and the "
            "other not at all, would score about 5.",
            "adherence",
            topic=ADHERENCE,
        )
