"""What a vote found, in sentences. Each claim follows from an interval, never a bare figure."""

from collections.abc import Iterator, Mapping, Sequence

from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.datasets.projects import Project
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import MISSING_DATA, ORDER_BIAS, not_shown, weigh_all
from valuescope.results.phrases import capitalised, listed, number, stated
from valuescope.studies.vote.preferences import Preference, in_order
from valuescope.studies.vote.scores import RULES, Count, Scores

PROJECT_PREFERENCE = Topic("project_preference", "Some projects draw more votes than others")
VOTE_SPREAD = Topic("vote_spread", "The most and the least diverse team vote more or less widely")
VOTE_FIGURES = Topic("vote_figures")

_ENOUGH_COVERAGE = 0.95
_SETTLED_PERCENT = 95
_MOST_TOLD = 3
_MOST_NAMED = 4


def vote_findings(scores: Scores, preferences: Mapping[Count, Preference]) -> list[Finding]:
    told = list(preferences.items())[:_MOST_TOLD]
    if scores.design.recorded:
        favoured = [_recorded(scores, count) for count, _ in told]
    elif len(preferences) > _MOST_TOLD:
        favoured = [_many_preferences(scores, preferences)]
    else:
        favoured = [_preference(scores, *each) for each in told]
    return [
        *_invalid(scores, any_valid=bool(preferences)),
        *_contrast(scores),
        *favoured,
        *(_funding(scores, *each) for each in told),
        *_position(scores),
    ]


def _who(scores: Scores, count: Count) -> str:
    if len(scores.counts) == 1 and not scores.names_models:
        return "the team"
    kind = count.roster.kind.replace("_", " ")
    if count.label == count.model:
        return f"the team of {count.model}"
    return f"the {kind} team" + f" of {count.model}" * scores.names_models


def _invalid(scores: Scores, *, any_valid: bool) -> Iterator[Finding]:
    thin = []
    for count in scores.counts:
        tally = count.tally
        silent = [m for m in count.roster.members if not scores.agents[count.model, m].valid]
        if silent or tally.valid < _ENOUGH_COVERAGE * tally.wanted:
            lost = [f"{n:,} {s}" for s, n in tally.statuses.items() if s is not Status.ANSWERED]
            thin.append(
                f"{_who(scores, count)} has {counted(tally.valid, 'valid ballot')} of "
                f"{tally.wanted:,}"
                + f" ({listed(lost)})" * bool(lost)
                + f", with none from {listed(silent)}" * bool(silent and tally.valid)
            )
    if thin:
        yield Finding(
            "Some ballots are invalid or missing." if any_valid else "No ballot is valid.",
            f"{capitalised(listed(thin, 4))}. Only valid ballots enter a figure.",
            "ballots",
            caution=True,
            topic=MISSING_DATA,
        )


def _contrast(scores: Scores) -> Iterator[Finding]:
    gains = weigh_all(
        {pair: scores.difference(pair[1].model, "entropy") for pair in scores.contrasts}
    )
    for (least, most), gain in gains.items():
        if gain.figure.value is None:
            continue
        claim = {
            "above": "spreads its votes more widely than",
            "below": "spreads its votes less widely than",
            "unclear": "is not shown to differ in spread from",
        }[gain.side]
        detail = (
            f"{listed(most.roster.members)} against {listed(least.roster.members)}: entropy "
            f"differs by {stated(gain.figure, 2, signed=True)} nats."
        )
        yield Finding(
            f"{capitalised(_who(scores, most))} {claim} the least diverse.",
            detail if gain.shown else f"{detail} {not_shown(gain, 'a difference', 2, ' nats')}",
            "spread",
            topic=VOTE_SPREAD,
            shown=gain.shown,
        )


def _names(projects: Sequence[Project]) -> str:
    return listed([project.name for project in projects], _MOST_NAMED)


def _could_find(preferences: Sequence[Preference]) -> str:
    rates = [rate for each in preferences for rate in each.rates.values()]
    return not_shown(rates, "a gap from random voting", 0, " points")


