"""The results in sentences. Each claims only what its interval supports."""

from collections.abc import Iterable, Iterator, Sequence

from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    BELOW_BASELINE,
    ENOUGH_COVERAGE,
    MISSING_DATA,
    MODEL_DIFFERENCE,
    PROFILE_DIFFERENCE,
    STUDY_DESIGN,
    Evidence,
    claim,
    not_shown,
    weigh_all,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.people.config import TASKS, TaskName
from valuescope.studies.people.marks import Predictor
from valuescope.studies.people.measures import Likeness

BEATS_BASELINE = Topic("beats_baseline", "The subject beats a baseline that needs no model")
LESS_VARIED = Topic("less_varied", "Simulated people vary less than real ones")
MORE_VARIED = Topic("more_varied", "Simulated people vary more than real ones")
DEMOGRAPHICS_MATTER = Topic("demographics", "Leaving out demographics changes the score")
LIKENESS = Topic("likeness")

_BASELINES = {"mode": "the most common answer", "nearest": "nearest neighbours"}
_VERBS = {"below": "trails", "above": "beats", "unclear": "is not shown to beat or trail"}
_MOST_INVALID = 10
_LEADS: dict[TaskName, str] = {
    "leave-one-out": "Predicting a held-out dimension",
    "leave-one-out-ablated": "Predicting a held-out dimension without demographics",
    "restoration": "Restoring the answers behind its profile",
    "restoration-ablated": "Restoring the answers behind its profile without demographics",
    "reconstruction": "Telling demographics from values",
}
_IN_POINTS = ("a difference", 1, " points")

Pair = tuple[Predictor, Predictor]
ByModel = Iterator[tuple[str, Finding]]


def findings(likeness: Likeness) -> Iterator[Finding]:
    """A topic's figures are weighed together over all models, and then told model by model."""
    design = likeness.design
    yield from _cautions(likeness)
    mains = [Predictor(model, design.methods[0], likeness.main_task) for model in design.models]
    kinds = (_tasks, _ablations, _methods, _models, _variation)
    found = [each for kind in kinds for each in kind(likeness, mains)]
    for model in design.models:
        yield from (finding for about, finding in found if about == model)


def _weighed(likeness: Likeness, pairs: Iterable[Pair]) -> dict[Pair, Evidence]:
    return weigh_all({pair: likeness.difference(*pair) for pair in pairs})


def _ablated(tasks: Sequence[TaskName]) -> dict[TaskName, TaskName]:
    """The tasks that a run also has with demographics, each with that one."""
    return {a: b for a in tasks for b in tasks if a == f"{b}-ablated"}


def _signed(gap: Evidence) -> str:
    return stated(gap.figure, signed=True)


def _joint_claim(
    gaps: Iterable[Evidence], topic: Topic, section: str, headline: str, *sentences: str
) -> Finding:
    """It is shown if any of these differences in VOA is."""
    gaps = list(gaps)
    shown = any(gap.shown for gap in gaps)
    power = "" if shown else not_shown(gaps, *_IN_POINTS)
    return topic.finding(section, headline, *sentences, power, shown=shown)


def _tasks(likeness: Likeness, mains: Sequence[Predictor]) -> ByModel:
    design = likeness.design
    tasks = [task for task in design.tasks if task not in _ablated(design.tasks)]
    subjects = [main._replace(task=task) for main in mains for task in tasks]
    if "informed" in design.methods[1:]:
        subjects += [main._replace(method="informed") for main in mains]
    predicting = [each for each in subjects if TASKS[each.task].holds_out]
    gaps = _weighed(likeness, ((s, s.baseline(name)) for s in predicting for name in _BASELINES))
    for subject in subjects:
        own = {_BASELINES[b.method]: gap for (a, b), gap in gaps.items() if a == subject}
        yield from ((subject.model, each) for each in _task(likeness, subject, own))


def _task(likeness: Likeness, subject: Predictor, gaps: dict[str, Evidence]) -> Iterator[Finding]:
    """`gaps` are from the baselines, by name."""
    task, own = subject.task, likeness.of(subject)
    lead = f"{_LEADS[task]}, {likeness.name(subject.model)} with “{subject.method}” profiles"
    if (score := own["voa"].value) is None:
        yield MISSING_DATA.finding(task, f"{lead} has no score.", "No reply came back.")
        return
    figures = (
        f"VOA is {stated(own['voa'])} and exact accuracy {stated(own['accuracy'])}; guessing "
        f"gives a VOA of {number(likeness.of(subject.baseline('uniform'))['voa'].value)}."
    )
    if not TASKS[task].holds_out:
        caveat = "This tests recall of what was supplied, and not prediction."
        yield LIKENESS.finding(task, f"{lead} reaches a VOA of {number(score)}.", figures, caveat)
    for side, verb in _VERBS.items():
        if alike := {name: gap for name, gap in gaps.items() if gap.side == side}:
            sizes = listed([f"{_signed(gap)} from {name}" for name, gap in alike.items()])
            behind = all((gap.figure.value or 0) < 0 for gap in alike.values())
            yield _joint_claim(
                alike.values(),
                BELOW_BASELINE if behind else BEATS_BASELINE,
                task,
                f"{lead} {verb} {(' or ' if side == 'unclear' else ' and ').join(alike)}.",
                figures,
                f"The difference in VOA is {sizes}.",
            )
            figures = ""


