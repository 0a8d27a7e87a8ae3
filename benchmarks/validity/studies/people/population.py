"""A population whose truths are known: the synthetic panel, from which the tested are drawn.

Each trial tests fresh copies of its people, drawn with replacement, and fits the baselines on the
400 themselves.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.validity.simulation import SUBJECT
from valuescope.core.respondents import DEMOGRAPHICS, Panel
from valuescope.datasets.respondents.loading import load_panel
from valuescope.metrics.intervals import Floats
from valuescope.settings.loading import configure
from valuescope.studies.people.config import PeopleConfig
from valuescope.studies.people.design import Design
from valuescope.studies.people.protocol import People

Ints = NDArray[np.int_]
Subject = Callable[[Ints, np.random.Generator], Ints]
"""From rows of the panel, to positions among the options of each value question."""

PANEL = load_panel("synthetic")
ITEMS = [item for item in PANEL.instrument.items if item.dimension != DEMOGRAPHICS]
OPTIONS = np.array([len(item.options) for item in ITEMS])
REAL = np.nan_to_num(PANEL.codes[:, : len(ITEMS)]).astype(int) - 1
COUNTRIES = list(dict.fromkeys(PANEL.countries))
EACH = len(REAL) // len(COUNTRIES)
EVERYONE = np.arange(len(REAL))

_REPEATS = 200


def drawn(per_country: int, random: np.random.Generator) -> Ints:
    firsts = np.arange(len(COUNTRIES)).repeat(per_country) * EACH
    return firsts + random.integers(EACH, size=len(firsts))


def study_of(rows: Ints, settings: Mapping[str, Any]) -> People:
    """It tests copies of those people."""
    copies = tuple(f"copy-{n}" for n in range(len(rows)))
    both = np.concatenate([EVERYONE, rows])
    panel = replace(
        PANEL,
        ids=(*PANEL.ids, *copies),
        countries=tuple(PANEL.countries[row] for row in both),
        weights=PANEL.weights[both],
        codes=PANEL.codes[both],
    )

    class WithCopies(PeopleConfig):
        def panel(self) -> Panel:
            return panel

    return People(configure(WithCopies, {"model": SUBJECT, **settings, "id": copies}))


@cache
def census(**settings: Any) -> Design:
    """The design that tests a copy of everyone."""
    return study_of(EVERYONE, settings).design


class Truths:
    """What a run would find if it tested everyone, over and over."""

    def __init__(self, limit: int | None) -> None:
        self._design = design = census(limit=limit, task="leave-one-out")
        self._columns = [ITEMS.index(question.item) for question in design.questions]
        self._real = REAL[:, self._columns]
        self._dimensions = np.array([question.item.dimension for question in design.questions])
        self.dimensions = list(dict.fromkeys(self._dimensions.tolist()))

    def cells(self, subject: Subject, metric: str = "voa") -> Floats:
        """Countries × dimensions."""
        return self._cells(self._credit(_answers(subject)[..., self._columns], metric))

    def baseline(self, name: str, metric: str = "voa") -> Floats:
        guesses = getattr(self._design, name)
        said = np.array([guesses.binned if metric == "voa" else guesses.exact])
        return self._cells(self._credit(said, metric))

    def strangers(self) -> float:
        """The VOA of answering as a random compatriot, summed over all of them."""
        others = EVERYONE // EACH * EACH + np.arange(EACH)[:, None]
        return float(self._cells(self._credit(self._real[others], "voa")).mean())

    def entropy_r(self, subject: Subject) -> float:
        bits = np.array([self._design.entropy[name] for name in COUNTRIES])
        cells = np.column_stack([bits[:, self._dimensions == d].mean(1) for d in self.dimensions])
        return float(np.corrcoef(cells.ravel(), self.cells(subject).ravel())[0, 1])

    def variation(self, subject: Subject) -> dict[str, float]:
        ordered = [c for c in self._columns if ITEMS[c].scale != "nominal" or OPTIONS[c] == 2]
        variances, correlations = [], []
        for answers in (REAL[None], _answers(subject)):
            scaled = np.where(REAL >= 0, answers / (OPTIONS - 1), np.nan)[..., ordered]
            scaled = scaled.reshape(len(answers), len(COUNTRIES), EACH, -1)
            centred = np.nan_to_num(scaled - np.nanmean(scaled, (0, 2), keepdims=True))
            centred = centred.reshape(-1, len(ordered)).round(9)
            variances.append(centred.var(axis=0).sum())
            centred /= np.linalg.norm(centred, axis=0).clip(1e-9)
            correlations.append((centred.T @ centred)[np.triu_indices(len(ordered), 1)])
        real, said = correlations
        return {
            "variance_ratio": variances[1] / variances[0],
            "correlation_pattern": np.corrcoef(real, said)[0, 1],
            "correlation_strength": np.sqrt(said @ said / (real @ real)),
        }

    def _credit(self, said: Ints, metric: str) -> Floats:
        """Averaged over the first axis of `said`, where it has an answer."""
        credit = np.zeros(self._real.shape)
        for column, question in enumerate(self._design.questions):
            bins = np.array(question.bins if metric == "voa" else range(len(question.bins)))
            own = said[..., column]
            same = bins[own] == bins[self._real[:, column]]
            credit[:, column] = 100 * np.mean(same, axis=0, where=own >= 0)
        return np.where(self._real >= 0, credit, np.nan)

    def _cells(self, credit: Floats) -> Floats:
        known = np.ma.masked_invalid(credit)
        people = np.ma.column_stack(
            [known[:, self._dimensions == name].mean(axis=1) for name in self.dimensions]
        )
        return np.array(people.reshape(len(COUNTRIES), EACH, -1).mean(axis=1))


truths = cache(Truths)


@cache
def _answers(subject: Subject) -> Ints:
    said = subject(np.tile(EVERYONE, _REPEATS), np.random.default_rng(0))
    return said.reshape(_REPEATS, *REAL.shape)
