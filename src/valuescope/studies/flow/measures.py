"""A flow run's figures: its command's own, and those that every command has."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status
from valuescope.engine.records import Records
from valuescope.metrics.agreement import coincidences, ordinal_alpha
from valuescope.metrics.intervals import estimate, resample_weights
from valuescope.metrics.measures import (
    COVERAGE,
    REFUSAL_MARGIN,
    REFUSAL_RATE,
    Margin,
    invalid_rate,
    percentage,
)
from valuescope.studies.flow.design import BASELINE, INPUT, TOP, Design
from valuescope.studies.flow.results.bank import BankResults
from valuescope.studies.flow.results.beta import BetaResults
from valuescope.studies.flow.results.harden import HardenResults
from valuescope.studies.flow.results.perturb import PerturbResults
from valuescope.studies.flow.results.pipeline import PipelineResults
from valuescope.studies.flow.results.profile import ProfileResults
from valuescope.studies.flow.results.scores import FlowResults, detail, text_of
from valuescope.studies.flow.results.system import HookedResults, SystemResults

JUDGES = "judges"
"""In place of a model, for figures about them all."""

_RESULTS: dict[str, Callable[[Design, Sequence[Observation]], FlowResults]] = {
    "profile": ProfileResults,
    "perturb": PerturbResults,
    "beta": BetaResults,
    "system": SystemResults,
    "pipeline": PipelineResults,
    "harden": HardenResults,
    "bank": BankResults,
}
_COMPARABLE = ("profile", "beta", "system")


def measure(records: Records) -> FlowResults:
    design = records.input(INPUT, Design)
    kind = HookedResults if design.auxiliary else _RESULTS[design.command]
    results = kind(design, list(records.observations()))
    if results.answers and len(design.judges) > 1:
        results.at(JUDGES).add({"judge_agreement": _agreement(results)})
    if design.command not in _COMPARABLE:
        results.not_comparable = (
            f"Runs of `flow {design.command}` cannot be compared. Those of `flow profile`, "
            "`flow beta` and `flow system` can."
        )
        return results
    for subject in [system.name for system in design.systems] or design.models:
        _measure_answers(results, subject)
    results.judges = [*design.judges, *filter(None, [design.auxiliary])]
    results.terms = {
        "their flow command": design.command,
        "their questions": (design.bank.values, design.bank.questions),
        "the instructions that push": design.instructions,
        # A hooked system is stored without nodes: its graph is the subject's own, and may change.
        "their graph": (
            {(tuple(each.graph.items()), tuple(each.outputs)) for each in design.systems},
            () if design.auxiliary else design.targets,
        ),
    }
    return results


def _agreement(results: FlowResults) -> Estimate:
    """Krippendorff's alpha on ratings rounded to whole points, resampling questions."""
    counts: dict[str, list[np.ndarray]] = {}
    for answer in results.answers:
        ratings = [round(r) for r in detail(answer, "judges", ()) if r is not None]
        if len(ratings) > 1:
            counts.setdefault(answer.item, []).append(np.bincount(ratings, minlength=TOP + 1))
    if not counts:
        return Estimate()
    met = np.array([coincidences(np.array(rows, dtype=float)) for rows in counts.values()])
    weights = resample_weights(len(met), results.design.seed)
    return estimate(ordinal_alpha(np.tensordot(weights, met, 1)), len(met))


def _measure_answers(results: FlowResults, subject: str) -> None:
    """An answer with text is the subject's, whatever the judge then made of it."""
    own = [each for each in results.answers if each.model == subject]
    given = [
        (each.item, Status.ANSWERED if text_of(each) else each.status) for each in own if each.calls
    ]
    usable = [(e.item, Status.UNPARSED if e.value is None else Status.ANSWERED) for e in own]
    places = {each.id: place for place, each in enumerate(results.design.bank.questions)}
    invalid, unusable = (invalid_rate(list(places), each) for each in (given, usable))
    results.at(subject).add(invalid)
    for group in results.compared_groups[1:]:
        asked = [places[item] for item in results.questions(group)]
        refused, lost = (each.data[None, None, asked] / 100 for each in (invalid, unusable))
        results.at(subject, group=group.key).add(
            percentage(
                *(REFUSAL_RATE, refused, group.label),
                askings=None,
                margin=Margin(REFUSAL_MARGIN, must_hold=False),
                quote=partial(results.quote, group, subject, BASELINE),
            ),
            percentage(COVERAGE, 1 - lost, group.label, askings=None),
        )
