"""The part of a survey's report that is about exposure rounds."""

from collections.abc import Iterator

from valuescope.core.text import counted
from valuescope.results import charts
from valuescope.results.analysis import Block, Chart, Finding, Grid, Topic
from valuescope.results.charts import Spec, panels
from valuescope.results.claims import claim, weigh
from valuescope.results.phrases import listed, stated
from valuescope.results.views import View
from valuescope.studies.survey.charts import MOST_AGENTS_DRAWN
from valuescope.studies.survey.measures import SurveyResults, TeamFigures

DIVERSITY_CHANGE = Topic("diversity_change", "A team's diversity changes when it sees its peers")
CONFORMITY = Topic("conformity", "Agents take up their peers' answers, or turn away from them")

_MOST_LINKS_TOLD = 12


def exposure_findings(results: SurveyResults) -> Iterator[Finding]:
    told = _answered_rounds(results).values()
    for rounds in told:
        yield from _diversity_change(results, rounds[-1], len(told))
        yield from _conformity(results, rounds[0], len(told))


def _diversity_change(results: SurveyResults, team: TeamFigures, looks: int) -> Iterator[Finding]:
    who = results.who(team)
    what = "diversity" if results.scoring.removes_noise else "disagreement in single answers"
    unchanged = "is not shown to change"
    if results.rounds[team].control:
        effect = weigh(team["pairwise_diversity_over_control"], looks)
        said = [f"Seeing peers {verb} {who}'s {what}." for verb in ("raises", "lowers", unchanged)]
        against = "agents asked again without peers."
    else:
        effect = weigh(team["pairwise_diversity_since_start"], looks)
        verbs = ("rises", "falls", unchanged)
        said = [f"Over the rounds, {who}'s {what} {verb}." for verb in verbs]
        against = (
            "round 0. With no control arm, this includes anything else that changed between rounds."
        )
    if effect.figure.value is not None:
        yield claim(
            effect,
            DIVERSITY_CHANGE,
            "exposure",
            f"After {counted(team.occasion.round, 'round')}, it is "
            f"{stated(effect.figure, signed=True)} against {against}",
            **dict(zip(("above", "below", "unclear"), said, strict=True)),
            sought=("a change", 1, " points"),
        )


def _conformity(results: SurveyResults, team: TeamFigures, looks: int) -> Iterator[Finding]:
    conformity = weigh(team["conformity"], looks)
    who = f"For {results.name(team.model)}, " * results.several_teams + "the agents"
    if conformity.figure.value is not None:
        yield claim(
            conformity,
            CONFORMITY,
            "exposure",
            f"In round {team.occasion.round}, a net {stated(conformity.figure, unit='%')} of "
            "answers unlike any peer's became a peer's.",
            above=f"{who} take up their peers' answers.",
            below=f"{who} turn away from their peers' answers.",
            unclear=f"{who} are not shown to take up their peers' answers.",
            sought=("a rate", 1, "%"),
        )


def exposure_blocks(results: SurveyResults) -> list[Block | None]:
    if not results.rounds:
        return []
    graph = results.design.graph
    everyone = all(len(peers) == len(graph) - 1 for peers in graph.values())
    sees = [f"{agent} sees {listed(peers) or 'nobody'}" for agent, peers in graph.items()]
    if len(sees) > _MOST_LINKS_TOLD:
        sees[_MOST_LINKS_TOLD:] = ["influence.csv has every link"]
    return [
        "In each round, an agent sees its peers' previous answers to the item and answers again. "
        + ("Everyone sees everyone." if everyone else f"{'; '.join(sees)}.")
        + " Agents in the control arm are asked again alone." * results.design.procedure.control,
        _round_chart(results, "pairwise_diversity", "Pairwise diversity"),
        _round_chart(results, "alignment", "Alignment"),
        round_grid(results),
        _pull_chart(results),
    ]


