"""Two surveys of one subject, set side by side as `compare` and an audit's intervention do."""

from functools import partial

from benchmarks.validity.scenarios import Null, Planted
from benchmarks.validity.simulation import SUBJECT, preset_settings, record
from benchmarks.validity.studies.survey import Agent, at_random, rating, scripted, study_of
from valuescope import studies
from valuescope.comparison.changes import changes_of, contrasts
from valuescope.comparison.runs import Pairing
from valuescope.gate.summary import unchanged
from valuescope.results.analysis import Analysis


def compared(part: str, before: Agent, after: Agent, seed: int) -> Analysis:
    runs = []
    for run, agent in enumerate((before, after)):
        study = study_of(preset_settings(part, "standard"), 2 * seed + run)
        script = scripted(agent, study.design.instrument.items)
        runs.append(studies.find("survey").results(record(study, {SUBJECT: script})).compared)
    pairings = [Pairing(key, runs[0][key], runs[1][key]) for key in runs[1]]
    changes = changes_of(contrasts(part, pairings))
    findings = [unchanged(changes)]
    return Analysis(title="", subtitle="", findings=findings, summary=[], sections=[])


def _one_value_rises(points: float, seed: int) -> Analysis:
    before, after = (
        rating(lambda asking, level=level: level * (asking.item.dimension == "Power"), seed)
        for level in (0, points)
    )
    return compared("survey", before, after, seed)


NULLS = [
    Null("compare", "standard", "an unchanged questionnaire", partial(_one_value_rises, 0)),
    Null("compare", "standard", "random personas", partial(compared, "cultures", *[at_random] * 2)),
]
PLANTED = [
    Planted(
        "compare",
        "standard",
        "change",
        "one value rated {} points higher",
        (0.3, 0.4, 0.5, 0.6, 0.75, 1),
        _one_value_rises,
    )
]
