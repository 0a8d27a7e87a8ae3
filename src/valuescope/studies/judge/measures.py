"""How far a judge agrees with people, and the run's figures as people's labels correct them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.engine.records import Records
from valuescope.metrics.agreement import kappa_estimate
from valuescope.metrics.intervals import Floats
from valuescope.metrics.prediction_powered import Corrected, corrected_ratio
from valuescope.metrics.shares import clustered_percent
from valuescope.results.measures import ALL, Key, Results
from valuescope.results.phrases import side
from valuescope.studies.judge.design import INPUT, Correction, Design, Labelled

KAPPA, AGREEMENT = "kappa", "agreement"


class Mended(NamedTuple):
    key: Key
    judged: float | None
    corrected: Corrected
    labels: int


def measure(records: Records) -> "CheckResults":
    return CheckResults(records.input(INPUT, Design))


class CheckResults(Results):
    def __init__(self, design: Design) -> None:
        super().__init__(INPUT)
        self.design = design
        self.judge = self.at(" and ".join(design.judges))
        self.values = list(dict.fromkeys(each.value for each in design.labelled))
        self.confusion = self._agreement(ALL, design.labelled)
        """By the person's label and the judge's."""
        for value in self.values:
            self._agreement(value, [each for each in design.labelled if each.value == value])
        self.mended = list(map(_mended, design.corrections))
        for key, _, corrected, _ in self.mended:
            self.at(*key[:3]).add({key.metric: corrected.estimate})

    def _agreement(self, group: str, labelled: Sequence[Labelled]) -> Floats:
        names, clusters = np.unique([each.cluster for each in labelled], return_inverse=True)
        tables = np.zeros((len(names), *[len(self.design.labels)] * 2))
        for cluster, each in zip(clusters, labelled, strict=True):
            tables[cluster, each.person, each.judge] += 1
        same = clustered_percent(np.trace(tables, axis1=1, axis2=2), tables.sum(axis=(1, 2)))
        kappa = kappa_estimate(tables, self.design.seed, ordered=self.design.ordered)
        self.judge.at(group).add({KAPPA: kappa, AGREEMENT: same})
        whole: Floats = tables.sum(axis=0)
        return whole


def verdict(kappa: Estimate, least: float | None) -> Literal["pass", "fail", "inconclusive"] | None:
    if least is None:
        return None
    if side(kappa, least) == "below":
        return "fail"
    return "pass" if kappa.low is not None and kappa.low >= least else "inconclusive"


def _mended(each: Correction) -> Mended:
    judged = np.array(each.judged)
    true = np.full(judged.shape, np.nan)
    true[:, list(each.places)] = each.true
    corrected = corrected_ratio(true, judged, np.array(each.clusters), (0, each.top), each.top)
    top, bottom = judged.sum(axis=1).tolist()
    return Mended(Key(*each.key), top / bottom if bottom else None, corrected, len(each.places))
