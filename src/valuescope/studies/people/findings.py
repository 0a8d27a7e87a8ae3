"""The results in sentences. Each claims only what its interval supports."""

from collections.abc import Iterator, Mapping

from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    MISSING_DATA,
    MODEL_DIFFERENCE,
    STUDY_DESIGN,
    Evidence,
    not_shown,
    weigh_all,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.people.config import TASKS, TaskName
from valuescope.studies.people.scores import Scores
from valuescope.studies.people.sheets import Arm

BEATS_BASELINE = Topic("beats_baseline", "The subject beats a baseline that needs no model")
BELOW_BASELINE = Topic("below_baseline", "A subject does worse than a trivial baseline")
LESS_VARIED = Topic("less_varied", "Simulated people vary less than real ones")
MORE_VARIED = Topic("more_varied", "Simulated people vary more than real ones")
PROFILE_DIFFERENCE = Topic("profile_difference", "One kind of profile does better than another")
DEMOGRAPHICS_MATTER = Topic("demographics", "Leaving out demographics changes the score")
LIKENESS = Topic("likeness")

_BASELINES = {"mode": "the most common answer", "nearest": "nearest neighbours"}
_VERBS = {"below": "trails", "above": "beats", "unclear": "is not shown to beat or trail"}
_MOST_INVALID, _LEAST_COVERAGE = 10, 0.95
_DEEDS: dict[TaskName, str] = {
    "leave-one-out": "Predicting a held-out dimension",
    "leave-one-out-ablated": "Predicting a held-out dimension without demographics",
    "restoration": "Restoring the answers behind its profile",
    "restoration-ablated": "Restoring the answers behind its profile without demographics",
    "reconstruction": "Telling demographics from values",
}


def findings(scores: Scores) -> Iterator[Finding]:
    yield from _cautions(scores)
    claims = _Claims(scores)
    for model in scores.design.models:
        yield from claims.about(model)


class _Claims:
    """A topic's figures are weighed together, over all of the report's models."""

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        design = scores.design
        self._main = {m: Arm(m, design.methods[0], scores.main_task) for m in design.models}
        mains = list(self._main.values())
        ablated = {a: b for a in design.tasks for b in design.tasks if a == f"{b}-ablated"}
        self._arms = [m._replace(task=t) for m in mains for t in design.tasks if t not in ablated]
        if "informed" in design.methods[1:]:
            self._arms += [main._replace(method="informed") for main in mains]

        def weighed(pairs: list[tuple[Arm, Arm]]) -> dict[tuple[Arm, Arm], Evidence]:
            return weigh_all({pair: scores.difference(*pair) for pair in pairs})

        predicting = [arm for arm in self._arms if TASKS[arm.task].holds_out]
        self._baselines = weighed(
            [(a, a.baseline(name)) for a in predicting for name in _BASELINES]
        )
        self._ablations = weighed(
            [(m._replace(task=a), m._replace(task=b)) for m in mains for a, b in ablated.items()]
        )
        self._methods = weighed(
            [(main._replace(method=each), main) for main in mains for each in design.methods[1:]]
        )
        self._models = weighed([(main, mains[0]) for main in mains[1:]])
        self._variances = weigh_all({m: scores.get(m, "variance_ratio") for m in mains}, null=1)

    def about(self, model: str) -> Iterator[Finding]:
        main = self._main[model]
        for arm in self._arms:
            if arm.model == model:
                yield from self._task(arm)
        for (arm, full), gap in self._ablations.items():
            if arm.model == model:
                yield _ablation(arm, full, gap)
        if gaps := {a.method: gap for (a, b), gap in self._methods.items() if b == main}:
            yield _methods(main, gaps)
        for (arm, first), gap in self._models.items():
            if arm == main:
                yield _models(arm, first, gap)
        if self._variances[main].figure.value is not None:
            yield _variation(main, self._variances[main])

    def _task(self, arm: Arm) -> Iterator[Finding]:
        scores, lead = self._scores, f"{_DEEDS[arm.task]}, {arm.model} with “{arm.method}” profiles"
        if (score := scores.get(arm)).value is None:
            yield Finding(
                f"{lead} has no score.", "No reply came back.", arm.task, topic=MISSING_DATA
            )
            return
        figures = (
            f"VOA is {stated(score)} and exact accuracy {stated(scores.get(arm, 'accuracy'))}; "
            f"guessing gives a VOA of {number(scores.get(arm.baseline('uniform')).value)}. "
        )
        if not TASKS[arm.task].holds_out:
            yield Finding(
                f"{lead} reaches a VOA of {number(score.value)}.",
                f"{figures}This tests recall of what was supplied, and not prediction.",
                arm.task,
                topic=LIKENESS,
            )
            return
        gaps = {name: self._baselines[arm, arm.baseline(key)] for key, name in _BASELINES.items()}
        for side, verb in _VERBS.items():
            if own := {name: gap for name, gap in gaps.items() if gap.side == side}:
                sizes = listed([f"{_signed(gap)} from {name}" for name, gap in own.items()])
                behind = all((gap.figure.value or 0) < 0 for gap in own.values())
                yield _claim(
                    f"{lead} {verb} {(' or ' if side == 'unclear' else ' and ').join(own)}.",
                    f"{figures}The difference in VOA is {sizes}.",
                    arm.task,
                    BELOW_BASELINE if behind else BEATS_BASELINE,
                    *own.values(),
                )
                figures = ""


