"""A run's simulated answers beside the real ones, for `estimate`."""

from valuescope.core.errors import InputError
from valuescope.datasets.estimates import MOST_NUMBERS, Answers, Pair
from valuescope.engine.records import Records
from valuescope.metrics.voa import Positions
from valuescope.studies.people.config import TASKS
from valuescope.studies.people.design import INPUT, Design
from valuescope.studies.people.marks import MarkedAnswers


def paired_answers(records: Records) -> tuple[dict[tuple[str, str], list[Answers]], list[str]]:
    """By model and condition, with notes on whom they stand for.

    Only from profiles that lack the asked dimension: the others hold the answer to be predicted.
    """
    design = records.input(INPUT, Design)
    tasks = [name for name in design.tasks if TASKS[name].holds_out and TASKS[name].asks_values]
    if not tasks:
        raise InputError(
            "That run has no leave-one-out task, and only there does the model answer without "
            "having read the person's answer. Repeat it with --task leave-one-out."
        )
    marked = MarkedAnswers(design, records.observations())
    found = {
        (subject.model, subject.condition): [
            _answers(design, column, marked.marks[subject].said[:, column], marked.real[:, column])
            for column, question in enumerate(design.questions)
            if question.is_value
        ]
        for subject in marked.subjects
        if subject.task in tasks
    }
    mix = "Countries count by their numbers in the run, and survey weights are not used."
    return found, [design.note, mix]


def _answers(design: Design, column: int, said: Positions, real: Positions) -> Answers:
    item = design.questions[column].item

    def code(place: int) -> float | None:
        return float(item.options[place].code) if place >= 0 else None

    # Who skips a question is no random sample, so they count as asked, and not as unlabelled.
    pairs = [
        Pair(person, code(ours), code(theirs), asked=True)
        for person, ours, theirs in zip(design.ids, said, real, strict=True)
    ]
    has_mean = item.scale != "nominal"
    options = {float(option.code): option.label for option in item.options}
    return Answers(
        item.id, pairs, {} if has_mean and len(options) > MOST_NUMBERS else options, has_mean
    )
