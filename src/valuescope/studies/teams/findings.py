"""What the search found, in sentences. The figure from held-out items comes first."""

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.engine.prices import dollars
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import (
    HUMAN_DIVERSITY,
    MISSING_DATA,
    STUDY_DESIGN,
    not_shown,
    weigh_all,
)
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.teams.config import Goal
from valuescope.studies.teams.saved import TEAM_FILE
from valuescope.studies.teams.scores import DIVERSITY, HUMANS, MIXED, Scored, Scores
from valuescope.studies.teams.search import FEWEST_ITEMS_TO_SPLIT, rows_by_model

GOALS: dict[Goal, str] = {
    "knee": "best balance",
    "diversity": "most diverse",
    "alignment": "most aligned",
}
METRICS = {DIVERSITY: "diversity", "alignment": "alignment"}

SEARCH_GAIN = Topic("search_gain", "The search's pick does better or worse than its baseline")
SEARCH_RESULT = Topic("search_result")

_ENOUGH_COVERAGE = 0.95


def teams_findings(scores: Scores) -> list[Finding]:
    parts = (_held_out, _with_noise, _chosen, _thin, _range, _gap, _unproven)
    return [finding for part in parts if (finding := part(scores))]


def team_count(count: float) -> str:
    return counted(int(count), "team") if count < 1e12 else f"{count:.1e} teams".replace("e+", "e")


def widest_model(scores: Scores) -> str:
    """The one that played the most cultures; among equals, the one whose choice is most diverse."""
    rows = rows_by_model(scores.pool)

    def rank(model: str) -> tuple[int, float]:
        teams = scores.of_kind("most_diverse_cultures", model)
        return (len(rows[model]), teams[-1].diversity.value or 0) if teams else (0, 0)

    return max(rows, key=rank)


def _held_out(scores: Scores) -> Finding | None:
    brief, mixed = scores.brief, scores.found.mixed
    if not brief.size and mixed and mixed.count == 1:
        return Finding(
            "Each seat has one model, so there is no choice of models to make.",
            "Add the surveys of other models, or let --size K choose among the cultures.",
            topic=STUDY_DESIGN,
        )
    figures = scores.held_out.get(brief.goal, {})
    scored = [m for m in METRICS if figures.get(f"held_out_{m}", Estimate()).value is not None]
    if not scored:
        return Finding(
            "The choice could not be checked on held-out items, so its figures flatter it.",
            f"That takes {FEWEST_ITEMS_TO_SPLIT} items or more, and a team that is within the "
            "limits on half of them.",
            caution=True,
            topic=STUDY_DESIGN,
        )
    gains = {m: figures.get(f"held_out_{m}_over_baseline", Estimate()) for m in scored}
    baseline = "a random choice of cultures" if brief.size else "the best single-model team"
    own = " and ".join(f"{METRICS[m]} {stated(figures[f'held_out_{m}'])}" for m in scored)
    searched = " and ".join(number(figures[f"searched_{m}"].value) for m in scored)
    detail = (
        f"Picked on half of the items, it has {own} on the other half, against {searched} on "
        "those it was picked on."
    )
    if any(gain.value is None for gain in gains.values()):
        headline = "No single-model team is eligible, so the choice has no baseline."
        return Finding(headline, detail, "held-out", topic=STUDY_DESIGN)
    # With noise left in, picking the noisiest agents would pass for a gain in diversity.
    found = weigh_all({m: gains[m] for m in scored if scores.pool.removes_noise or m != DIVERSITY})
    if not found:
        headline = "The search's gain in diversity cannot be told from noise."
        return Finding(headline, detail, "held-out", topic=STUDY_DESIGN)
    sought = [m for m in found if brief.goal in ("knee", METRICS[m])]
    better = listed([METRICS[m] for m in sought if found[m].side == "above"])
    worse = listed([METRICS[m] for m in found if found[m].side == "below"])
    verdict = f"is not clearly better than {baseline}"
    if better:
        verdict = f"beats {baseline} in {better}" + f", but loses in {worse}" * bool(worse)
    elif worse:
        verdict = f"falls below {baseline} in {worse}"
    changes = " and ".join(f"{stated(found[m].figure, signed=True)} in {METRICS[m]}" for m in found)
    detail += f" Its held-out gain is {changes}."
    if missed := len(scores.found.splits) - int(figures["held_out_splits"].value or 0):
        detail += (
            f" In {missed} of {len(scores.found.splits)} splits no team was within the limits."
        )
    shown = bool(better or worse)
    if not shown:
        detail += f" {not_shown(found.values(), 'a gain', unit=' points')}"
    headline = f"On held-out items, the search's pick {verdict}."
    return Finding(headline, detail, "held-out", topic=SEARCH_GAIN, shown=shown)


def _with_noise(scores: Scores) -> Finding | None:
    if scores.pool.removes_noise:
        return None
    return Finding(
        "These are the paper's figures, with the noise of single answers left in.",
        "A noisier model therefore seems more diverse. For figures without it, search surveys that "
        "have two askings an item and the default scoring.",
        caution=True,
        topic=STUDY_DESIGN,
    )


