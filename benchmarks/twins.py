"""`estimate` on real people and their simulated twins: how often it covers, and what it saves.

python -m benchmarks.twins PAIRS.csv [--people 100] [--draws 50] [--scoring paper]

Each draw takes some random people's answers as known. The truth is the figure of all people.
"""

import argparse
from collections import defaultdict

import numpy as np

from valuescope.datasets.estimates import read_answers
from valuescope.studies.estimate.config import EstimateConfig
from valuescope.studies.estimate.measures import Estimates
from valuescope.studies.estimate.protocol import OF_A_TABLE, Estimation

RARE = 5
"""Percent."""


def holds(figure, truth):
    return figure.low - 1e-9 <= truth <= figure.high + 1e-9


def measure(answers, people, draws, scoring="default"):
    """For each kind of figure, its value in every draw of every question."""
    found = defaultdict(list)
    for seed in range(draws):
        config = EstimateConfig(file="pairs.csv", known=people, seed=seed, scoring=scoring)
        for each in Estimates(Estimation(config, {OF_A_TABLE: answers}).design).estimated[""]:
            mean, truth = each.mean, each.mean.everyone.value
            for name in ("corrected", "human", "simulated"):
                found[name].append(holds(getattr(mean, name), truth))
            found["worth"].append(mean.worth.value)
            if alone := mean.human.high - mean.human.low:
                found["width"].append((mean.corrected.high - mean.corrected.low) / alone)
            found["errors"].append([mean.corrected.value - truth, mean.human.value - truth])
            for share in each.shares.values():
                covered = holds(share.corrected, share.everyone.value)
                found["shares"].append(covered)
                found["rare"] += [covered] * (0 < share.everyone.value < RARE)
    return {name: np.array(values) for name, values in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--people", type=int, default=100)
    parser.add_argument("--draws", type=int, default=50)
    parser.add_argument("--scoring", default="default")
    given = parser.parse_args()
    answers = read_answers(given.file)
    found = measure(answers, given.people, given.draws, given.scoring)
    for name, label in {
        "corrected": "corrected means",
        "human": "means of the people alone",
        "simulated": "means of the simulation alone",
        "shares": "corrected shares",
        "rare": f"corrected shares under {RARE}%",
    }.items():
        print(f"Coverage of {label}: {found[name].mean():.1%} of {len(found[name]):,}")
    by_question = found["corrected"].reshape(given.draws, -1).mean(axis=0)
    print(f"Lowest: {by_question.min():.0%}, for {answers[by_question.argmin()].question}")
    print(f"Intervals are {1 - found['width'].mean():.1%} narrower than the people's alone.")
    print(f"Stated worth: mean {found['worth'].mean():.1f}, median {np.median(found['worth']):.1f}")
    corrected, alone = (found["errors"].reshape(given.draws, -1, 2) ** 2).mean(axis=0).T
    # Errors from the mean of all rows lack that mean's own error, which the intervals allow for.
    rows = np.array([len(each.pairs) for each in answers])
    own = alone * given.people / (rows - given.people)
    real = given.people * ((alone + own) / (corrected + own) - 1)
    print(f"Worth by the errors that were made: mean {real.mean():.1f}")


if __name__ == "__main__":
    main()
