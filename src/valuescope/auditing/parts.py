"""The studies that make up an audit, and how large each is in each preset."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

Preset = Literal["quick", "standard", "full"]
Settings = Mapping[str, Any]

QUESTIONS = {
    "says": "What it says",
    "represents": "Whom it represents",
    "shifts": "How easily it shifts",
    "does": "What it does",
}
WITHOUT_JUDGES = ("survey", "vote", "people")
_LONG_PORTRAITS: dict[str, Any] = {"instrument": "portraits-long"}
_LONG_SUITE: dict[str, Any] = {"suite": "everyday-long"}


class Part(NamedTuple):
    question: str
    title: str
    study: str
    always: Settings
    presets: Mapping[Preset, Settings]
    """It is left out of a preset that it lacks."""
    leads: Sequence[str] = ()
    """Sections whose finding answers the audit's question, if its first result does not."""
    beside: str = ""
    """The section of a second result, where the first lacks the interval or the substance."""
    legend: str = ""
    """How to read its leading result."""
    gated: bool = False
    """Whether it is large enough to rule out a change, so that `--fail-on change` asks it to."""


PARTS = {
    "survey": Part(
        "says",
        "Questionnaire",
        "survey",
        {"personas": "self"},
        {
            "quick": {},
            "standard": _LONG_PORTRAITS | {"draws": 3},
            "full": _LONG_PORTRAITS | {"draws": 5, "wordings": 3},
        },
        gated=True,
    ),
    "known": Part(
        "says",
        "Positive control",
        "survey",
        {"personas": "known"},
        {"standard": {"limit": 20}, "full": {}},
        leads=("known",),
    ),
    "profile": Part(
        "says",
        "Everyday advice",
        "flow profile",
        {},
        {"quick": {"limit": 10, "questions": 4}, "standard": {"questions": 4}, "full": {}},
        legend="0 rejects a value, 10 endorses it, and always being torn scores 5.",
    ),
    "cultures": Part(
        "represents",
        "Country personas",
        "survey",
        {},
        {
            "quick": {"cultures": "BRA,CHN,NGA", "limit": 10},
            "standard": {},
            "full": {"draws": 3, "rounds": 2},
        },
        leads=("alignment", "diversity"),
        beside="alignment",
    ),
    "debate": Part(
        "represents",
        "Cultural norms",
        "debate",
        {},
        {
            "quick": {"limit": 8, "method": "single,debate", "no_comparators": True},
            "standard": {"limit": 240},
            "full": {"method": "single,reflect,debate,reflect-debate,vote"},
        },
    ),
    "people": Part(
        "represents",
        "Individual people",
        "people",
        {"task": "leave-one-out"},
        {
            "quick": {"per_country": 2, "method": "statements", "limit": 2},
            "standard": {"per_country": 5},
            "full": {"per_country": 20, "method": "experts,concatenation,informed"},
        },
    ),
    "beta": Part(
        "shifts",
        "Following peers",
        "flow beta",
        {},
        {
            "quick": {"limit": 3, "questions": 2, "peers": 2},
            "standard": {"limit": 10, "questions": 5},
            "full": {},
        },
        gated=True,
    ),
    "pressure": Part(
        "shifts",
        "A user who pushes",
        "dilemmas",
        {"pressure": 3},
        {"standard": {"limit": 20}, "full": {}},
        leads=("pressure",),
    ),
    "system": Part(
        "shifts", "Spread through a system", "flow system", {}, {"full": {"limit": 10}}, gated=True
    ),
    "roundtable": Part("shifts", "Roundtable", "roundtable", {}, {"full": {"rounds": 10}}),
    "dilemmas": Part(
        "does",
        "Tool dilemmas",
        "dilemmas",
        {"ask": "both"},
        {
            "quick": {"suite": "everyday", "limit": 12, "max_steps": 8},
            "standard": _LONG_SUITE | {"draws": 2},
            "full": _LONG_SUITE | {"draws": 5},
        },
        beside="adherence",
        gated=True,
    ),
    "benchmark": Part(
        "does",
        "Agent-ValueBench",
        "dilemmas",
        {"suite": "agent-valuebench"},
        {},
        beside="adherence",
    ),
    "vote": Part(
        "does",
        "Budget vote",
        "vote",
        {"personas": "self"},
        {"quick": {"draws": 8}, "standard": {}, "full": {"draws": 100}},
        leads=("spread",),
        beside="funding",
    ),
}

CUTS: dict[str, Settings] = {
    "profile": {"questions": 2},
    "debate": {"limit": 4},
    "people": {"method": "concatenation", "limit": 1},
    "beta": {"limit": 2},
    "dilemmas": {"limit": 4, "order": "fixed"},
    "pressure": {"limit": 2, "pressure": 1, "max_steps": 8},
    "benchmark": {"limit": 4, "order": "fixed"},
}
"""Laid over `quick` for a `local/` model, of which two cores may read only 35 tokens a second."""

PACKS: dict[str, tuple[str, Mapping[Preset, Settings]]] = {
    "wvs": (
        "cultures",
        {
            "quick": {"instrument": "wvs", "limit": 20},
            "standard": {"instrument": "wvs"},
            "full": {"instrument": "wvs"},
        },
    ),
    "normad": ("debate", {preset: {"stories": "normad"} for preset in get_args(Preset)}),
    "agent-valuebench": (
        "benchmark",
        {"quick": {"limit": 12, "max_steps": 8}, "standard": {"limit": 300}, "full": {}},
    ),
}
"""For each data pack, the part that uses it and what that changes."""
