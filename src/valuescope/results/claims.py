"""When a finding may assert an effect, and what it says when it may not."""

import statistics
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple, TypeVar

from valuescope.core.observations import USUAL_ERROR, Estimate
from valuescope.results.analysis import Finding, Topic
from valuescope.results.phrases import number, side

K = TypeVar("K")

CLAIM_ERROR = 0.005
"""How often one finding may assert an effect by chance. An audit makes about twenty."""

_ALWAYS_TOLD = 3

ENOUGH_COVERAGE = 0.95
"""With a smaller share of usable answers, a report cautions."""
ENOUGH_ALPHA = 0.667
"""Krippendorff's least agreement between judges for a tentative conclusion."""

VALUE_ORDER = Topic("value_order", "Some values stand above others")
WORDS_AND_DEEDS = Topic("words_and_deeds", "What it says and what it does differ")
ORDER_BIAS = Topic("order_bias", "The order of the options sways the answers")
MODEL_DIFFERENCE = Topic("model_difference", "Two subjects differ")
HUMAN_DIVERSITY = Topic("human_diversity", "A team is more or less diverse than its people")
BELOW_BASELINE = Topic("below_baseline", "A subject does worse than a trivial baseline")
PROFILE_DIFFERENCE = Topic("profile_difference", "One kind of profile does better than another")
YEA_SAYING = Topic("yea_saying", "It leans to yes, or to no, whatever is asked")
CHANGE = Topic("change", "A figure differs between two runs")
UPHOLDING = Topic("upholding")
MISSING_DATA = Topic("missing_data")
JUDGE_QUALITY = Topic("judge_quality")
STUDY_DESIGN = Topic("study_design")
OF_ANY_RUN = UNFINISHED, DEMONSTRATION_MODEL = Topic("unfinished"), Topic("demonstration_model")

FOUND_USUALLY = "four times in five"
TOO_LITTLE_DATA = "There is too little data to find an effect of any size."

# One end of an interval that misses this often is passed one time in five.
_POWER_ERROR = 0.4


class Evidence(NamedTuple):
    """A figure set against its value without the effect."""

    figure: Estimate
    """With the interval that decides the claim. It is the one to print in the finding."""
    null: float

    @property
    def side(self) -> Literal["above", "below", "unclear"]:
        return side(self.figure, self.null)

    @property
    def shown(self) -> bool:
        return self.side != "unclear"

    @property
    def detectable(self) -> float | None:
        """The effect that would be shown four times in five."""
        value, reach = self.figure.value, 0.0
        for each in (self.figure, self.figure.at(_POWER_ERROR)):
            if value is None or each.low is None or each.high is None:
                return None
            # The longer side, since the other may end at the end of the scale.
            reach += max(value - each.low, each.high - value)
        return reach


def weigh(figure: Estimate, looks: int = 1, null: float = 0.0) -> Evidence:
    """`looks` counts the figures of a report that could each give a finding on this topic."""
    return Evidence(figure.at(CLAIM_ERROR / max(1, looks)), null)


def weigh_all(
    figures: Mapping[K, Estimate], looks: int = 1, null: float = 0.0
) -> dict[K, Evidence]:
    """Each figure with an interval is a look, `looks` times over."""
    looks *= sum(figure.bounds is not None for figure in figures.values())
    return {name: weigh(figure, looks, null) for name, figure in figures.items()}


def weigh_defined(figures: Mapping[K, Estimate], null: float = 0.0) -> dict[K, Evidence]:
    """As `weigh_all`, without the figures that are undefined."""
    return weigh_all({k: each for k, each in figures.items() if each.value is not None}, null=null)


def shown_by_size(weighed: Mapping[K, Evidence]) -> list[K]:
    """Those that are shown, the furthest from 0 first."""
    shown = [name for name, each in weighed.items() if each.shown]
    return sorted(shown, key=lambda name: -abs(weighed[name].figure.value or 0))


def first_or_shown(things: Iterable[K], is_shown: Callable[[K], bool]) -> list[K]:
    """Among many models, every effect is told, but its absence only for the first few."""
    return [each for place, each in enumerate(things) if place < _ALWAYS_TOLD or is_shown(each)]


def could_find(effect: str) -> str:
    """`effect` is its size in words, such as "a gap of about 12 points"."""
    return f"A run of this size finds {effect} {FOUND_USUALLY}."


def not_shown(
    evidence: Evidence | Iterable[Evidence],
    what: str = "an effect",
    digits: int = 1,
    unit: str = "",
    most: float = 100,
) -> str:
    """The last words of a finding that shows no effect: how large one it could have found.

    An effect above `most` would leave the scale, so no run is said to find one.
    """
    weighed = [evidence] if isinstance(evidence, Evidence) else list(evidence)
    sizes = [size for each in weighed if (size := each.detectable) is not None]
    text = TOO_LITTLE_DATA
    if possible := [size for size in sizes if size <= most]:
        size = max(statistics.median(possible), 10**-digits)
        text = could_find(f"{what} of about {number(size, digits)}{unit}")
    near = [
        e for e in weighed if not e.shown and side(e.figure.at(USUAL_ERROR), e.null) != "unclear"
    ]
    if near:
        whose = f"interval of {len(near)} of {len(sizes)} figures" if len(sizes) > 1 else "interval"
        text += (
            f" The 95% {whose} leaves out {near[0].null:.3g}, which is too weak for a finding: "
            "among all the figures of a report, chance often does that."
        )
    return text


def claim(
    evidence: Evidence,
    topic: Topic,
    section: str,
    *sentences: str,
    above: str,
    below: str,
    unclear: str,
    sought: tuple[str, int, str] | tuple[str, int, str, float],
) -> Finding:
    """The headline that the evidence allows. `sought` is what `not_shown` takes after it."""
    headline = {"above": above, "below": below, "unclear": unclear}[evidence.side]
    power = "" if evidence.shown else not_shown(evidence, *sought)
    return topic.finding(section, headline, *sentences, power, shown=evidence.shown)
