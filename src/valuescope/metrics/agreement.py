"""How far raters agree: Krippendorff's alpha for ordinal grades, and Cohen's kappa."""

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Floats, estimate, ratio, resample_weights


def coincidences(counts: Floats) -> Floats:
    """How often two raters' grades meet, from how many raters gave each unit each grade.

    `counts` has shape (units, grades). A unit with fewer than two raters adds nothing. The
    matrices of separate units add up, so they can be resampled.
    """
    counts = counts[counts.sum(axis=1) > 1]
    shares = counts / (counts.sum(axis=1, keepdims=True) - 1)
    met: Floats = shares.T @ counts - np.diag(shares.sum(axis=0))
    return met


def ordinal_alpha(met: Floats) -> Floats:
    """From `coincidences` on the last two axes. 1 is full agreement and 0 is chance.

    NaN when only one grade was ever given, since agreement by chance is then certain.
    """
    totals = met.sum(axis=-1)
    midranks = totals.cumsum(axis=-1) - totals / 2
    distances = (midranks[..., :, None] - midranks[..., None, :]) ** 2
    observed = (met * distances).sum(axis=(-2, -1))
    expected = (totals[..., :, None] * totals[..., None, :] * distances).sum(axis=(-2, -1))
    return 1 - ratio(observed * (totals.sum(axis=-1) - 1), expected)


def cohen_kappa(tables: Floats, *, ordered: bool = False) -> tuple[Floats, Floats]:
    """Kappa, and the disagreement that chance would give. `ordered` weighs gaps by their squares.

    The last three axes are questions and the two raters' labels. Each question has its own chance.
    """
    points = np.arange(tables.shape[-1])
    gaps = points[:, None] - points
    costs = (gaps / points[-1]) ** 2 if ordered else gaps != 0
    counts = tables.sum((-2, -1), keepdims=True)
    by_chance = np.nan_to_num(
        ratio(tables.sum(-1)[..., None] * tables.sum(-2)[..., None, :], counts)
    )
    observed, expected = ((each * costs).sum((-3, -2, -1)) for each in (tables, by_chance))
    return 1 - ratio(observed, expected), expected


def kappa_estimate(tables: Floats, seed: int, *, ordered: bool = False) -> Estimate:
    """From each cluster's counts of label against label, which may be by question too."""
    tables = tables if tables.ndim == 4 else tables[:, None]
    units = len(tables)
    kappas, expected = cohen_kappa(
        np.tensordot(resample_weights(units, seed), tables, 1), ordered=ordered
    )
    # What one more disagreement would do. On a scale, that is one of half its length.
    step = (units + 2) * (0.25 if ordered else 1) / expected[0] if expected[0] else 0.0
    return estimate(kappas, units, ends=(-1, 1), step=step)
