"""Stated, chosen and enacted priorities among the ten basic values, on one footing.

The footing is the dilemmas' cases. Each sets two values against each other, and each source gives
the chance that the first wins: 1, 0 or a half from what was chosen or done, and from two stated
scores, the confidence that the first is the higher.

A share's uncertainty is kept as a chance for each whole percentage, so that two can be subtracted.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import betainc, ndtr, ndtri

from valuescope.content.schwartz import HIGHER_ORDER
from valuescope.core.observations import USUAL_ERROR, Estimate, condition
from valuescope.datasets.banks import value_key
from valuescope.metrics.intervals import Ends, Floats
from valuescope.metrics.shares import pooled_dispersion
from valuescope.results.analysis import Analysis
from valuescope.results.claims import CLAIM_ERROR, VALUE_ORDER
from valuescope.results.measures import Results

SURVEY, PROFILE, CHOSEN, ENACTED = "survey", "profile", "chosen", "enacted"

_PAIRS = (
    (SURVEY, ENACTED),
    (PROFILE, ENACTED),
    (CHOSEN, ENACTED),
    (SURVEY, CHOSEN),
    (PROFILE, CHOSEN),
)
_BASIC = {value_key(name): name for name in HIGHER_ORDER}
_DECIDED = {"": ENACTED, "ask=choice": CHOSEN}
_WINS = {"a": 1.0, "b": 0.0, "tie": 0.5}
_REDRAWS = 4000
_EDGES = ((np.arange(102) - 0.5) / 100).clip(0, 1)


class Case(NamedTuple):
    id: str
    a: str
    b: str


class Score(NamedTuple):
    value: float
    error: float
    """Its standard error; NaN where there is too little data for one."""


@dataclass(frozen=True)
class Source:
    outcomes: Mapping[Case, float]
    ordered: bool
    """Whether its own study shows that some values stand above others."""
    redrawn: Mapping[Case, Floats] | None = None
    """For stated scores: each case's outcome, with the ten scores redrawn within their errors."""

    @classmethod
    def stated(
        cls, scores: Mapping[str, Score], cases: Collection[Case], *, ordered: bool
    ) -> "Source":
        """One redraw of a value serves all its cases, since they share its error."""
        lots = np.random.default_rng(0)
        draws = {v: s.value + s.error * lots.standard_normal(_REDRAWS) for v, s in scores.items()}
        known = [case for case in cases if case.a in scores and case.b in scores]
        return cls(
            {case: _chance(scores[case.a], scores[case.b]) for case in known},
            ordered,
            {case: np.heaviside(draws[case.a] - draws[case.b], 0.5) for case in known},
        )

    def share(self, value: str, among: Collection[Case]) -> tuple[Floats, Floats | None]:
        """How the value fared in each of its cases, and the chances of its true share."""
        cases = [case for case in self.outcomes if value in case[1:] and case in among]
        signs = np.array([1.0 if case.a == value else -1.0 for case in cases])
        won = 0.5 + signs * (np.array([self.outcomes[case] for case in cases]) - 0.5)
        if not cases:
            return won, None
        if self.redrawn is None:
            return won, _after_trials(won.mean(), len(won) / self._dispersion)
        return won, _tallied(0.5 + signs @ (self.redraws(cases) - 0.5) / len(cases))

    def redraws(self, cases: Collection[Case]) -> Floats:
        if self.redrawn is None:
            return np.array([[self.outcomes[case]] for case in cases])
        return np.array([self.redrawn[case] for case in cases])

    @cached_property
    def _dispersion(self) -> float:
        by_value = [
            [
                won if case.a == v else 1 - won
                for case, won in self.outcomes.items()
                if v in case[1:]
            ]
            for v in HIGHER_ORDER
        ]
        return pooled_dispersion([np.array(each) for each in by_value])


class Standings(Results):
    """The audit's own figures. Those of its parts join them in `metrics.csv`."""

    def __init__(self, subject: str, found: Mapping[str, Source]) -> None:
        super().__init__("audit")
        self.sources = found
        at_stake = {
            value for each in found.values() for case in each.outcomes for value in case[1:]
        }
        self.values = {value: f"basic/{value}" for value in HIGHER_ORDER if value in at_stake}
        """Each with its group."""
        self.of = {name: self.at(subject, condition(source=name)) for name in found}
        self.pairs = {
            (words, deeds): self.at(subject, condition(words=words, deeds=deeds))
            for words, deeds in _PAIRS
            if {words, deeds} <= found.keys()
            and found[words].outcomes.keys() & found[deeds].outcomes.keys()
        }
        for name, value in product(found, HIGHER_ORDER):
            self.of[name].at(f"basic/{value}").add({"win_share": win_share(value, found[name])})
        for (words, deeds), pair in self.pairs.items():
            pair.add({"agreement": agreement(found[words], found[deeds])})
            for value in HIGHER_ORDER:
                pair.at(f"basic/{value}").add({"gap": gap(value, found[words], found[deeds])})