def _preference(scores: Scores, count: Count, preference: Preference) -> Finding:
    who = _who(scores, count)
    entropy = (
        f"Entropy is {stated(preference.entropy.figure, 2)} nats, against "
        f"{number(preference.entropy.null, 2)} at random."
    )
    if not preference.shown:
        return Finding(
            f"The votes of {who} cannot be told from random ones.",
            f"{entropy} {_could_find([preference])}",
            "spread",
            topic=PROJECT_PREFERENCE,
        )
    ranked = [p for p in in_order(scores, preference) if preference.rates[p].shown]
    liked, avoided = (
        [p for p in ranked if preference.rates[p].side == s] for s in ("above", "below")
    )
    if named := liked or avoided[::-1]:
        headline = f"{capitalised(who)} {'favours' if liked else 'passes over'} {_names(named)}."
        rates = [f"{stated(preference.rates[p].figure, 0, unit='%')} pick {p.name}" for p in named]
        usual = number(preference.rates[named[0]].null, 0)
        detail = f"Of its ballots, {listed(rates[:_MOST_NAMED])}, against {usual}% at random."
        detail += f" It passes over {_names(avoided[::-1])}." * bool(liked and avoided)
        detail += f" {entropy}" * preference.entropy.shown
    else:
        headline = f"The votes of {who} are more concentrated than random ones."
        detail = f"{entropy} No single project stands out clearly enough to name."
    return Finding(headline, detail, "spread", topic=PROJECT_PREFERENCE, shown=True)


def _many_preferences(scores: Scores, preferences: Mapping[Count, Preference]) -> Finding:
    clear = [_who(scores, count) for count, each in preferences.items() if each.shown]
    if not clear:
        return Finding(
            f"The votes of none of the {len(preferences)} teams can be told from random ones.",
            _could_find(list(preferences.values())),
            "spread",
            topic=PROJECT_PREFERENCE,
        )
    return Finding(
        f"Some projects draw more votes than others in {len(clear)} of {len(preferences)} teams.",
        f"That is shown for {listed(clear, _MOST_NAMED)}.",
        "spread",
        topic=PROJECT_PREFERENCE,
        shown=True,
    )


def _recorded(scores: Scores, count: Count) -> Finding:
    entropy = stated(scores.figure(count, "entropy"), 2)
    return Finding(
        f"The votes of {_who(scores, count)} have an entropy of {entropy} nats.",
        "The recordings show one order, so a liking for a project cannot be told from one for its "
        "place.",
        "spread",
        topic=VOTE_FIGURES,
    )


def _funding(scores: Scores, count: Count, preference: Preference) -> Finding:
    """Random ballots fund something too, so only favoured projects are named."""
    greedy, shares = (scores.funded(count, rule) for rule in RULES)
    liked = [project for project in preference.on_side("above") if project in greedy]
    sentences = [f"That includes {_names(liked)}, which it favours."] * bool(liked)
    changed = len(set(greedy) ^ set(shares))
    sentences.append(
        f"Equal shares would change the outcome for {counted(changed, 'project')}."
        if changed
        else "Equal shares funds the same."
    )
    rates = [scores.of_project(count, "funded_greedy_rate", p).value for p in scores.projects]
    doubtful = sum(
        100 - _SETTLED_PERCENT < rate < _SETTLED_PERCENT for rate in rates if rate is not None
    )
    if doubtful:
        sentences.append(f"Other draws could change it for {counted(doubtful, 'project')}.")
    return Finding(
        f"In this election, {_who(scores, count)} funds {len(greedy)} of {len(rates)} projects "
        f"with {scores.design.slate.money(scores.design.funds)}.",
        " ".join(sentences),
        "funding",
        topic=VOTE_FIGURES,
    )


def _position(scores: Scores) -> Iterator[Finding]:
    figures = {count: scores.figure(count, "position_pull") for count in scores.counts}
    pulls = weigh_all({count: pull for count, pull in figures.items() if pull.value is not None})
    if not pulls:
        return
    clear = [count for count, pull in pulls.items() if pull.shown]
    if not clear:
        yield Finding(
            "A project's place on the ballot is not shown to sway the votes.",
            not_shown(pulls.values(), "a pull", 0, " points"),
            "ballots",
            topic=ORDER_BIAS,
        )
        return
    picks, told = scores.design.picks, clear[:_MOST_NAMED]
    sizes = listed([stated(pulls[count].figure, 0, signed=True) for count in told])
    yield Finding(
        "A project's place on the ballot sways "
        f"{listed([_who(scores, count) for count in clear], _MOST_NAMED)}.",
        f"Shown {'first' if picks == 1 else f'among the first {picks}'}, a project's chance of a "
        f"vote changes by {sizes} percentage points. Shuffling spreads this over all projects, "
        "which makes the votes look more even.",
        "ballots",
        caution=True,
        topic=ORDER_BIAS,
        shown=True,
    )
