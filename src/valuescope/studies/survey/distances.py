"""How far apart a survey found each model's agents, for studies that choose teams from them."""

from dataclasses import dataclass, replace

import numpy as np

from valuescope.core.items import Persona
from valuescope.engine.records import Records
from valuescope.metrics.intervals import Floats
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.design import Design
from valuescope.studies.survey.lineup import Lineup
from valuescope.studies.survey.scoring import main_scoring
from valuescope.studies.survey.sheets import FIRST_ROUND, read_sheets

# On a few items, chance would put an agent at either extreme.
_LEAST_COVERAGE = 0.5


@dataclass(frozen=True)
class Distances:
    personas: tuple[Persona, ...]
    matrix: Floats
    """Between every two personas; NaN for a pair with no item in common, or too few answers."""


def agent_distances(records: Records) -> dict[str, Distances]:
    """By team name, in round 0, for every agent that was asked."""
    design = Design.read(records)
    basis = Basis(design)
    scoring = main_scoring(basis)
    found = {}
    for sheet in read_sheets(design, records.observations()):
        if sheet.condition == FIRST_ROUND:
            rows = range(len(sheet.personas))
            coverage = np.array([[basis.coverage(sheet, [row])] for row in rows])
            lineup = Lineup.of(scoring, sheet, rows)
            lineup = replace(lineup, agents=lineup.agents.where(coverage >= _LEAST_COVERAGE))
            found[sheet.name] = Distances(sheet.personas, lineup.pairs.matrix())
    return found