def _chosen(scores: Scores) -> Finding:
    team = scores.chosen
    figures = f"diversity {stated(team.diversity)}"
    if team.alignment.value is not None:
        figures += f" and alignment {stated(team.alignment)}"
    detail = f"On all items it has {figures}."
    if (people := scores.of_team(team, f"human_{DIVERSITY}")).value is not None:
        detail += f" The people of its cultures have diversity {stated(people)}."
    if team.cost is not None:
        detail += f" Its part of the survey cost {dollars(team.cost)}."
    if scores.pool.flags:
        detail += " Give that file to a study as --config."
    else:
        detail += " Its models come from recordings: fill in their providers before you use it."
    models = list(dict.fromkeys(member.model for member in team.members))
    who = models[0] if len(models) == 1 else counted(len(models), "model")
    return Finding(
        f"The chosen team, {who} as {listed(team.seats)}, is saved as {TEAM_FILE}.",
        detail,
        "chosen",
        topic=SEARCH_RESULT,
    )


def _thin(scores: Scores) -> Finding | None:
    thin = [
        f"{member.model} as {member.seat} has {member.percent_covered}%"
        for member in scores.chosen.members
        if member.coverage < _ENOUGH_COVERAGE
    ]
    if not thin:
        return None
    return Finding(
        "Some answers of the chosen team are missing.",
        f"{listed(thin, 4)}. On fewer answers, an agent wins its seat by chance more easily; "
        "--min-coverage sets the bar.",
        "chosen",
        caution=True,
        topic=MISSING_DATA,
    )


def _range(scores: Scores) -> Finding | None:
    mixed = scores.found.mixed
    if not mixed or mixed.count == 1:
        return None
    (least,), (most,) = (scores.of_kind(kind, MIXED) for kind in ("least_diverse", "most_diverse"))
    detail = "The ends of so many teams owe something to chance."
    for aligned in scores.of_kind("most_aligned", MIXED):
        detail += (
            f" Alignment reaches {stated(aligned.alignment)}. The front, where neither "
            f"figure can rise unless the other falls, holds {counted(len(mixed.front), 'team')}."
        )
    limited = scores.brief.max_cost is not None or scores.brief.min_alignment is not None
    return Finding(
        f"Over {team_count(mixed.count)}, diversity{' within the limits' * limited} runs from "
        f"{number(least.diversity.value)} to {number(most.diversity.value)}.",
        detail,
        "models",
        topic=SEARCH_RESULT,
    )


def _gap(scores: Scores) -> Finding | None:
    model, size = widest_model(scores), len(scores.chosen.seats)
    if scores.brief.size:
        model = scores.chosen.members[0].model
    teams = {len(team.seats): team for team in scores.of_kind("most_diverse_cultures", model)}
    if len(teams) < 2:
        return None
    if size not in teams or size == max(teams):
        # With every culture in the team there is no choice to report.
        size = min(max(min(teams), 5), max(teams) - 1)
    team = teams.get(size, teams[min(teams)])
    size = len(team.seats)
    detail = f"The search picks {listed(sorted(team.seats), 8)}, at {stated(team.diversity)}"
    people = scores.at_size(model, size, f"human_max_{DIVERSITY}")
    if people.value is None or not scores.pool.removes_noise:
        lowest = scores.at_size(model, size, f"min_{DIVERSITY}")
        return Finding(
            f"With {size} agents of {model}, the choice moves diversity from "
            f"{number(lowest.value)} to {number(team.diversity.value)}.",
            f"{detail}. The ends of many choices owe something to chance.",
            "cultures",
            topic=SEARCH_RESULT,
        )
    gaps = weigh_all({n: scores.at_size(model, n, f"max_{DIVERSITY}_over_humans") for n in teams})
    below = sum(gap.side == "below" for gap in gaps.values())
    where = "at every team size" if below == len(gaps) else f"at {below} of {len(gaps)} team sizes"
    verdict = f"is clearly less diverse than the people's {where}"
    return Finding(
        f"The most diverse choice of cultures for {model} "
        f"{verdict if below else 'is not clearly less diverse than that for the people'}.",
        f"{detail}; among the same cultures, the people's reach {stated(people)}. "
        f"The difference is {stated(gaps[size].figure, signed=True)}."
        + ("" if below else f" {not_shown(gaps.values(), 'a difference', unit=' points')}"),
        "cultures",
        topic=HUMAN_DIVERSITY,
        shown=bool(below),
    )


def _unproven(scores: Scores) -> Finding | None:
    mixed, sentences = scores.found.mixed, []
    open_ = [team for team in scores.teams if team.unproven]
    sentences += [_bound(team) for team in open_ if team.model == MIXED]
    if mixed and not mixed.front_proven:
        sentences.append("The front and its knee are the best found.")
    if others := [team for team in open_ if team.model != MIXED]:
        who = listed(list(dict.fromkeys(team.model for team in others)))
        sentences.append(
            f"For {who.replace(HUMANS, 'the people')}, {counted(len(others), 'choice')} of "
            "cultures may be improved on; teams.csv has each one's bound."
        )
    if not sentences:
        return None
    headline = "There are too many teams to score, and some results are not proven best."
    return Finding(headline, " ".join(sentences), caution=True, topic=SEARCH_RESULT)


def _bound(team: Scored) -> str:
    figure = team.alignment if team.kind == "most_aligned" else team.diversity
    return (
        f"The {team.kind.replace('_', ' ')} team found has {number(figure.value)}, and none goes "
        f"past {number(team.best.bound if team.best else None)}."
    )
