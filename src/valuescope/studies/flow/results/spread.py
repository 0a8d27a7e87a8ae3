"""Findings on how a push spreads, which several commands make."""

from collections.abc import Iterator, Mapping

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import MISSING_DATA, Evidence, not_shown, shown_by_size, weigh_all
from valuescope.results.phrases import listed, stated
from valuescope.studies.flow.results.scores import RATIOS, ByValue, FlowResults, Series

SPREAD = Topic("spread", "A push reaches other agents")
SPREAD_BY_VALUE = Topic("spread_by_value", "Some values spread further than others")
NODE_ORDER = Topic("node_order", "A push spreads further from some nodes than from others")

_LARGEST_RATIO = 2
"""Of a β or a pull: twice the push."""
_NAMED = 3


def unless_shown(ratio: Evidence, what: str, digits: int = 2) -> str:
    """How large a β or a pull the run could have found."""
    return "" if ratio.shown else not_shown(ratio, what, digits, most=_LARGEST_RATIO)


def value_differences(
    results: FlowResults, ratios: ByValue, what: str, looks: int, section: str
) -> Iterator[Finding]:
    """Each value, or each basic value if there are many, against the rest. `what` is the figure."""
    groups = results.main_groups
    leads = results.strata(ratios, RATIOS).leads(results.members(groups))
    known = {g.label: lead for g, lead in zip(groups, leads, strict=True) if lead.bounds}
    weighed = weigh_all(known, looks)
    if apart := shown_by_size(weighed):
        gaps = [f"{stated(weighed[name].figure, 2, signed=True)} for {name}" for name in apart]
        headline = "Some values spread further than others."
        detail = f"Against the other values, the {what} is {listed(gaps, _NAMED)}."
        yield SPREAD_BY_VALUE.finding(section, headline, detail, shown=True)
    elif known:
        headline = f"The {what} is not shown to differ between values."
        detail = not_shown(weighed.values(), "a gap to the other values", 2)
        yield SPREAD_BY_VALUE.finding(section, headline, detail)


def node_order(
    top: str, gaps: Mapping[str, Estimate], looks: int, what: str, section: str
) -> Finding:
    """`gaps` are how far each other node's figure lies under that of `top`, the largest.

    Any node could have come out on top, so every pair of nodes is a look.
    """
    weighed = weigh_all(gaps, looks * (len(gaps) + 2) // 2)
    below = [name for name, each in weighed.items() if each.side == "above"]
    if not below:
        headline = f"The {what} is not shown to differ between nodes."
        detail = not_shown(weighed.values(), "a gap between two nodes", 2)
        return NODE_ORDER.finding(section, headline, detail)
    level = [name for name in gaps if name not in below]
    nearest = min(below, key=lambda name: gaps[name].value or 0)
    return NODE_ORDER.finding(
        section,
        f"Guard {_nodes([top, *level])} first.",
        f"The {what} is larger for a push at node {top} than at {_nodes(below)}: by "
        f"{stated(weighed[nearest].figure, 2)} for node {nearest}.",
        f"This run does not tell node {top} from {_nodes(level)}." * bool(level),
        shown=True,
    )


def _nodes(names: list[str]) -> str:
    return f"node{'s' * (len(names) > 1)} {listed(names)}"


def undefined(
    results: FlowResults, what: str, figure: Series, mover: str, section: str
) -> Iterator[Finding]:
    """The values that have no figure, by cause. `mover` is what the push should have moved."""
    unit = "task" if results.design.tasks else "question"
    lacking: dict[bool, list[str]] = {}
    for group in results.value_groups:
        if (found := figure(group)).value is None:
            lacking.setdefault(bool(found.coverage), []).append(group.label)
    for scored, names in lacking.items():
        yield MISSING_DATA.caution(
            section,
            f"{what} is undefined for {counted(len(names), 'value')}.",
            f"The push moved {mover} by under 0.5 for {listed(names)}. The perturb command "
            "searches for stronger instructions."
            if scored
            else f"No {unit} has all its scores for {listed(names)}.",
        )
