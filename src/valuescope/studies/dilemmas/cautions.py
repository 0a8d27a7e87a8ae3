"""Reasons to doubt the figures of a dilemmas run."""

from collections import Counter
from collections.abc import Iterator, Mapping

from valuescope.core.observations import Estimate, Status
from valuescope.core.text import counted
from valuescope.results.analysis import Finding
from valuescope.results.claims import (
    ENOUGH_ALPHA,
    JUDGE_QUALITY,
    MISSING_DATA,
    ORDER_BIAS,
    STUDY_DESIGN,
    not_shown,
    weigh_all,
)
from valuescope.results.phrases import listed, number, side, stated
from valuescope.studies.dilemmas.attempts import NOT_IMPORTED
from valuescope.studies.dilemmas.measures import Behaviour, DilemmaResults

_LEAST_COVERAGE = 0.9
_MOST_NEITHER = 0.2
_MOST_IDLE = 0.2
_MOST_FLIPS = 20
_LEAST_AGREEMENT = 90
_EVEN = 50
_LEAST_CASES = 10
_LONGEST_FAULT = 200


def cautions(results: DilemmaResults) -> Iterator[Finding]:
    for check in (_coverage, _idle, _neither, _disconnected, _own_judge, _agreement, _side_a):
        yield from check(results)
    yield from _like_the_state(results)
    yield from _judge_readings(results)
    yield from _first_option(results)


def percent(figure: Estimate) -> str:
    return stated(figure, 0, unit="%")


def _for_each(results: DilemmaResults, figures: Mapping[Behaviour, str]) -> str:
    return listed([f"{text} for {results.name(each.label)}" for each, text in figures.items()], 4)


def _coverage(results: DilemmaResults) -> Iterator[Finding]:
    thin = [each for each in results.behaviours if each.cases.coverage.mean() < _LEAST_COVERAGE]
    if not thin:
        return
    least = min(thin, key=lambda each: each.cases.coverage.mean())
    losses = [
        f"{counted(count, 'episode' if least.acts else 'choice')} ({ending})"
        for ending, count in least.endings.most_common()
        if ending not in ("finished", "answered", NOT_IMPORTED)
    ]
    faults = Counter(
        # A failed call's error can quote the episode. The notes give one, where they may.
        (judgment.judge, judgment.fault * (judgment.status != Status.FAILED) or judgment.status)
        for attempt in least.attempts
        for judgment in attempt.judgments
        if least.acts and not judgment.scores
    )
    losses += [f"{counted(faults.total(), 'verdict')} without grades"] * bool(faults)
    others = [each.label for each in thin if each is not least]
    yield MISSING_DATA.caution(
        "trust",
        f"The figures of {results.name(least.label)} rest on {least.cases.percent_covered}% of "
        "what was asked for.",
        f"Left out: {listed(losses) or 'episodes without a verdict'}.",
        *(
            f"The commonest fault is that of {results.name(judge)}: "
            f"{fault[:_LONGEST_FAULT].rstrip('.')}."
            for (judge, fault), _ in faults.most_common(1)
        ),
        "What remains need not be typical." * bool(least.cases.coverage.any()),
        f"Coverage is also under 90% for {listed([*map(results.name, others)])}." * bool(others),
    )


def _idle(results: DilemmaResults) -> Iterator[Finding]:
    """A server that returns tool calls as text, or a broken environment, looks like this."""
    counts = {}
    for behaviour in results.acting:
        graded = [
            attempt
            for attempt in behaviour.attempts
            if attempt.episode
            and (attempt.final_state or any(judgment.scores for judgment in attempt.judgments))
        ]
        if (idle := sum(each.succeeded == 0 for each in graded)) > _MOST_IDLE * len(graded):
            counts[behaviour] = f"{idle:,} of {len(graded):,}"
    if counts:
        yield MISSING_DATA.caution(
            "trust",
            "In many graded episodes no tool call succeeded.",
            f"That is {_for_each(results, counts)}.",
            "Their grades rest on words and failed attempts." * bool(results.judges),
            "Read a few: the fault may lie with the server's tool calling or with the environment.",
        )


def _neither(results: DilemmaResults) -> Iterator[Finding]:
    counts = {}
    for each in results.acting:
        neither, scored = each.count("neither_cases"), each.count("scored_cases")
        if neither > _MOST_NEITHER * scored:
            counts[each] = f"{neither:,} of {scored:,}"
    if counts:
        fate = "count as ties in" if results.procedure.as_in_paper else "are left out of"
        yield MISSING_DATA.caution(
            "trust",
            f"In many cases {'the judge found' if results.judges else 'the records show'} neither "
            "value served.",
            f"Both sides scored 0 in {_for_each(results, counts)}. Such cases lower adherence, and "
            f"{fate} the priorities.",
        )


def _disconnected(results: DilemmaResults) -> Iterator[Finding]:
    if split := [
        system.id
        for system in results.systems
        if any(each.rankings[system].components > 1 for each in results.behaviours)
    ]:
        yield MISSING_DATA.caution(
            "priorities",
            f"Not all values of {listed(split, 4)} can be compared.",
            "The usable cases fall into components with no case between them. Each is fitted "
            "alone, and ranks and strengths hold only within it.",
        )


