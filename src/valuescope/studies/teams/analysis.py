"""From a search's records to its findings, sections and tables. It does not search again."""

from collections.abc import Sequence

from valuescope.core.text import counted
from valuescope.engine.prices import dollars
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis, Block, Section, section
from valuescope.results.phrases import listed
from valuescope.studies.teams import charts, grids
from valuescope.studies.teams.findings import GOALS, METRICS, teams_findings, widest_model
from valuescope.studies.teams.found import Brief, Found
from valuescope.studies.teams.pool import Pool
from valuescope.studies.teams.scores import HUMANS, Scores
from valuescope.studies.teams.search import HALVINGS, rows_by_model
from valuescope.studies.teams.tables import teams_tables


def analyse(records: Records) -> Analysis:
    pool, brief = records.input("pool", Pool), records.input("brief", Brief)
    scores = Scores(pool, brief, records.input("search", Found))
    held_out, chosen, ends = (
        grids.held_out_grid(scores),
        grids.chosen_grid(scores),
        grids.ends_grid(scores),
    )
    sections = [
        _section("held-out", "What the search is worth", _held_out_text(brief), [held_out]),
        _section(
            "chosen",
            "The saved team, and one seat changed",
            "",
            [chosen, grids.swaps_grid(scores), *(charts.swap_chart(scores, m) for m in METRICS)],
        ),
        _section(
            "models",
            "Which model for which seat",
            "Diversity is the mean distance between two agents. Alignment is 100 minus an agent's "
            "distance to its own people, averaged over the team. Both run from 0 to 100.",
            [
                charts.cloud_chart(scores),
                ends,
                grids.seats_grid(scores),
                grids.singles_grid(scores),
            ],
        ),
        _section(
            "cultures",
            "Which cultures, and how many",
            "Here one model plays every seat, and the search picks the seats.",
            [
                charts.size_chart(scores),
                charts.gap_chart(scores),
                grids.sizes_grid(scores, widest_model(scores)),
                grids.sizes_grid(scores, HUMANS),
            ],
        ),
    ]
    return Analysis(
        title="Team search",
        subtitle=f"{counted(len(rows_by_model(pool)), 'model')} for {listed(brief.seats, 8)}; "
        f"{counted(len(pool.spans), 'item')} of {pool.instrument}",
        findings=teams_findings(scores),
        summary=[grid for grid in (chosen, ends) if grid],
        sections=[each for each in sections if each.blocks],
        tables=teams_tables(scores),
        method=_method(pool, brief),
        notes=pool.notes,
    )


def _section(name: str, title: str, opening: str, blocks: Sequence[Block | None]) -> Section:
    return section(name, title, opening if any(blocks) else None, *blocks)


def _held_out_text(brief: Brief) -> str:
    baseline = (
        "the mean over all choices of as many cultures from the same model"
        if brief.size
        else "the single-model team that the same rule picks on the same half"
    )
    return (
        "The best of many teams is partly the luckiest. So the whole search is repeated on half of "
        f"the items, and its pick is scored on the other half. The baseline is {baseline}. Figures "
        f"are means over {HALVINGS} random halvings, each used both ways round."
    )


def _method(pool: Pool, brief: Brief) -> list[tuple[str, str]]:
    limits = [
        f"Every team holds {listed(brief.required, 25)}." if brief.required else "",
        "" if brief.max_cost is None else f"The survey costs {dollars(brief.max_cost)} at most.",
        "" if brief.min_alignment is None else f"Alignment is {brief.min_alignment:g} or more.",
        f"An agent has usable answers to {brief.min_coverage:.0%} of the questions or more.",
    ]
    choice = f"{brief.size} cultures of one model" if brief.size else "assignment of models"
    return [
        ("Surveys", "; ".join(f"{name}: {text}" for name, text in pool.terms.items()) + "."),
        ("Models", listed(list(rows_by_model(pool)), 40)),
        ("Choice", f"{GOALS[brief.goal].capitalize()}: {choice}."),
        ("Limits", " ".join(filter(None, limits))),
        (
            "Scoring",
            "As in the paper, faults included." if pool.scoring == "paper" else "As in the survey.",
        ),
        (
            "Intervals",
            "95% over the items, with the team held fixed. Only the held-out figures allow for its "
            "having been picked, so findings rest on those.",
        ),
        (
            "Source",
            "Xu, Zhang, Hoang, Li and Zhang, “Beyond Alignment: Value Diversity as a Collective "
            "Property in Multicultural Agent Systems”, arXiv 2606.05985.",
        ),
    ]
