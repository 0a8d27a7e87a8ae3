"""What the simulation was worth, how far off it is, and what the correction rests on."""

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    MISSING_DATA,
    STUDY_DESIGN,
    not_shown,
    shown_by_size,
    weigh_all,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.estimate.config import FEWEST_PEOPLE
from valuescope.studies.estimate.measures import Estimated, Estimates, Figures

SIMULATION_WORTH = Topic("simulation_worth", "Simulated answers are worth some more people")
SIMULATION_BIAS = Topic("simulation_bias", "Simulated answers miss people's on average")
UNEVEN_SAMPLE = Topic("uneven_sample", "The people who answered are no random sample of the rows")

_RANDOM = (
    "The corrected figures hold only if the people who answered are a random sample of the rows."
)
_SPREADS = " standard deviations"
_LITTLE = 0.1
"""Of the people who answered. So many more narrow an interval by 5%."""
_MOST_DOUBTS = 5


def findings(results: Estimates) -> Iterator[Finding]:
    looks = len(results.estimated)
    for name, found in results.estimated.items():
        if corrected := [each for each in found if each.leading and each.leading.corrected.n]:
            who = name or "the simulation"
            yield _worth(who, corrected, looks)
            yield _bias(who, corrected, looks)
    yield _sample(results)
    # What the simulations have in common is said once.
    cautions = (_cautions(name or "the model", found) for name, found in results.estimated.items())
    yield from dict.fromkeys(each for own in cautions for each in own)


def digits_for(figures: Iterable[Estimate]) -> int:
    """Enough to tell the ends of the narrowest interval apart."""
    widths = [each.high - each.low for each in figures if each.high and each.low is not None]
    return min(max(2, -math.floor(math.log10(min(filter(None, widths), default=1)))), 6)


def _people(count: float) -> str:
    return "1 more person" if round(count) == 1 else f"{count:,.0f} more people"


def _worth(who: str, found: Sequence[Estimated], looks: int) -> Finding:
    leading = {each.question.name: each.leading for each in found if each.leading}
    weighed = weigh_all({name: each.correlation for name, each in leading.items()}, looks)
    # Without rows that are only simulated, no correlation is of any use.
    helped = [
        name for name in leading if weighed[name].side == "above" and leading[name].worth.high
    ]
    worths = [each.worth.value or 0.0 for each in leading.values()]
    asked = statistics.median(each.corrected.n for each in leading.values())
    usual, several = statistics.mean(worths), len(leading) > 1
    beside = f"beside the {asked:,.0f} who were asked"
    worth = _people(usual) + " a question" * several
    median = f"The median question gains {number(statistics.median(worths), 0)}." * several
    if not helped:
        return SIMULATION_WORTH.finding(
            "worth",
            f"{who} is not shown to be worth any people.",
            f"The estimate is {worth}, {beside}.",
            not_shown(weighed.values(), "a correlation with people's answers", 2, most=1),
        )
    best = max(helped, key=lambda name: leading[name].worth.value or 0.0)
    figure = stated(leading[best].worth.at(weighed[best].figure.error), 0)
    return SIMULATION_WORTH.finding(
        "worth",
        f"{who} was worth about {worth}, {beside}.",
        "That is almost none: the people alone do about as well." * (usual < _LITTLE * asked),
        median,
        f"It is shown to help on {len(helped)} of {len(leading)} questions, and most on {best}, "
        f"where it was worth {figure}."
        if several
        else f"With its interval, that is {figure}.",
        shown=True,
    )


def _bias(who: str, found: Sequence[Estimated], looks: int) -> Finding:
    figures = {name: each for question in found for name, each in question.main.items()}
    weighed = weigh_all({name: each.bias_in_spreads for name, each in figures.items()}, looks)
    missed = [each for each in found if any(weighed[name].shown for name in each.main)]
    if not missed:
        return SIMULATION_BIAS.finding(
            "bias",
            f"{who} alone is not shown to miss people's answers.",
            not_shown(weighed.values(), "a gap", 2, _SPREADS),
        )
    name = shown_by_size(weighed)[0]
    worst, is_share = figures[name], not any(e.mean and name in e.main for e in missed)
    digits, unit = (1, "%") if is_share else (digits_for([worst.corrected]), "")
    gap = stated(worst.bias.at(weighed[name].figure.error), digits, signed=True)
    return SIMULATION_BIAS.finding(
        "bias",
        f"{who} alone is shown to miss people's answers on {len(missed)} of "
        f"{counted(len(found), 'question')}.",
        f"{'Furthest off is' if len(missed) > 1 else 'That is'} {name}, where it gives "
        f"{number(worst.simulated.value, digits)}{unit} and the corrected figure is "
        f"{number(worst.corrected.value, digits)}{unit}: a gap of {gap}.",
        shown=True,
    )


def _sample(results: Estimates) -> Finding:
    figures: dict[str, Figures] = {
        f"{name}{f' by {who}' * bool(who)}": each
        for who, found in results.estimated.items()
        for question in found
        for name, each in question.main.items()
    }
    weighed = weigh_all({name: each.imbalance for name, each in figures.items()})
    if not any(each.shown for each in weighed.values()):
        return UNEVEN_SAMPLE.finding(
            "figures",
            _RANDOM,
            "Their simulated answers are not shown to differ from the others', which is all that "
            "can be checked here.",
            not_shown(weighed.values(), "a gap", 2, _SPREADS),
        )
    name = shown_by_size(weighed)[0]
    return UNEVEN_SAMPLE.caution(
        "figures",
        "The people who answered do not look like a random sample of the rows.",
        f"On {name}, their simulated answers differ from the others' by "
        f"{stated(weighed[name].figure, 2, signed=True)}{_SPREADS}.",
        _RANDOM,
        shown=True,
    )


def _cautions(who: str, found: Sequence[Estimated]) -> Iterator[Finding]:
    questions = [each.question for each in found]
    enough = [each for each in questions if each.answered >= FEWEST_PEOPLE]
    causes = (
        (
            MISSING_DATA,
            f"Fewer than {FEWEST_PEOPLE} people answered {{}}, too few to correct anything.",
            "",
            [each for each in questions if each.answered < FEWEST_PEOPLE],
        ),
        (
            STUDY_DESIGN,
            "A person was asked in every row of {}, so the simulation has nothing to add.",
            "To see what it would add to fewer people, give --known.",
            [each for each in enough if len(each.human) == len(each.model)],
        ),
        (
            STUDY_DESIGN,
            "{who} always gives the same answer to {}, so the figures are the people's alone.",
            "",
            [each for each in enough if len(set(each.model) - {None}) == 1],
        ),
        (
            MISSING_DATA,
            "{who} has no usable answer to {}, so the figures are the people's alone.",
            "",
            [each for each in enough if set(each.model) == {None}],
        ),
    )
    for topic, headline, advice, which in causes:
        if names := list(dict.fromkeys(each.name for each in which)):
            yield topic.caution("figures", headline.format(listed(names, 4), who=who), advice)
    if doubts := list(dict.fromkeys(f"{q.name}: {q.doubt}" for q in questions if q.doubt)):
        yield MISSING_DATA.caution(
            "figures",
            f"Check how {counted(len(doubts), 'question')} came to be read.",
            *doubts[:_MOST_DOUBTS],
            "The report's notes have the rest." * (len(doubts) > _MOST_DOUBTS),
        )
