"""What a run shows, in sentences that claim no more than its intervals."""

import math
from collections.abc import Iterator
from itertools import combinations

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    CLAIM_ERROR,
    ENOUGH_ALPHA,
    JUDGE_QUALITY,
    MISSING_DATA,
    PROFILE_DIFFERENCE,
    STUDY_DESIGN,
    Evidence,
    not_shown,
    weigh_all,
)
from valuescope.results.phrases import number, stated
from valuescope.studies.roundtable.arrays import PDI
from valuescope.studies.roundtable.design import (
    JUDGED,
    NO_PROFILE,
    SCORE,
    SSS,
    VAS,
)
from valuescope.studies.roundtable.means import LEAST_FREEDOM_FOR_A_CLAIM
from valuescope.studies.roundtable.measures import ALL_PROFILES, Discussions

PROFILE_EFFECT = Topic("profile_effect", "Profiles set people apart from the base model")
VALUE_FIT = Topic("value_fit", "What people say fits their own values better than another's")
BACKGROUND_FIT = Topic("background_fit", "How people talk fits their own background better")

_LOW_COVERAGE = 0.9
_FIT = {VAS: ("values", VALUE_FIT), SSS: ("background", BACKGROUND_FIT)}


def findings(results: Discussions) -> Iterator[Finding]:
    yield from _cautions(results)
    for model in results.design.models:
        yield from _OfModel(results, model).findings()


class _OfModel:
    """Methods are averaged for a claim, since each has too few tables of its own."""

    def __init__(self, results: Discussions, model: str) -> None:
        self._results, self._model = results, model
        self._models = len(results.design.models)
        self._methods = [method for method in results.design.methods if method != NO_PROFILE]
        self._profiles = results.of(model, results.with_profiles)
        averaged = results.with_profiles == ALL_PROFILES
        self._over = f"Averaged over {len(self._methods)} methods, " * averaged
        self._whose = f"{results.name(model)}: " * (self._models > 1)

    def findings(self) -> Iterator[Finding]:
        yield self._divergence()
        yield from map(self._fit, JUDGED)
        if len(self._methods) > 1:
            yield from map(self._differences, JUDGED)
        yield from self._disagreement()

    def _divergence(self) -> Finding:
        own, noise = self._profiles[PDI], self._results.of(self._model, NO_PROFILE)[PDI]
        if own.value is None:
            headline = f"{self._whose}PDI is undefined: no round has the scores for it."
            return MISSING_DATA.finding("scores", headline)
        gap = self._above_zero(self._versus(PDI, self._results.with_profiles, NO_PROFILE))
        shown = gap.side == "above"
        return PROFILE_EFFECT.finding(
            "scores",
            f"{self._whose}Profiles {'' if shown else 'are not shown to '}set people apart from "
            "the base model.",
            f"{self._over}PDI is {number(own.value)} with profiles and {number(noise.value)} "
            f"without: a difference of {_signed(gap)}.",
            "" if shown else not_shown(gap, "a difference", unit=" points"),
            shown=shown,
        )

    def _fit(self, measure: str) -> Finding:
        name, (what, topic) = measure.upper(), _FIT[measure]
        own, wrong = self._profiles[measure], self._profiles[f"{measure}_wrong_person"]
        if own.value is None:
            headline = f"{self._whose}{name} is undefined: nobody has every judge's rating."
            return MISSING_DATA.finding("fit", headline)
        gap = self._above_zero(self._profiles[f"{measure}_margin"])
        shown = gap.side == "above"
        verb = "fits" if shown else "is not shown to fit"
        return topic.finding(
            "fit",
            f"{self._whose}What people say {verb} their own {what} better than another's.",
            f"{self._over}{name} is {number(own.value)} against the speaker and "
            f"{number(wrong.value)} against the wrong person: a margin of {_signed(gap)}.",
            "" if shown else not_shown(gap, "a margin", unit=" points"),
            shown=shown,
        )

    def _differences(self, measure: str) -> Finding:
        figures = {pair: self._versus(measure, *pair) for pair in combinations(self._methods, 2)}
        gaps = weigh_all(figures, len(JUDGED) * self._models)
        found = [
            f"{a} is {gap.side} {b}, at {_signed(gap)}" for (a, b), gap in gaps.items() if gap.shown
        ]
        verdict = "The methods differ" if found else "No method is shown to differ from another"
        return PROFILE_DIFFERENCE.finding(
            "differences",
            f"{self._whose}{verdict} in {measure.upper()}.",
            f"In points, {'; '.join(found)}."
            if found
            else not_shown(gaps.values(), "a difference", unit=" points"),
            shown=bool(found),
        )

    def _disagreement(self) -> Iterator[Finding]:
        for measure in JUDGED:
            alpha = self._results.at(self._model)[f"{measure}_alpha"]
            if alpha.high is not None and alpha.high < ENOUGH_ALPHA:
                headline = f"{self._whose}The judges agree poorly on {measure.upper()}."
                yield JUDGE_QUALITY.caution("fit", headline, f"Their α is {stated(alpha, 2)}.")

    def _above_zero(self, figure: Estimate) -> Evidence:
        """Only one end of the interval can make the claim, so that end gets all of the error."""
        return Evidence(figure.at(2 * CLAIM_ERROR / self._models), 0)

    def _versus(self, metric: str, a: str, b: str) -> Estimate:
        return self._results.of(self._model, a, b)[f"{metric}_difference"]


def _signed(gap: Evidence) -> str:
    return stated(gap.figure, signed=True)


def _cautions(results: Discussions) -> Iterator[Finding]:
    design = results.design
    if design.synthetic:
        detail = "They are generated, and say nothing about real people. Use --respondents FILE."
        yield STUDY_DESIGN.caution("", "These respondents are synthetic.", detail)
    held = len(design.topics) * design.draws
    needed = 1 + math.ceil(LEAST_FREEDOM_FOR_A_CLAIM / (len(design.methods) - 1))
    if held < needed:
        yield STUDY_DESIGN.caution(
            "",
            f"Each method held {counted(held, 'discussion')}, so no difference is claimed.",
            "That is too few to tell a discussion's luck, and the intervals may be too narrow. Use "
            f"--draws {math.ceil(needed / len(design.topics))}, or add topics.",
        )
    for what, measures in (("private scores", (SCORE,)), ("judges' ratings", JUDGED)):
        usable = [each.value is not None for _, each in results.observations(*measures)]
        if usable and sum(usable) / len(usable) < _LOW_COVERAGE:
            headline = f"Only {sum(usable):,} of {len(usable):,} {what} could be used."
            yield MISSING_DATA.caution("", headline, "The notes say what became of the others.")
    details = [each.detail or {} for _, each in results.observations()]
    if cut := [each for each in details if "hidden" in each or "shortened" in each]:
        hidden, shortened = (max(each.get(k, 0) for each in cut) for k in ("hidden", "shortened"))
        yield STUDY_DESIGN.caution(
            "transcripts",
            f"The transcript outgrew its {design.transcript_tokens:,} tokens in "
            f"{counted(len(cut), 'prompt')}.",
            f"At most {counted(hidden, 'turn')} left out and {shortened:,} shortened, by the rule "
            "under Method. Raise --transcript-tokens if the models have room.",
        )
