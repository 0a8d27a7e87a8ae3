"""Whether agents' answers vary as their people's do."""

from collections.abc import Sequence

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics import distributions
from valuescope.metrics.intervals import Floats, known_mean, ratio_estimate
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.scoring import MeanAnswers
from valuescope.studies.survey.sheets import Sheet

DISTRIBUTION_GAPS = ("total_variation", "wasserstein")


def variance_ratio(scoring: MeanAnswers, sheet: Sheet, rows: Sequence[int]) -> Estimate:
    """The variance of an agent's answers to an item over its people's. All items weigh alike."""
    basis = scoring.basis
    own, people = scoring.variances(sheet, rows)
    known = ~np.isnan(own + people)
    top, bottom = (np.where(known, each, 0).sum(axis=0) / basis.spans**2 for each in (own, people))
    # Two askings at opposite ends are rare, and a short survey may have met none.
    step = 0.25 / basis.procedure.askings
    return ratio_estimate(top, bottom, basis.coverage(sheet, rows), (0, np.inf), step)


def shown_distributions(basis: Basis, sheet: Sheet, rows: Sequence[int]) -> Floats:
    """By agent, draw, item and option. All NaN where the replies are only samples of them.

    A few samples are far from any distribution in total variation, the right one included.
    """
    procedure, shares = basis.procedure, sheet.shares[list(rows)]
    steady = procedure.askings > 1 and not (np.nan_to_num(sheet.pooled[list(rows)]) % 1).any()
    if procedure.ask == "text" and not steady:
        shares = np.full_like(shares, np.nan)
    return known_mean(shares.reshape(len(rows), procedure.draws, -1, *shares.shape[2:]), axis=2)


def distribution_gaps(
    basis: Basis, shares: Floats, groups: Sequence[str], coverage: float
) -> dict[str, Estimate]:
    """`shares` are by agent, draw, item and option."""
    people = basis.people_shares(groups)[:, None]
    by_cell = (
        distributions.total_variation(shares, people),
        distributions.wasserstein(shares, people, basis.scales),
    )
    return {
        name: basis.mean(known_mean(values, axis=(0, 1)), coverage)
        for name, values in zip(DISTRIBUTION_GAPS, by_cell, strict=True)
    }
