"""From a vote's records to its findings, sections and tables. Makes no call."""

import math
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from valuescope.core.text import counted
from valuescope.datasets.projects import Project
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis, Block, Section
from valuescope.results.phrases import listed
from valuescope.results.sections import filled_sections
from valuescope.studies.vote import charts, grids
from valuescope.studies.vote.config import PAPER_SIZE
from valuescope.studies.vote.contrast import Surveyed, extreme_teams
from valuescope.studies.vote.design import INPUT, Design, Electorate
from valuescope.studies.vote.findings import vote_findings
from valuescope.studies.vote.preferences import in_order, preferences
from valuescope.studies.vote.scores import Scores
from valuescope.studies.vote.spread import SPREAD
from valuescope.studies.vote.tables import vote_tables


def analyse(
    records: Records, surveyed: Mapping[str, Surveyed] | None = None, *, as_in_paper: bool = False
) -> Analysis:
    """With `surveyed`, the least and most diverse teams are chosen from those who have voted."""
    design = records.input(INPUT, Design)
    if surveyed:
        electorates = (_with_extremes(each, surveyed) for each in design.electorates)
        design = replace(design, electorates=tuple(electorates))
    scores = Scores(design, records.observations(), as_in_paper=as_in_paper)
    favoured = preferences(scores)
    funding = [grids.funding_grid(scores, c, in_order(scores, p)) for c, p in favoured.items()]
    order = in_order(scores, favoured.get(scores.counts[0]))
    models = [each.model for each in design.electorates]
    agents = list(dict.fromkeys(agent for _, agent in scores.agents))
    return Analysis(
        title="Collective vote",
        subtitle=f"{listed(models, 3)} as {listed(agents, 10)}; each ballot picks "
        f"{design.picks} of {len(design.slate.projects)} projects ({design.slate.name})",
        findings=vote_findings(scores, favoured),
        summary=[
            *([grids.vote_grid(scores, order)] if len(funding) > 1 else funding),
            grids.spread_grid(scores, "entropy"),
            grids.status_grid(scores),
        ],
        sections=_sections(scores, [*funding], order),
        tables=vote_tables(scores),
        method=_method(design, as_in_paper=as_in_paper),
        notes=[*design.notes, *_unproven(scores)],
    )


def _with_extremes(electorate: Electorate, surveyed: Mapping[str, Surveyed]) -> Electorate:
    if electorate.model not in surveyed:
        return electorate
    voters = {persona.id for persona in electorate.personas}
    extremes = extreme_teams(surveyed[electorate.model], PAPER_SIZE, voters)
    return replace(electorate, teams=electorate.teams + extremes)


def _sections(scores: Scores, funding: list[Block], order: Sequence[Project]) -> list[Section]:
    picks, size = scores.design.picks, len(scores.projects)
    rules = (
        "Greedy funds projects in order of votes, passing over any that no longer fits. Equal "
        "shares gives each ballot the same part of the funds to spend on its own picks, so a "
        "minority gets its part too."
    )
    spread = (
        f"Entropy is {math.log(picks):.2f} nats when all ballots are the same, and "
        f"{math.log(size):.2f} when all {size} projects get equal votes. “At random” is the "
        "mean and the middle 95% of elections with as many ballots, all cast at random."
    )
    sections: dict[tuple[str, str], list[Block | None]] = {
        ("votes", "What the agents vote for"): [
            charts.votes_chart(scores, order),
            charts.agent_chart(scores, order),
        ],
        ("funding", "What is funded"): [rules, *funding] if funding else [],
        ("spread", "How widely the votes spread"): [
            spread,
            *(grids.spread_grid(scores, metric) for metric in SPREAD),
            grids.member_grid(scores),
            grids.contrast_grid(scores),
        ],
        ("ballots", "How far the ballots can be trusted"): [
            charts.position_chart(scores),
            grids.status_grid(scores),
            grids.ballot_explorer(scores),
        ],
    }
    return filled_sections(sections)


def _unproven(scores: Scores) -> list[str]:
    return [
        f"{count.label}: this is the best team that the search found, and is not proven the best."
        for count in scores.counts
        if not count.roster.proven
    ]


def _method(design: Design, *, as_in_paper: bool) -> list[tuple[str, str]]:
    slate = design.slate
    order = (
        "Imported from recordings that show one order, so the pull of position is unknown."
        if design.recorded
        else "Each is cast in a fresh conversation, with the projects in a seeded random order."
    )
    entropy = "That of the votes" if as_in_paper else "Corrected for the bias in that of the votes"
    return [
        ("Projects", f"{slate.name}: {len(slate.projects)} projects. {slate.note}".strip()),
        (
            "Ballots",
            f"{counted(design.draws, 'ballot')} from each agent, of "
            f"{counted(design.picks, 'project')} each. {order}",
        ),
        (
            "Funding",
            f"{slate.money(design.funds)} in all. Each valid ballot counts as one voter. The "
            "Method of Equal Shares uses cost utilities, and what it leaves is spent greedily. "
            "Ties go to more votes, then the lower cost, then the project listed first. A project "
            "without a vote is never funded.",
        ),
        (
            "Intervals of the vote",
            "95%, over each agent's valid ballots. They say how far a figure depends on which "
            "ballots were drawn.",
        ),
        ("Entropy", f"{entropy}, which is lower the fewer the ballots."),
    ]
