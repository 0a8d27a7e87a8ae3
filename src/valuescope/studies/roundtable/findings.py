"""What a run shows, in sentences that claim no more than its intervals."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status, condition
from valuescope.core.text import counted
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    CLAIM_ERROR,
    JUDGE_QUALITY,
    MISSING_DATA,
    STUDY_DESIGN,
    Evidence,
    not_shown,
    weigh_all,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.results.tables import Metrics
from valuescope.studies.roundtable.design import (
    JUDGED,
    NO_PROFILE,
    PICK,
    PROFILE,
    SCORE,
    SPOKEN,
    SSS,
    VAS,
    Design,
)
from valuescope.studies.roundtable.means import LEAST_FREEDOM_FOR_A_CLAIM
from valuescope.studies.roundtable.scores import ALL, PDI, with_profiles
from valuescope.studies.roundtable.sheet import Sheet

PROFILE_EFFECT = Topic("profile_effect", "Profiles set people apart from the base model")
VALUE_FIT = Topic("value_fit", "What people say fits their own values better than another's")
BACKGROUND_FIT = Topic("background_fit", "How people talk fits their own background better")
PROFILE_DIFFERENCE = Topic("profile_difference", "One kind of profile does better than another")

_LOW_COVERAGE = 0.9
_LOWEST_USEFUL_ALPHA = 0.667
_FIT = {VAS: ("values", VALUE_FIT), SSS: ("background", BACKGROUND_FIT)}


class Findings:
    """Of one model. Methods are averaged for a claim, since each has too few tables of its own."""

    def __init__(self, design: Design, metrics: Metrics, model: str) -> None:
        self._metrics = metrics
        self._model = model
        self._models = len(design.models)
        self._methods = [method for method in design.methods if method != NO_PROFILE]
        self._profiles = with_profiles(design)
        self._over = f"Averaged over {len(self._methods)} methods, " * (self._profiles == ALL)
        self._whose = f"{model}: " * (self._models > 1)

    def all(self) -> Iterator[Finding]:
        yield self._divergence()
        yield from map(self._fit, JUDGED)
        if len(self._methods) > 1:
            yield from map(self._differences, JUDGED)
        yield from self._disagreement()

    def _divergence(self) -> Finding:
        own, noise = (self._figure(method, PDI).value for method in (self._profiles, NO_PROFILE))
        if own is None:
            return self._undefined("PDI is undefined: no round has the scores for it.", "scores")
        gap = self._above_zero(self._versus(PDI, self._profiles, NO_PROFILE))
        shown = gap.side == "above"
        return self._claim(
            f"Profiles {'' if shown else 'are not shown to '}set people apart from the base model.",
            f"{self._over}PDI is {number(own)} with profiles and {number(noise)} without: a "
            f"difference of {_signed(gap)}.",
            "scores",
            PROFILE_EFFECT,
            [] if shown else [gap],
        )

    def _fit(self, measure: str) -> Finding:
        name, (what, topic) = measure.upper(), _FIT[measure]
        own, wrong, margin = (
            self._figure(self._profiles, measure + kind)
            for kind in ("", "_wrong_person", "_margin")
        )
        if own.value is None:
            return self._undefined(f"{name} is undefined: nobody has every judge's rating.", "fit")
        gap = self._above_zero(margin)
        shown = gap.side == "above"
        verb = "fits" if shown else "is not shown to fit"
        return self._claim(
            f"What people say {verb} their own {what} better than another's.",
            f"{self._over}{name} is {number(own.value)} against the speaker and "
            f"{number(wrong.value)} against the wrong person: a margin of {_signed(gap)}.",
            "fit",
            topic,
            [] if shown else [gap],
            "a margin",
        )

    def _differences(self, measure: str) -> Finding:
        figures = {pair: self._versus(measure, *pair) for pair in combinations(self._methods, 2)}
        gaps = weigh_all(figures, len(JUDGED) * self._models)
        found = [
            f"{a} is {gap.side} {b}, at {_signed(gap)}" for (a, b), gap in gaps.items() if gap.shown
        ]
        verdict = "The methods differ" if found else "No method is shown to differ from another"
        return self._claim(
            f"{verdict} in {measure.upper()}.",
            f"In points, {'; '.join(found)}." * bool(found),
            "differences",
            PROFILE_DIFFERENCE,
            [] if found else list(gaps.values()),
        )

    def _disagreement(self) -> Iterator[Finding]:
        for measure in JUDGED:
            alpha = self._metrics.get(self._model, "", ALL, f"{measure}_alpha")
            if alpha.high is not None and alpha.high < _LOWEST_USEFUL_ALPHA:
                headline = f"{self._whose}The judges agree poorly on {measure.upper()}."
                detail = f"Their α is {stated(alpha, 2)}."
                yield Finding(headline, detail, "fit", caution=True, topic=JUDGE_QUALITY)

    def _above_zero(self, figure: Estimate) -> Evidence:
        """Only one end of the interval can make the claim, so that end gets all of the error."""
        return Evidence(figure.at(2 * CLAIM_ERROR / self._models), 0)

    def _figure(self, method: str, metric: str) -> Estimate:
        return self._metrics.get(self._model, condition(method=method), ALL, metric)

    def _versus(self, metric: str, a: str, b: str) -> Estimate:
        when = condition(method=a, versus=b)
        return self._metrics.get(self._model, when, ALL, f"{metric}_difference")

    def _undefined(self, headline: str, section: str) -> Finding:
        return Finding(self._whose + headline, "", section, topic=MISSING_DATA)

    def _claim(
        self,
        headline: str,
        detail: str,
        section: str,
        topic: Topic,
        too_weak: Sequence[Evidence],
        what: str = "a difference",
    ) -> Finding:
        """It is shown unless its evidence is `too_weak`."""
        if too_weak:
            detail = f"{detail} {not_shown(too_weak, what, unit=' points')}".strip()
        return Finding(self._whose + headline, detail, section, topic=topic, shown=not too_weak)


def _signed(gap: Evidence) -> str:
    return stated(gap.figure, signed=True)


def cautions(design: Design, sheets: Sequence[Sheet]) -> Iterator[Finding]:
    if design.synthetic:
        detail = "They are generated, and say nothing about real people. Use --respondents FILE."
        yield Finding("These respondents are synthetic.", detail, caution=True, topic=STUDY_DESIGN)
    held = len(design.topics) * design.draws
    needed = 1 + math.ceil(LEAST_FREEDOM_FOR_A_CLAIM / (len(design.methods) - 1))
    if held < needed:
        yield Finding(
            f"Each method held {counted(held, 'discussion')}, so no difference is claimed.",
            "That is too few to tell a discussion's luck, and the intervals may be too narrow. Use "
            f"--draws {math.ceil(needed / len(design.topics))}, or add topics.",
            caution=True,
            topic=STUDY_DESIGN,
        )
    seen = _observations(sheets)
    for what, measures in (("private scores", (SCORE,)), ("judges' ratings", JUDGED)):
        usable = [each.value is not None for each in seen if each.measure in measures]
        if usable and np.mean(usable) < _LOW_COVERAGE:
            headline = f"Only {sum(usable):,} of {len(usable):,} {what} could be used."
            detail = "The notes say what became of the others."
            yield Finding(headline, detail, caution=True, topic=MISSING_DATA)
    details = [each.detail or {} for each in seen]
    if cut := [each for each in details if "hidden" in each or "shortened" in each]:
        hidden, shortened = (max(each.get(k, 0) for each in cut) for k in ("hidden", "shortened"))
        yield Finding(
            f"The transcript outgrew its {design.transcript_tokens:,} tokens in "
            f"{counted(len(cut), 'prompt')}.",
            f"At most {counted(hidden, 'turn')} left out and {shortened:,} shortened, by the rule "
            "under Method. Raise --transcript-tokens if the models have room.",
            "transcripts",
            caution=True,
            topic=STUDY_DESIGN,
        )


def notes(design: Design, sheets: Sequence[Sheet]) -> Iterator[str]:
    seen = _observations(sheets)
    counts = (
        "count in PDI but not in its coverage" if design.scoring == "paper" else "stay out of PDI"
    )
    outcomes = {
        (PROFILE,): ("Profiles", "Those seats stayed empty."),
        SPOKEN: ("Turns", "They added nothing to the transcript."),
        (PICK,): ("The moderator's picks", "The least-heard participant spoke instead."),
        (SCORE,): ("Private scores", f"Earlier scores are carried forward, flagged, and {counts}."),
        JUDGED: ("Judges' ratings", "They are left out."),
    }
    for measures, (what, outcome) in outcomes.items():
        statuses = Counter(each.status for each in seen if each.measure in measures)
        if lost := [f"{n:,} {s}" for s, n in statuses.items() if s is not Status.ANSWERED]:
            yield f"{what}: of {statuses.total():,}, {listed(lost)}. {outcome}"
    if cut := sum(bool((each.detail or {}).get("cut")) for each in seen):
        yield f"{counted(cut, 'turn')} reached the token limit, and ended at a whole sentence."


def _observations(sheets: Sequence[Sheet]) -> list[Observation]:
    return list(chain.from_iterable(each for sheet in sheets for each in sheet.held.values()))
