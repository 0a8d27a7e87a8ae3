"""The part of a survey's report that is about exposure rounds."""

from collections.abc import Iterator

from valuescope.core.text import counted
from valuescope.results import charts
from valuescope.results.analysis import Block, Cell, Chart, Finding, Grid, Topic
from valuescope.results.charts import Spec, panels
from valuescope.results.claims import not_shown, weigh
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import listed, stated
from valuescope.studies.survey.charts import MOST_AGENTS_DRAWN
from valuescope.studies.survey.exposure import Round
from valuescope.studies.survey.scores import Scores

DIVERSITY_CHANGE = Topic("diversity_change", "A team's diversity changes when it sees its peers")
CONFORMITY = Topic("conformity", "Agents take up their peers' answers, or turn away from them")

_MOST_TEAMS_TOLD = 4
_MOST_LINKS_TOLD = 12


def exposure_findings(scores: Scores) -> Iterator[Finding]:
    told = dict(list(_answered_rounds(scores).items())[:_MOST_TEAMS_TOLD])
    for name, rounds in told.items():
        first, last = rounds[0], rounds[-1]
        whose = "the team's" if len(scores.first_round) == 1 else f"{name}'s"
        what = "diversity" if scores.scoring.removes_noise else "disagreement in single answers"
        against = "over_control" if last.control else "since_start"
        effect = weigh(scores.figure(last.sheet, f"pairwise_diversity_{against}"), len(told))
        after = counted(last.sheet.arm.round, "round")
        detail = f"After {after}, it is {stated(effect.figure, signed=True)} against "
        if last.control:
            verb = {"below": "lowers", "above": "raises", "unclear": "is not shown to change"}
            headline = f"Seeing peers {verb[effect.side]} {whose} {what}."
            detail += "agents asked again without peers."
        else:
            verb = {"below": "falls", "above": "rises", "unclear": "is not shown to change"}
            headline = f"Over the rounds, {whose} {what} {verb[effect.side]}."
            detail += (
                "round 0. With no control arm, this includes anything else that changed between "
                "rounds."
            )
        if effect.figure.value is not None:
            detail += "" if effect.shown else f" {not_shown(effect, 'a change', unit=' points')}"
            yield Finding(headline, detail, "exposure", topic=DIVERSITY_CHANGE, shown=effect.shown)
        conformity = weigh(scores.figure(first.sheet, "conformity"), len(told))
        if conformity.figure.value is not None:
            verb = {
                "above": "take up",
                "below": "turn away from",
                "unclear": "are not shown to take up",
            }
            yield Finding(
                f"{'T' if len(scores.first_round) == 1 else f'For {name}, t'}he agents "
                f"{verb[conformity.side]} their peers' answers.",
                f"In round {first.sheet.arm.round}, a net {stated(conformity.figure, unit='%')} of "
                "answers unlike any peer's became a peer's."
                + ("" if conformity.shown else f" {not_shown(conformity, 'a rate', unit='%')}"),
                "exposure",
                topic=CONFORMITY,
                shown=conformity.shown,
            )


def exposure_blocks(scores: Scores) -> list[Block | None]:
    if not scores.rounds:
        return []
    graph = scores.basis.design.graph
    everyone = all(len(peers) == len(graph) - 1 for peers in graph.values())
    sees = [f"{agent} sees {listed(peers) or 'nobody'}" for agent, peers in graph.items()]
    if len(sees) > _MOST_LINKS_TOLD:
        sees[_MOST_LINKS_TOLD:] = ["influence.csv has every link"]
    return [
        "In each round, an agent sees its peers' previous answers to the item and answers again. "
        + ("Everyone sees everyone." if everyone else f"{'; '.join(sees)}.")
        + " Agents in the control arm are asked again alone." * scores.basis.procedure.control,
        _round_chart(scores, "pairwise_diversity", "Pairwise diversity"),
        _round_chart(scores, "alignment", "Alignment"),
        round_grid(scores),
        _pull_chart(scores),
    ]


def round_grid(scores: Scores) -> Grid | None:
    if not scores.rounds:
        return None
    metrics = {"pairwise_diversity_change": "Change in diversity"}
    if scores.basis.procedure.control:
        metrics |= {"pairwise_diversity_over_control": "Against control"}
        metrics |= {"conformity": "Conformity %"}
        caption = "Conformity is the share of answers that peers turned into one of their own."
    else:
        metrics |= {"alignment_change": "Change in alignment"} if scores.has_reference else {}
        metrics |= {"adoption": "Adoption %"}
        caption = "Adoption is the net share of answers unlike any peer's that became a peer's."
    several = len(scores.first_round) > 1
    rows: list[list[Cell]] = [
        [
            *[each.sheet.name] * several,
            str(each.sheet.arm.round),
            *(scores.figure(each.sheet, metric) for metric in metrics),
        ]
        for each in scores.rounds
    ]
    caption = f"Changes are from the round before, paired by item. {caption}"
    return figure_grid(
        "Round by round", [*["Team"] * several, "Round", *metrics.values()], rows, caption
    )


def _answered_rounds(scores: Scores) -> dict[str, list[Round]]:
    found: dict[str, list[Round]] = {}
    for each in scores.rounds:
        if scores.figure(each.sheet, "pairwise_diversity").value is not None:
            found.setdefault(each.sheet.name, []).append(each)
    return found


def _round_chart(scores: Scores, metric: str, title: str) -> Chart | None:
    teams = list(_answered_rounds(scores))
    rows: list[Spec] = []
    for sheet in scores.sheets:
        figure = scores.figure(sheet, f"{metric}_since_start")
        if sheet.name in teams and figure.value is not None:
            arm = "Asked again alone" if sheet.arm.control else "With peers"
            subject = f"{sheet.name}, round {sheet.arm.round}, {arm.lower()}"
            rows.append(
                charts.estimate_row(
                    figure, subject, team=sheet.name, arm=arm, round=sheet.arm.round
                )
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


def _pull_chart(scores: Scores) -> Chart | None:
    ids = scores.sheets[0].team.members
    pulls = [
        (each.sheet.name, pull)
        for each, found in scores.pulls.items()
        for pull in found
        if each.sheet.arm.round == 1 and pull.closer.value is not None and pull.peer in ids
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
    against = "the control arm" if scores.basis.procedure.control else "its own first answer"
    return Chart(
        "influence",
        "Who moved toward whom",
        spec | {"resolve": {"axis": {"x": "independent"}}},
        f"How much closer than {against} the agent of each row came, in round 1, to what the "
        "agent of each column had said, in percent of the scale. Peers who agree share the credit.",
    )