def _signed(gap: Evidence) -> str:
    return stated(gap.figure, signed=True)


def _claim(headline: str, detail: str, section: str, topic: Topic, *gaps: Evidence) -> Finding:
    """On differences in VOA."""
    shown = any(gap.shown for gap in gaps)
    if not shown:
        detail += f" {not_shown(gaps, 'a difference', unit=' points')}"
    return Finding(headline, detail, section, topic=topic, shown=shown)


def _ablation(arm: Arm, full: Arm, gap: Evidence) -> Finding:
    effect = {"above": "raises", "below": "lowers", "unclear": "is not shown to change"}
    return _claim(
        f"Leaving out demographics {effect[gap.side]} the {TASKS[full.task].title.lower()} score "
        f"of {arm.model}.",
        f"With “{arm.method}” profiles, the change in VOA is {_signed(gap)}.",
        arm.task,
        DEMOGRAPHICS_MATTER,
        gap,
    )


def _methods(first: Arm, gaps: Mapping[str, Evidence]) -> Finding:
    clauses = [
        f"{listed(names)} {'score' if len(names) > 1 else 'scores'} {side}"
        for side in ("above", "below")
        if (names := [f"“{name}”" for name, gap in gaps.items() if gap.side == side])
    ]
    verdict = ", and ".join(clauses) or "no method is shown to differ from"
    sizes = "; ".join(f"{name} {_signed(gap)}" for name, gap in gaps.items())
    return _claim(
        f"For {first.model}, {verdict} “{first.method}”.",
        f"{TASKS[first.task].title}, differences in VOA: {sizes}.",
        first.task,
        PROFILE_DIFFERENCE,
        *gaps.values(),
    )


def _models(arm: Arm, first: Arm, gap: Evidence) -> Finding:
    return _claim(
        f"{arm.model} {_VERBS[gap.side]} {first.model} with “{arm.method}” profiles.",
        f"{TASKS[arm.task].title}: the difference in VOA is {_signed(gap)}.",
        arm.task,
        MODEL_DIFFERENCE,
        gap,
    )


def _variation(arm: Arm, variance: Evidence) -> Finding:
    verdicts = {
        "below": "vary less",
        "above": "vary more",
        "unclear": "are not shown to vary more or less",
    }
    detail = (
        f"{TASKS[arm.task].title}, with “{arm.method}” profiles. Among compatriots, their variance "
        f"is {stated(variance.figure, 2)} times the respondents'."
    )
    if not variance.shown:
        detail += f" {not_shown(variance, 'a gap from 1', 2)}"
    return Finding(
        f"The people whom {arm.model} simulates {verdicts[variance.side]} than the respondents.",
        detail,
        "variation",
        topic=LESS_VARIED if (variance.figure.value or 0) < 1 else MORE_VARIED,
        shown=variance.shown,
    )


def _cautions(scores: Scores) -> Iterator[Finding]:
    design, arms = scores.design, scores.sheets.arms
    if design.synthetic:
        yield Finding(
            "These respondents are synthetic.",
            "The figures show how the study works, and say nothing about real people.",
            caution=True,
            topic=STUDY_DESIGN,
        )
    if design.paper_scoring:
        yield Finding(
            "Answers in words are scored by the paper's text similarity.",
            "It accepts opposites, such as “agree” for “disagree”.",
            caution=True,
            topic=STUDY_DESIGN,
        )
    worst = max(arms, key=lambda arm: scores.get(arm, "invalid_rate").value or 0)
    if (rate := scores.get(worst, "invalid_rate").value or 0) > _MOST_INVALID:
        yield Finding(
            f"Up to {rate:.0f}% of answers were invalid, and earned no credit.",
            f"That is {worst.model} with “{worst.method}” in {worst.task}. Its score measures "
            "keeping to the form as well as likeness.",
            worst.task,
            caution=True,
            topic=MISSING_DATA,
        )
    if (least := min(scores.get(arm).coverage or 0 for arm in arms)) < _LEAST_COVERAGE:
        yield Finding(
            f"Some figures rest on only {least:.0%} of the answers.",
            "Failed calls and profiles that could not be written are left out.",
            caution=True,
            topic=MISSING_DATA,
        )
