"""Sets simulated answers beside real ones. It has no trials."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from valuescope import studies
from valuescope.core.errors import InputError
from valuescope.core.text import well_formed
from valuescope.datasets.estimates import MOST_WORDS, Answers, read_answers
from valuescope.engine.manifest import read_manifest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.records import reading_run
from valuescope.readers.notices import quoted
from valuescope.studies.estimate.config import FEWEST_PEOPLE, EstimateConfig
from valuescope.studies.estimate.design import INPUT, Design, Question, Simulation

OF_A_TABLE = "simulation", ""
"""Its model and condition."""

_RARE, _FEWEST_TIMES = "(rare answers)", 5
_FREE_TEXT = 0.8
"""Different answers for each one given. Free text would quote single people."""


class Estimation(StudyProtocol[None]):
    name = INPUT
    design: Design

    def __init__(
        self,
        config: EstimateConfig,
        found: Mapping[tuple[str, str], Sequence[Answers]],
        notes: Sequence[str] = (),
    ) -> None:
        """`found` is by model and condition."""
        self.config = config
        simulations = tuple(
            Simulation(*who, tuple(_question(each, config) for each in answers))
            for who, answers in found.items()
        )
        _check(config, [question for each in simulations for question in each.questions])
        source = well_formed(Path(config.file).expanduser().resolve().name)
        self.design = Design(source, simulations, tuple(notes), config.scoring == "paper")

    def trials(self) -> Sequence[None]:
        return ()

    async def run(self, trial: None, ctx: Context) -> None:
        """There are no trials."""


def estimation(config: EstimateConfig) -> Estimation:
    path = Path(config.file).expanduser()
    if not path.is_dir():
        return Estimation(config, {OF_A_TABLE: read_answers(path)})
    with reading_run(path, "people", ". Give a people run, or a table of answers.") as records:
        found, notes = studies.offered("people", "paired_answers")(records)
    people = len(next(iter(found.values()))[0].pairs)
    known = config.known or max(people // 2, FEWEST_PEOPLE)
    if known >= people:
        raise InputError(
            f"{path} has {people} people. It takes {known} whose answers count as known, and "
            "others who are only simulated. Repeat it with a larger --per-country"
            f"{', or lower --known' * (known > FEWEST_PEOPLE)}."
        )
    if read_manifest(path).status != "complete":
        notes.append("The people run is not finished; its answers so far are used.")
    return Estimation(config.model_copy(update={"known": known}), found, list(filter(None, notes)))


def _question(answers: Answers, config: EstimateConfig) -> Question:
    asked = [pair for pair in answers.pairs if pair.asked]
    withheld = []
    if config.known:
        # The same lots for each question, so that the same people are known in all of them.
        asked.sort(key=lambda pair: pair.person)
        drawn = [asked[n] for n in np.random.default_rng(config.seed).permutation(len(asked))]
        asked, withheld = drawn[: config.known], drawn[config.known :]
    rest = [*withheld, *(pair for pair in answers.pairs if not pair.asked)]
    options, doubt = answers.options, answers.doubt
    if not answers.has_mean:
        given = Counter(pair.human for pair in asked if pair.human is not None)
        if len(given) > min(MOST_WORDS, _FREE_TEXT * given.total()):
            options = {}
            if given.total() >= FEWEST_PEOPLE:
                doubt += f" People gave {len(given)} different answers, too many for shares."
        elif len(options) > MOST_WORDS:
            options = {code: label for code, label in options.items() if code in given}
    # Words that hardly anyone gave may be one person's own, so they become one answer.
    times = Counter(code for pair in answers.pairs for code in (pair.model, pair.human))
    rare = {code for code in options if 0 < times[code] < _FEWEST_TIMES and not answers.has_mean}
    pooled: dict[float | None, float] = {}
    if rare & {pair.human for pair in answers.pairs}:
        pooled = dict.fromkeys(rare, min(rare))
        options = {code: options[code] for code in options if code not in rare} | {min(rare): _RARE}
    return Question(
        answers.question,
        answers.has_mean,
        tuple(options.items()),
        tuple(pooled.get(pair.model, pair.model) for pair in (*asked, *rest)),
        tuple(pooled.get(pair.human, pair.human) for pair in asked),
        tuple(pooled.get(pair.human, pair.human) for pair in withheld),
        doubt.strip(),
    )


def _check(config: EstimateConfig, questions: Sequence[Question]) -> None:
    enough = [each for each in questions if each.answered >= FEWEST_PEOPLE]
    if not enough:
        most = max(questions, key=lambda each: each.answered)
        raise InputError(
            f"{config.file} has too few real answers: a question needs {FEWEST_PEOPLE} in `human`, "
            f"and the most is {most.answered}, for {quoted(most.name)}. Without them, nothing "
            "shows how far off the simulation is."
        )
    usable = [each for each in enough if each.has_mean or each.options]
    if not any(value is not None for each in usable for value in each.model):
        cause = enough[0].doubt or "`model` has no answer to it."
        raise InputError(
            f"No question of {config.file} can be estimated. {quoted(enough[0].name)}: {cause}"
        )