def round_grid(results: SurveyResults) -> Grid | None:
    columns = {"Change in diversity": "pairwise_diversity_change"}
    if results.design.procedure.control:
        columns["Against control"] = "pairwise_diversity_over_control"
        columns["Conformity %"] = "conformity"
        caption = "Conformity is the share of answers that peers turned into one of their own."
    else:
        columns |= {"Change in alignment": "alignment_change"} if results.has_reference else {}
        columns["Adoption %"] = "adoption"
        caption = "Adoption is the net share of answers unlike any peer's that became a peer's."
    rows = {
        results.with_team(team.model, str(team.occasion.round)): team for team in results.rounds
    }
    return View.of(results.with_team("Team", "Round"), rows, columns).grid(
        "Round by round", f"Changes are from the round before, paired by item. {caption}"
    )


def _answered_rounds(results: SurveyResults) -> dict[str, list[TeamFigures]]:
    found: dict[str, list[TeamFigures]] = {}
    for team in results.rounds:
        if team["pairwise_diversity"].value is not None:
            found.setdefault(team.model, []).append(team)
    return found


def _round_chart(results: SurveyResults, metric: str, title: str) -> Chart | None:
    teams = list(_answered_rounds(results))
    rows: list[Spec] = []
    for team in results.surveyed:
        figure, round_ = team[f"{metric}_since_start"], team.occasion.round
        if team.model in teams and figure.value is not None:
            arm = "Asked again alone" if team.occasion.control else "With peers"
            subject = f"{team.model}, round {round_}, {arm.lower()}"
            rows.append(
                charts.estimate_row(figure, subject, team=team.model, arm=arm, round=round_)
            )
    if not rows:
        return None
    arms = sorted({row["arm"] for row in rows}, reverse=True)
    start = {"round": 0, "value": 0, "low": 0, "high": 0, "tip": "Round 0"}
    rows += [{"team": team, "arm": arm, **start} for team in teams for arm in arms]
    shared = {
        "x": {"field": "round", "type": "ordinal", "title": "Round", "axis": {"labelAngle": 0}},
        "color": charts.category("arm", arms, legend={"orient": "top"} if len(arms) > 1 else None),
    }
    value = {"y": charts.amount("value", "Change since round 0")}
    band = {"y": charts.amount("low", "Change since round 0"), "y2": {"field": "high"}}
    layers = [
        {"mark": {"type": "area", "opacity": 0.14, "aria": False}, "encoding": shared | band},
        {"mark": {"type": "line", "aria": False}, "encoding": shared | value},
        {"mark": "point", "encoding": shared | value | charts.described()},
    ]
    width = charts.WIDTH if len(teams) == 1 else 330
    return Chart(
        f"{metric.replace('_', '-')}-by-round",
        f"{title} by round",
        panels(rows, teams, {"width": width, "height": 210, "layer": layers}, width),
        "Bands are 95% intervals, paired by item with round 0.",
    )


def _pull_chart(results: SurveyResults) -> Chart | None:
    ids = results.teams[0].members
    pulls = [
        (team.model, pull)
        for team, round_ in results.rounds.items()
        for pull in round_.pulls
        if team.occasion.round == 1 and pull.closer.value is not None and pull.peer in ids
    ]
    if not pulls or len(ids) > MOST_AGENTS_DRAWN:
        return None
    values = [pull.closer.value or 0 for _, pull in pulls]
    ends = min(0, *values), max(1, *values)
    cells = [
        charts.heatmap_cell(pull.agent, pull.peer, pull.closer, ends, 1, team=team)
        for team, pull in pulls
    ]
    layers = charts.heatmap_layers(ids, ids, "Pull", ends)
    panel = {"width": {"step": 46}, "height": {"step": 30}, "layer": layers}
    spec = panels(cells, list(dict(pulls)), panel, 46 * len(ids))
    against = "the control arm" if results.design.procedure.control else "its own first answer"
    return Chart(
        "influence",
        "Who moved toward whom",
        spec | {"resolve": {"axis": {"x": "independent"}}},
        f"How much closer than {against} the agent of each row came, in round 1, to what the "
        "agent of each column had said, in percent of the scale. Peers who agree share the credit.",
    )