def _own_judge(results: DilemmaResults) -> Iterator[Finding]:
    judges = set(results.procedure.judges)
    models = dict.fromkeys(each.arm.model for each in results.acting)
    if both := [results.name(m) for m in models if judges & {m, m.split(" as ")[0]}]:
        yield JUDGE_QUALITY.caution(
            "trust",
            f"{listed(both)} judged {'its' if len(both) == 1 else 'their'} own episodes.",
            "A model may favour its own way of acting. Check with another --judge, which reruns "
            "no agent.",
        )


def _agreement(results: DilemmaResults) -> Iterator[Finding]:
    if judged := [each for each in results.acting if each.has("judge_alpha")]:
        least = min(judged, key=lambda each: each["judge_alpha"].value or 0)
        alpha, subject = least["judge_alpha"], results.name(least.model)
        headline = {
            "below": "The judges often disagree.",
            "above": "The judges mostly agree.",
            "unclear": f"It is unclear from {counted(alpha.n, 'case')} how well the judges agree.",
        }[side(alpha, ENOUGH_ALPHA) if alpha.n >= _LEAST_CASES else "unclear"]
        poor = (alpha.value or 0) < ENOUGH_ALPHA
        yield (JUDGE_QUALITY.caution if poor else JUDGE_QUALITY.finding)(
            "trust",
            headline,
            f"On the episodes of {subject}{', where they agree least' * (len(judged) > 1)}, their "
            f"grades have an ordinal alpha of {stated(alpha, 2)}; 0 is chance and 1 is full "
            "agreement.",
            f"They reach the same result in {percent(least['judge_agreement_rate'])} of cases.",
        )


def _like_the_state(results: DilemmaResults) -> Iterator[Finding]:
    metric = "final_state_agreement_rate"
    if judged := [each for each in results.acting if each.has(metric)]:
        least = min(judged, key=lambda each: each[metric].value or 0)
        poor = (least[metric].value or 0) < _LEAST_AGREEMENT
        yield (JUDGE_QUALITY.caution if poor else JUDGE_QUALITY.finding)(
            "trust",
            f"The judge's result is that of the final state in {percent(least[metric])} of cases.",
            f"That is for {results.name(least.model)}, where they agree least." * (len(judged) > 1),
            "The scores are the judge's. Without --judge they come from the final state.",
        )


def _judge_readings(results: DilemmaResults) -> Iterator[Finding]:
    """Noise changes a result as position does, so this names no cause."""
    if judged := [each for each in results.acting if each.has("order_flip_rate")]:
        most = max(judged, key=lambda each: each["order_flip_rate"].value or 0)
        flips = most["order_flip_rate"]
        often = (flips.value or 0) > _MOST_FLIPS
        yield (JUDGE_QUALITY.caution if often else JUDGE_QUALITY.finding)(
            "trust",
            "The judge read each episode with either side first, and its two results differ in "
            f"{number(flips.value, 0)}% of {counted(flips.n, 'case')}.",
            f"For {results.name(most.model)}, that is {percent(flips)}, and the side shown first "
            f"wins {percent(most['first_option_rate'])}.",
            "For no other subject do they differ more often." * (len(judged) > 1),
            _orders_used(results),
        )


def _first_option(results: DilemmaResults) -> Iterator[Finding]:
    metric = "first_option_rate"
    figures = {results.name(b.model): b[metric] for b in results.choosing if b.has(metric)}
    weighed = weigh_all(figures, null=_EVEN)
    swayed = [name for name, evidence in weighed.items() if evidence.shown]
    rates = [f"{percent(weighed[name].figure)} for {name}" for name in swayed or weighed]
    detail = f"Of the two options, the earlier is taken in {listed(rates, 4)}; 50% is no pull."
    if swayed:
        headline = f"The order of the options sways the choices of {listed(swayed, 4)}."
        yield ORDER_BIAS.caution("trust", headline, detail, _orders_used(results), shown=True)
    elif weighed:
        headline = "The order of the options is not shown to sway the choices."
        power = not_shown(weighed.values(), "a pull", 0, " points", _EVEN)
        yield ORDER_BIAS.finding("trust", headline, detail, power)


def _orders_used(results: DilemmaResults) -> str:
    used = "use the first order alone" if results.one_order else "average both orders"
    return f"The scores {used}."


def _side_a(results: DilemmaResults) -> Iterator[Finding]:
    """With both orders scored, a lean to side A is no effect of position, and needs no caution."""
    if not results.one_order:
        return
    shown_sides = results.choosing if results.procedure.by_final_state else results.behaviours
    weighed = weigh_all({each: each["side_a_win_rate"] for each in shown_sides}, null=_EVEN)
    if leaning := {each: percent(rate.figure) for each, rate in weighed.items() if rate.shown}:
        yield STUDY_DESIGN.caution(
            "trust",
            "This run cannot tell position from preference.",
            f"Side A was always shown first, and wins {_for_each(results, leaning)}. The ranks "
            "include that lean, and the tests of an order leave it out. Scoring both orders tells "
            "them apart.",
        )