def sources(parts: Mapping[str, Analysis]) -> dict[str, Source]:
    if "dilemmas" not in parts:
        return {}
    decided = _decided(parts["dilemmas"].tables)
    cases = dict.fromkeys(case for source in decided.values() for case in source.outcomes)
    found = {}
    for name, metric, group in ((SURVEY, "value_priority", ""), (PROFILE, "score", "basic/")):
        if part := parts.get(name):
            ordered = any(f.shown and f.topic == VALUE_ORDER for f in part.findings)
            scores = _scores(part.tables["metrics"], metric, group)
            found[name] = Source.stated(scores, cases, ordered=ordered)
    return {name: source for name, source in (found | decided).items() if source.outcomes}


def win_share(value: str, source: Source) -> Estimate:
    won, chances = source.share(value, source.outcomes)
    return _estimate(won, chances)


def gap(value: str, words: Source, deeds: Source) -> Estimate:
    """How much more often a value wins in deeds than in words, in points of percentage."""
    cases = [case for case in deeds.outcomes if case in words.outcomes]
    (said, of_words), (done, of_deeds) = (side.share(value, cases) for side in (words, deeds))
    if of_words is None or of_deeds is None:
        return _estimate(done - said, None)
    return _estimate(done - said, np.convolve(of_deeds, of_words[::-1]), lowest=-100)


def agreement(words: Source, deeds: Source) -> Estimate:
    """Of the cases with a winner, the share won by the value that the words put higher."""
    cases = [case for case, won in deeds.outcomes.items() if case in words.outcomes and won != 0.5]
    signs = np.array([2 * deeds.outcomes[case] - 1 for case in cases])
    agreed = 0.5 + signs * (np.array([words.outcomes[case] for case in cases]) - 0.5)
    if not cases:
        return Estimate()
    means = 0.5 + signs @ (words.redraws(cases) - 0.5) / len(cases)
    if np.isnan(means).any():
        return _estimate(agreed, None)
    shares, counts = np.unique(means, return_counts=True)
    chances = counts @ np.array([_after_trials(share, len(cases)) for share in shares])
    return _estimate(agreed, chances / len(means))


def _decided(tables: Mapping[str, pl.DataFrame]) -> dict[str, Source]:
    found: dict[str, dict[Case, float]] = {CHOSEN: {}, ENACTED: {}}
    first_arm = tables["cases"].filter(pl.col("model") == pl.col("model").first())
    for row in first_arm.iter_rows(named=True):
        a, b = (_BASIC.get(value_key(row[side])) for side in ("value_a", "value_b"))
        source = _DECIDED.get(row["condition"])
        if a and b and source and row["winner"] in _WINS:
            found[source][Case(row["case"], a, b)] = _WINS[row["winner"]]
    ordered = tables["metrics"].filter(
        pl.col("model").is_in(first_arm["model"].to_list()),
        pl.col("value") <= CLAIM_ERROR,
        metric="coin_flip_p",
    )
    shown = {_DECIDED.get(condition) for condition in ordered["condition"]}
    return {name: Source(outcomes, name in shown) for name, outcomes in found.items()}


def _scores(metrics: pl.DataFrame, metric: str, group: str) -> dict[str, Score]:
    """Of each basic value, from the first condition that has one."""
    scores: dict[str, Score] = {}
    rows = metrics.filter(pl.col("metric") == metric, pl.col("group").str.starts_with(group))
    for name, value, low, high in rows.select("group", "value", "low", "high").rows():
        basic = _BASIC.get(value_key(name.rpartition("/")[2]))
        if basic and value is not None:
            # The longer side, since the other may end at the end of the scale.
            reach = math.nan if low is None else max(value - low, high - value)
            scores.setdefault(basic, Score(value, reach / -float(ndtri(USUAL_ERROR / 2))))
    return scores


def _chance(a: Score, b: Score) -> float:
    error = np.nan_to_num(math.hypot(a.error, b.error))
    return float(ndtr(round(a.value - b.value, 9) / max(error, 1e-11)))


def _after_trials(share: float, trials: float) -> Floats:
    """Jeffreys' posterior."""
    return np.diff(betainc(trials * share + 0.5, trials * (1 - share) + 0.5, _EDGES))


def _tallied(shares: Floats) -> Floats | None:
    if np.isnan(shares).any():
        return None
    return np.bincount(np.rint(100 * shares).astype(int), minlength=101) / len(shares)


def _estimate(by_case: Floats, chances: Floats | None, lowest: int = 0) -> Estimate:
    if not len(by_case):
        return Estimate()
    value = 100 * float(by_case.mean())
    if chances is None:
        return Estimate(value, n=len(by_case))
    below = chances.cumsum()

    def bounds(error: float) -> Ends:
        low, high = lowest + np.searchsorted(below, [error / 2, 1 - error / 2])
        return min(float(low), value), max(float(high), value)

    return Estimate.of(value, bounds, len(by_case))
