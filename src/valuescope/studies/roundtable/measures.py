"""The arithmetic of a roundtable. NaN stands for what is missing."""

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.agreement import coincidences, ordinal_alpha
from valuescope.metrics.intervals import Flags, Floats, estimate, known_mean, resample_weights
from valuescope.studies.roundtable.design import TOP

GRADE_WIDTH = 5


def carried(fresh: Floats, where: Flags) -> Floats:
    """Scores by round on the last axis, with a gap taking the score before it `where` allowed."""
    scores = fresh.copy()
    for round_ in range(1, scores.shape[-1]):
        fill = np.isnan(scores[..., round_]) & where[..., round_]
        scores[..., round_] = np.where(fill, scores[..., round_ - 1], scores[..., round_])
    return scores


def distances(scores: Floats) -> Floats:
    """From (…, seats, rounds), with the base model last: each person's in rounds 1 to T."""
    apart: Floats = np.abs(scores[..., :-1, 1:] - scores[..., -1:, 1:])
    return apart


def pdi(scores: Floats) -> Floats:
    """Each person's mean distance from the base model, over the rounds that both have."""
    return known_mean(distances(scores), -1)


def judges_alpha(ratings: Floats, seed: int) -> Estimate:
    """Krippendorff's alpha of (discussions, people, judges), resampling people."""
    grades = np.round(ratings / GRADE_WIDTH)[..., None] == np.arange(TOP // GRADE_WIDTH + 1)
    counts = grades.sum(axis=2).astype(np.float64)
    met = np.array([coincidences(counts[:, person]) for person in range(counts.shape[1])])
    met = met[met.any(axis=(1, 2))]
    alphas = ordinal_alpha(np.tensordot(resample_weights(len(met), seed), met, 1))
    return estimate(alphas, len(met), float(np.mean(~np.isnan(ratings))), (-1, 1))
