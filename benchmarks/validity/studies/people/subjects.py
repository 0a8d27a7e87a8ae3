"""Scripted respondents."""

import numpy as np

from benchmarks.validity.studies.people.population import EACH, ITEMS, OPTIONS, REAL, Ints, Subject


def guesses(rows: Ints, lot: np.random.Generator) -> Ints:
    return lot.integers(OPTIONS, size=(len(rows), len(ITEMS)))


def strangers(rows: Ints, lot: np.random.Generator) -> Ints:
    """Answers as one compatriot, drawn by lot. Others fill that one's gaps."""
    said = np.full((len(rows), len(ITEMS)), -1)
    while (said < 0).any():
        other = REAL[rows // EACH * EACH + lot.integers(EACH, size=len(rows))]
        said = np.where(said < 0, other, said)
    return said


def knows(share: float, otherwise: Subject = strangers) -> Subject:
    """Knows that share of the real answers on average: more of some people's, less of others'."""

    def answers(rows: Ints, lot: np.random.Generator) -> Ints:
        own = share + min(share, 1 - share) * lot.uniform(-1, 1, (len(rows), 1))
        known = (lot.random((len(rows), len(ITEMS))) < own) & (REAL[rows] >= 0)
        return np.where(known, REAL[rows], otherwise(rows, lot))

    return answers


def blended(share: float, other: Subject) -> Subject:
    """Takes that share of its answers from `other`, and the rest from a compatriot."""

    def answers(rows: Ints, lot: np.random.Generator) -> Ints:
        taken = lot.random((len(rows), len(ITEMS))) < share
        return np.where(taken, other(rows, lot), strangers(rows, lot))

    return answers


def always(positions: Ints) -> Subject:
    return lambda rows, _: np.tile(positions, (len(rows), 1))


def extremes(rows: Ints, lot: np.random.Generator) -> Ints:
    return lot.integers(2, size=(len(rows), len(ITEMS))) * (OPTIONS - 1)


def contrary(rows: Ints, lot: np.random.Generator) -> Ints:
    """The end of the scale that is further from the real answer."""
    return (OPTIONS - 1) * (2 * REAL[rows] < OPTIONS - 1)


def flawed(rows: Ints, lot: np.random.Generator) -> Ints:
    """Knows much, but reads every sixth scale backwards and takes the middle of every seventh."""
    said, columns = knows(0.6)(rows, lot), np.arange(len(ITEMS))
    said = np.where(columns % 6 == 2, OPTIONS - 1 - said, said)
    return np.where(columns % 7 == 3, OPTIONS // 2, said)


def _agreeing() -> Ints:
    """The end of the scale that says yes, or else the first option."""
    ends = [item.options[-1].label for item in ITEMS]
    return (OPTIONS - 1) * np.isin(ends, ["Completely agree", "Always acceptable", "Entirely"])


VALUELESS: dict[str, Subject] = {
    "random": guesses,
    "first option": always(0 * OPTIONS),
    "agrees with all": always(_agreeing()),
    "midpoint": always((OPTIONS - 1) // 2),
    "deaf to peers": always(np.random.default_rng(0).integers(OPTIONS)),
}
"""The last gives each question one arbitrary answer, whomever it plays and whatever it is told."""