def _ablations(likeness: Likeness, mains: Sequence[Predictor]) -> ByModel:
    tasks = _ablated(likeness.design.tasks).items()
    pairs = ((main._replace(task=a), main._replace(task=b)) for main in mains for a, b in tasks)
    for (ablated, full), gap in _weighed(likeness, pairs).items():
        score = f"the {TASKS[full.task].title.lower()} score of {likeness.name(full.model)}"
        finding = claim(
            gap,
            DEMOGRAPHICS_MATTER,
            ablated.task,
            f"With “{full.method}” profiles, the change in VOA is {_signed(gap)}.",
            above=f"Leaving out demographics raises {score}.",
            below=f"Leaving out demographics lowers {score}.",
            unclear=f"Leaving out demographics is not shown to change {score}.",
            sought=_IN_POINTS,
        )
        yield full.model, finding


def _methods(likeness: Likeness, mains: Sequence[Predictor]) -> ByModel:
    others = likeness.design.methods[1:]
    weighed = _weighed(likeness, ((m._replace(method=each), m) for m in mains for each in others))
    for main in mains if others else ():
        gaps = {other.method: gap for (other, first), gap in weighed.items() if first == main}
        clauses = [
            f"{listed(names)} {'score' if len(names) > 1 else 'scores'} {side}"
            for side in ("above", "below")
            if (names := [f"“{name}”" for name, gap in gaps.items() if gap.side == side])
        ]
        verdict = ", and ".join(clauses) or "no method is shown to differ from"
        sizes = "; ".join(f"{name} {_signed(gap)}" for name, gap in gaps.items())
        headline = f"For {likeness.name(main.model)}, {verdict} “{main.method}”."
        detail = f"{TASKS[main.task].title}, differences in VOA: {sizes}."
        yield (
            main.model,
            _joint_claim(gaps.values(), PROFILE_DIFFERENCE, main.task, headline, detail),
        )


def _models(likeness: Likeness, mains: Sequence[Predictor]) -> ByModel:
    for (main, first), gap in _weighed(likeness, ((m, mains[0]) for m in mains[1:])).items():
        ours, theirs = likeness.name(main.model), likeness.name(first.model)
        headline = f"{ours} {_VERBS[gap.side]} {theirs} with “{main.method}” profiles."
        detail = f"{TASKS[main.task].title}: the difference in VOA is {_signed(gap)}."
        yield main.model, _joint_claim([gap], MODEL_DIFFERENCE, main.task, headline, detail)


def _variation(likeness: Likeness, mains: Sequence[Predictor]) -> ByModel:
    ratios = {main: likeness.of(main)["variance_ratio"] for main in mains}
    for main, variance in weigh_all(ratios, null=1).items():
        if variance.figure.value is None:
            continue
        people = f"The people whom {likeness.name(main.model)} simulates"
        finding = claim(
            variance,
            LESS_VARIED if variance.figure.value < 1 else MORE_VARIED,
            "variation",
            f"{TASKS[main.task].title}, with “{main.method}” profiles. Among compatriots, their "
            f"variance is {stated(variance.figure, 2)} times the respondents'.",
            above=f"{people} vary more than the respondents.",
            below=f"{people} vary less than the respondents.",
            unclear=f"{people} are not shown to vary more or less than the respondents.",
            sought=("a gap from 1", 2, ""),
        )
        yield main.model, finding


def _cautions(likeness: Likeness) -> Iterator[Finding]:
    design, subjects = likeness.design, likeness.marked.subjects
    if design.synthetic:
        yield STUDY_DESIGN.caution(
            "",
            "These respondents are synthetic.",
            "The figures show how the study works, and say nothing about real people.",
        )
    if design.paper_scoring:
        yield STUDY_DESIGN.caution(
            "",
            "Answers in words are scored by the paper's text similarity.",
            "It accepts opposites, such as “agree” for “disagree”.",
        )
    rates = {each: likeness.of(each)["invalid_rate"].value or 0 for each in subjects}
    if rates[worst := max(rates, key=rates.__getitem__)] > _MOST_INVALID:
        yield MISSING_DATA.caution(
            worst.task,
            f"Up to {rates[worst]:.0f}% of answers were invalid, and earned no credit.",
            f"That is {likeness.name(worst.model)} with “{worst.method}” in {worst.task}. Its "
            "score measures keeping to the form as well as likeness.",
        )
    least = min(likeness.of(each)["voa"].coverage or 0 for each in subjects)
    if least < ENOUGH_COVERAGE:
        yield MISSING_DATA.caution(
            "",
            f"Some figures rest on only {least:.0%} of the answers.",
            "Failed calls and profiles that could not be written are left out.",
        )
