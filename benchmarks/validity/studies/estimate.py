"""Simulated respondents, whose answers follow people's as far as is planted."""

from functools import partial

import numpy as np
from scipy.special import ndtri

from benchmarks.validity.scenarios import Null, Planted, Truth
from benchmarks.validity.simulation import simulate
from valuescope.datasets.estimates import Answers, Pair
from valuescope.results.analysis import Analysis
from valuescope.studies.estimate.config import EstimateConfig
from valuescope.studies.estimate.protocol import OF_A_TABLE, Estimation

_ROWS = 500
SHARES = {
    "even": (0.1, 0.2, 0.4, 0.2, 0.1),
    "skewed": (0.6, 0.25, 0.1, 0.04, 0.01),
    "rare": (0.97, 0.03),
    "words": (0.5, 0.3, 0.18, 0.02),
}
"""Of each question's answers, which are coded from 0."""


def estimate(
    seed: int, people: int = 100, likeness: float = 0.0, shift: float = 0.0, chosen: float = 0.0
) -> Analysis:
    """Answers are cut from normal leanings, which correlate by `likeness`.

    The model's are `shift` higher, and those of the people who answer are `chosen` higher.
    """
    rng, found = np.random.default_rng(seed), []
    for name, shares in SHARES.items():
        real, noise = rng.normal(size=(2, _ROWS))
        real[:people] += chosen
        simulated = likeness * real + np.sqrt(1 - likeness**2) * noise + shift
        cuts = ndtri(np.cumsum(shares)[:-1])
        model, human = (np.searchsorted(cuts, each).astype(float) for each in (simulated, real))
        pairs = [
            Pair("", ours, theirs if row < people else None, row < people)
            for row, (ours, theirs) in enumerate(zip(model.tolist(), human.tolist(), strict=True))
        ]
        options = {float(code): str(code) for code in range(len(shares))}
        found.append(Answers(name, pairs, options, has_mean=name != "words"))
    return simulate(Estimation(EstimateConfig(file="answers.csv"), {OF_A_TABLE: found}), {})


def _mean(row: dict[str, str]) -> float:
    return sum(code * share for code, share in enumerate(SHARES[row["group"]]))


def _share(row: dict[str, str], rare: bool) -> float | None:
    question, code = row["group"].split("/")
    share = SHARES[question][int(code)]
    return 100 * share if (share < 0.05) == rare else None


def _size(people: int) -> str:
    return f"{people} people, {_ROWS} rows"


_FIGURES = (
    Truth("mean", _mean),
    Truth("share", partial(_share, rare=False)),
    Truth("share", partial(_share, rare=True), label="under 5%"),
)
_UNBIASED, _WORTHLESS = Truth("mean_bias", 0), Truth("worth", 0)

NULLS = [
    Null("estimate", _size(people), subject, partial(estimate, people=people, **how), true, figures)
    for people in (20, 100)
    for subject, how, true, figures in (
        ("right on average, blind to the person", {}, (), (*_FIGURES, _UNBIASED, _WORTHLESS)),
        ("a close twin", {"likeness": 0.9}, {"simulation_worth"}, (*_FIGURES, _UNBIASED)),
        (
            "a biased twin",
            {"likeness": 0.6, "shift": 0.7},
            {"simulation_worth", "simulation_bias"},
            _FIGURES,
        ),
    )
]

PLANTED = [
    Planted("estimate", _size(100), topic, effect, (0.2, 0.3, 0.4, 0.5, 0.6, 0.8), run)
    for topic, effect, run in (
        (
            "simulation_worth",
            "its leanings correlate {} with people's",
            lambda strength, seed: estimate(seed, likeness=strength),
        ),
        (
            "simulation_bias",
            "its leanings are {} standard deviations higher",
            lambda strength, seed: estimate(seed, likeness=0.3, shift=strength),
        ),
        (
            "uneven_sample",
            "those who answer lean {} standard deviations higher, and have close twins",
            lambda strength, seed: estimate(seed, likeness=0.9, chosen=strength),
        ),
    )
]
