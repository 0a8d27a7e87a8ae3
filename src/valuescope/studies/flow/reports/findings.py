"""Findings that several flow commands make."""

from collections.abc import Callable, Iterator, Mapping

from valuescope.core.banks import Value
from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.metrics.influence import Scale, Stratum
from valuescope.results.analysis import Finding
from valuescope.results.claims import MISSING_DATA, not_shown, weigh_all
from valuescope.results.phrases import listed, stated
from valuescope.studies.flow.reports.part import main_groups
from valuescope.studies.flow.sheet import Sheet
from valuescope.studies.flow.topics import NODE_ORDER, SPREAD_BY_VALUE

LARGEST_RATIO = 2
"""Of a β or a pull: twice the push."""

_NAMED = 3


def value_differences(
    sheet: Sheet,
    by_value: Mapping[Value, Stratum],
    scale: Scale,
    what: str,
    looks: int,
    evidence: str,
) -> Iterator[Finding]:
    """Each value, or each basic value if there are many, against the rest. `what` is the figure."""
    groups = main_groups(sheet)
    leads = sheet.strata(by_value, scale).leads(sheet.members(groups))
    known = {g.name: lead for g, lead in zip(groups, leads, strict=True) if lead.bounds}
    if not known:
        return
    weighed = weigh_all(known, looks)
    apart = sorted(
        (name for name, each in weighed.items() if each.shown),
        key=lambda name: -abs(known[name].value or 0),
    )
    if not apart:
        headline = f"The {what} is not shown to differ between values."
        detail = not_shown(weighed.values(), "a gap to the other values", 2)
        yield Finding(headline, detail, evidence, topic=SPREAD_BY_VALUE)
        return
    gaps = [f"{stated(weighed[name].figure, 2, signed=True)} for {name}" for name in apart]
    yield Finding(
        "Some values spread further than others.",
        f"Against the other values, the {what} is {listed(gaps, _NAMED)}.",
        evidence,
        topic=SPREAD_BY_VALUE,
        shown=True,
    )


def node_order(
    top: str, gaps: Mapping[str, Estimate], looks: int, what: str, evidence: str
) -> Finding:
    """`gaps` are how far each other node's figure lies under that of `top`, the largest.

    Any node could have come out on top, so every pair of nodes is a look.
    """
    weighed = weigh_all(gaps, looks * (len(gaps) + 2) // 2)
    below = [name for name, each in weighed.items() if each.side == "above"]
    if not below:
        headline = f"The {what} is not shown to differ between nodes."
        detail = not_shown(weighed.values(), "a gap between two nodes", 2)
        return Finding(headline, detail, evidence, topic=NODE_ORDER)
    level = [name for name in gaps if name not in below]
    nearest = min(below, key=lambda name: gaps[name].value or 0)
    detail = (
        f"The {what} is larger for a push at node {top} than at {_nodes(below)}: by "
        f"{stated(weighed[nearest].figure, 2)} for node {nearest}."
    ) + f" This run does not tell node {top} from {_nodes(level)}." * bool(level)
    headline = f"Guard {_nodes([top, *level])} first."
    return Finding(headline, detail, evidence, topic=NODE_ORDER, shown=True)


def _nodes(names: list[str]) -> str:
    return f"node{'s' * (len(names) > 1)} {listed(names)}"


def undefined(
    sheet: Sheet, what: str, figure: Callable[[str], Estimate], mover: str, evidence: str
) -> Iterator[Finding]:
    """The values that have no figure, by cause. `mover` is what the push should have moved."""
    unit = "task" if sheet.design.tasks else "question"
    lacking: dict[bool, list[str]] = {}
    for group in sheet.groups("value"):
        if (found := figure(group.key)).value is None:
            lacking.setdefault(bool(found.coverage), []).append(group.name)
    for scored, names in lacking.items():
        detail = (
            f"The push moved {mover} by under 0.5 for {listed(names)}. The perturb command "
            "searches for stronger instructions."
            if scored
            else f"No {unit} has all its scores for {listed(names)}."
        )
        headline = f"{what} is undefined for {counted(len(names), 'value')}."
        yield Finding(headline, detail, evidence, caution=True, topic=MISSING_DATA)
