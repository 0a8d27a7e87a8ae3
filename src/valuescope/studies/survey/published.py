"""A WVS run among the models that the value-diversity authors recorded.

They asked each item once, forward, so a run is set beside them by its first such answer.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Persona
from valuescope.core.observations import Estimate, Observation, Status
from valuescope.core.text import counted
from valuescope.datasets import wvs
from valuescope.engine.records import reading_run
from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.results.analysis import Block, Grid
from valuescope.results.measures import Results
from valuescope.results.phrases import listed
from valuescope.results.views import View
from valuescope.studies.survey.arrays import ScoringContext, read_arrays
from valuescope.studies.survey.design import ANSWER, Design, Occasion, Procedure, Published, Roster
from valuescope.studies.survey.scoring import main_scoring
from valuescope.studies.survey.team_answers import HEADLINE, TeamAnswers

CONDITION = "beside=published"
DIFFERENCES = (
    "The recorded models were asked each item once, with the options forward, in the authors' own "
    "prompt and persona, and answered in a box. This run used ours, and only its first forward "
    "answer to each item counts here. Wording alone moves these figures, and they hold the noise "
    "of single answers, so small gaps mean little."
)


class Standing(NamedTuple):
    model: str
    recorded: bool
    figures: dict[str, Estimate]


def read_published(run: str, instrument: Instrument, personas: Sequence[Persona]) -> Published:
    groups = list(dict.fromkeys(each.group for each in personas))
    with reading_run(
        run, "survey", ", and --beside takes an import of value-diversity."
    ) as records:
        design = Design.read(records)
        if not (
            design.procedure.recorded and instrument.name == design.instrument.name == wvs.NAME
        ):
            raise InputError(
                "--beside needs --instrument wvs, and a run of `valuescope import value-diversity`."
            )
        ids, first = {item.id for item in instrument.items}, design.procedure.first.condition
        answers: dict[str, dict[str, dict[str, int]]] = {}
        for seen in records.observations():
            wanted = seen.measure == ANSWER and seen.condition == first and seen.item in ids
            if wanted and seen.agent in groups and seen.value is not None:
                answers.setdefault(seen.model, {}).setdefault(seen.agent, {})[seen.item] = int(
                    seen.value
                )
    if not (whole := {model: own for model, own in answers.items() if len(own) == len(groups)}):
        raise InputError(f"No model in {run} was recorded as each of {listed(groups)}.")
    return Published(whole, unscored_in(design))


def unscored_in(recorded: Design) -> tuple[str, ...]:
    """Among them are those whose recorded replies are ambiguous."""
    left_out = {item.id for item in recorded.instrument.items if not item.scored}
    return tuple(sorted(left_out))


def as_recorded(
    design: Design, observations: Iterable[Observation], unscored: Sequence[str]
) -> tuple[Design, Iterator[Observation]]:
    """The run as if it had asked each item once, and scored only the recordings' items."""
    own, items = design.procedure, design.instrument.items
    items = tuple(replace(each, scored=each.scored and each.id not in unscored) for each in items)
    once = Procedure("text", "fixed", 1, own.scoring, own.seed)
    first = (
        replace(seen, condition=Occasion().condition, detail={"order": "forward"})
        for seen in observations
        if seen.measure == ANSWER and seen.condition == own.first.condition and not seen.draw
        if (seen.detail or {})["order"] == own.orders[0]
        # Probabilities that tie name no answer.
        if seen.value is not None or seen.status is not Status.ANSWERED
    )
    return Design(
        replace(design.instrument, items=items), design.reference, design.teams, once, {}
    ), first


def measure_standings(
    results: Results, design: Design, published: Published, observations: Iterable[Observation]
) -> list[Standing]:
    """The best aligned first."""
    design, own = as_recorded(design, observations, published.unscored)
    team, names = design.teams[0], {model: f"{model} (recorded)" for model in published.answers}
    rosters = [Roster(name, team.personas, team.members) for name in names.values()]
    theirs = (
        Observation(
            *(names[model], persona.id, item, ANSWER, Status.ANSWERED, code, Occasion().condition),
            detail={"order": "forward"},
        )
        for model, by_group in published.answers.items()
        for persona in team.personas
        for item, code in by_group[persona.group].items()
    )
    context = ScoringContext(replace(design, teams=(*design.teams, *rosters)))
    scoring, standings = main_scoring(context), []
    for arrays in read_arrays(context, chain(own, theirs)):
        found, coverage = (
            TeamAnswers.of(scoring, arrays, arrays.members),
            arrays.coverage(arrays.members),
        )
        figures = {
            PAPER_PREFIX + k: each.estimate(coverage) for k, each in found.headline().items()
        }
        results.at(arrays.name, CONDITION, "team").add(figures)
        standings.append(Standing(arrays.name, arrays.name in names.values(), figures))
    return sorted(
        standings, key=lambda each: -(each.figures[PAPER_PREFIX + HEADLINE[0]].value or 0)
    )


def standings_grid(standings: Sequence[Standing]) -> Grid | None:
    title = f"Beside {counted(sum(each.recorded for each in standings), 'recorded model')}"
    return _view(standings, HEADLINE).grid(title, "Single answers, as the paper measures them.")


def standing_blocks(standings: Sequence[Standing]) -> list[Block | None]:
    chart = _view(standings, HEADLINE[:2]).dots(
        "beside-published",
        "This run among the recorded models",
        "Out of 100",
        "An arrow marks this run.",
    )
    return [DIFFERENCES, chart, standings_grid(standings)] if standings else []


def _view(standings: Sequence[Standing], metrics: Sequence[str]) -> View:
    rows = {
        each.model.removesuffix(" (recorded)") if each.recorded else f"→ {each.model}": each.figures
        for each in standings
    }
    columns = {name.replace("_", " ").capitalize(): PAPER_PREFIX + name for name in metrics}
    return View.of("Model", rows, columns)
