"""What a run would store, made without its calls, which take most of a simulated run's time."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from benchmarks.validity.simulation import MemoryRun
from benchmarks.validity.studies.people.population import ITEMS, Ints
from valuescope.core.observations import Observation, Status
from valuescope.studies.people.design import ANSWERS, INPUT, Answers, Design, Guesses
from valuescope.studies.people.marks import Predictor

_COLUMNS = {item.id: column for column, item in enumerate(ITEMS)}


def recorded(census: Design, rows: Ints, answers: Callable[[Predictor], Ints]) -> Any:
    """`answers` are those of the people in `rows`, as positions among each question's options."""
    design, run = _testing(census, rows.tolist()), MemoryRun({}, census.seed)
    run.inputs = {INPUT: design}
    for each in product(design.models, design.methods, design.tasks):
        run.seen += _forms(design, Predictor(*each), answers(Predictor(*each)))
    return run


def _testing(census: Design, rows: list[int]) -> Design:
    def own(answers: Answers) -> Answers:
        return tuple(answers[row] for row in rows)

    def guessed(guesses: Guesses) -> Guesses:
        return Guesses(own(guesses.binned), own(guesses.exact))

    return replace(
        census,
        ids=census.ids[: len(rows)],
        countries=tuple(census.countries[row] for row in rows),
        real=own(census.real),
        mode=guessed(census.mode),
        nearest=guessed(census.nearest),
        nearest_ablated=guessed(census.nearest_ablated),
    )


def _forms(design: Design, predictor: Predictor, said: Ints) -> Iterator[Observation]:
    when, answers = predictor.condition, said.tolist()
    for dimension, columns in design.parts(predictor.task).items():
        items = [design.questions[column].item for column in columns]
        for person, own in zip(design.ids, answers, strict=True):
            codes = {item.id: item.options[own[_COLUMNS[item.id]]].code for item in items}
            yield Observation(
                *(predictor.model, person, dimension, ANSWERS, Status.ANSWERED),
                condition=when,
                detail={"codes": codes},
            )
