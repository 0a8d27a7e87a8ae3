"""Planted effects: held-out items keep a real gain and take away a lucky one."""

from itertools import product

import numpy as np

from valuescope.core.items import Persona
from valuescope.studies.teams.config import TeamsConfig
from valuescope.studies.teams.measures import TeamsResults
from valuescope.studies.teams.pool import Candidate, Pool, SurveyedModel
from valuescope.studies.teams.protocol import TeamSearch

ITEMS = 40


def held_out(seed, leanings):
    """Each model answers at random around its own leaning, whatever its seat."""
    rng, seats = np.random.default_rng(seed), ("w", "x", "y", "z")
    candidates = tuple(
        Candidate(
            Persona(seat, seat, prompt=seat, model=f"m{model}"),
            (leanings[model] + rng.integers(0, 5, (ITEMS, 1))).tolist(),
            coverage=1,
            cost=None,
        )
        for model, seat in product(range(len(leanings)), seats)
    )
    models = {candidate.model: SurveyedModel() for candidate in candidates}
    pool = Pool({}, "", "default", seed, {}, [9] * ITEMS, {}, seats, candidates, models)
    study = TeamSearch(TeamsConfig(runs=["survey"]), {"survey": pool})
    return TeamsResults(study.pool, study.criteria, study.result).held_out["diversity"]


def test_a_search_among_noise_gains_nothing():
    trials = [held_out(seed, [0] * 6) for seed in range(8)]
    gains = [each["held_out_pairwise_diversity_over_baseline"] for each in trials]
    assert all(gain.low < 0 < gain.high for gain in gains)
    assert abs(np.mean([gain.value for gain in gains])) < 0.5
    for each in trials:
        flattered, honest = (each[f"{x}_pairwise_diversity"] for x in ("searched", "held_out"))
        assert flattered.value > honest.value + 1


def test_models_that_differ_give_a_gain():
    assert held_out(0, [0, 0, 4, 4])["held_out_pairwise_diversity_over_baseline"].low > 10
