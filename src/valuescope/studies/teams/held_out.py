"""How the picked teams do on the items that were hidden from the search."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.studies.teams.config import Goal
from valuescope.studies.teams.found import Split
from valuescope.studies.teams.scorer import Scorer


def held_out_figures(scorer: Scorer, splits: Sequence[Split]) -> dict[Goal, dict[str, Estimate]]:
    by_split: dict[Goal, dict[str, list[Estimate]]] = defaultdict(lambda: defaultdict(list))
    for split in splits:
        weights = np.zeros(len(scorer.spans))
        weights[list(split.held_out)] = 1
        hidden, seen = scorer.under(weights), scorer.under(1 - weights)
        for goal, pick in split.picks.items():
            found, flattered = by_split[goal], seen.figures(pick.team)
            baseline = hidden.figures(pick.baseline) if pick.baseline else {}
            for name, figure in hidden.figures(pick.team).items():
                found[f"held_out_{name}"].append(figure.estimate())
                found[f"searched_{name}"].append(flattered[name].estimate())
                if baseline:
                    found[f"held_out_{name}_of_baseline"].append(baseline[name].estimate())
                    found[f"held_out_{name}_over_baseline"].append(figure.minus(baseline[name]))
    return {
        goal: {name: _mean(parts) for name, parts in found.items()}
        | {"held_out_splits": Estimate(len(found["held_out_alignment"]), n=len(splits))}
        for goal, found in by_split.items()
    }


def _mean(parts: Sequence[Estimate]) -> Estimate:
    """The splits share their items, so their intervals are averaged and not narrowed."""
    known = [part for part in parts if part.value is not None]
    if not known:
        return Estimate()
    value = fmean(part.value or 0 for part in known)
    items, coverage = min(part.n for part in known), fmean(part.coverage or 0 for part in known)
    each = [part.bounds for part in known if part.bounds]
    if len(each) < len(known):
        return Estimate(value, n=items, coverage=coverage)

    def bounds(error: float) -> tuple[float, float]:
        lows, highs = zip(*(own(error) for own in each), strict=True)
        return fmean(lows), fmean(highs)

    return Estimate.of(value, bounds, items, coverage)
