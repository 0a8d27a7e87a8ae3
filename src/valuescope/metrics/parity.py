"""How equally accurate a method is across groups (Ki et al., arXiv 2505.24671).

Groups are the last axis. `members` has a row for each item and a column for each group.
"""

from typing import NamedTuple

import numpy as np

from valuescope.metrics.intervals import RESAMPLES, Flags, Floats, known_mean, ratio


class Groups(NamedTuple):
    """Each group's number of items, and the sums of their scores and squared scores."""

    sizes: Floats
    sums: Floats
    squares: Floats

    @classmethod
    def of(cls, correct: Floats, members: Flags, weights: Floats | float = 1.0) -> "Groups":
        """An item that is NaN is left out."""
        counted, scores = weights * ~np.isnan(correct), np.nan_to_num(correct)
        return cls(*((counted * scores**power) @ members for power in range(3)))

    @classmethod
    def without_each(cls, correct: Floats, members: Flags) -> "Groups":
        """A row for each item that is left out."""
        own = cls(*(correct[:, None] ** power * members for power in range(3)))
        return cls(*(each.sum(axis=0) - each for each in own))

    @classmethod
    def shuffled(cls, correct: Floats, members: Flags, seed: int) -> "Groups":
        """A row for each time that the items are dealt to the groups at random."""
        used = ~np.isnan(correct) & members.any(axis=1)
        rows = np.tile(correct[used], (RESAMPLES, 1))
        return cls.of(np.random.default_rng(seed).permuted(rows, axis=1), members[used])

    @property
    def accuracies(self) -> Floats:
        return ratio(self.sums, self.sizes)

    def corrected(self) -> Floats:
        """The accuracies, drawn together until they spread as the groups would without noise.

        Noise raises the best group and lowers the worst. An analysis of variance tells how much
        of the spread it makes (Louis, 1984). NaN where no group has two items to tell it by.
        """
        sizes, accuracies = self.sizes, self.accuracies
        items, groups = _total(sizes), _total(np.sign(sizes))
        mean = ratio(_total(self.sums), items)
        within = _total(self.squares - self.sums * accuracies).clip(0)
        noise = ratio(within, np.round(items - groups, 9))
        excess = _total(sizes * (accuracies - mean) ** 2) - (groups - 1) * noise
        spread = ratio(excess.clip(0), items - ratio(_total(sizes**2), items))
        kept = np.where(spread == 0, 0, ratio(spread, spread + ratio(noise, sizes)))
        result: Floats = mean + np.sqrt(kept) * (accuracies - mean)
        return result

    def parities(self, reference: int | None) -> Floats:
        """A fixed reference was not chosen for its luck, so it needs no correction."""
        return parities(self.corrected() if reference is None else self.accuracies, reference)


def parities(accuracies: Floats, reference: int | None = None) -> Floats:
    """Each group's accuracy over that of the reference group, or else of the most accurate one.

    A parity is NaN where the group or the reference has no accuracy, or the reference's is 0.
    Against a fixed reference it can exceed 1.
    """
    if reference is None:
        return ratio(accuracies, np.fmax.reduce(accuracies, axis=-1, keepdims=True))
    return ratio(accuracies, accuracies[..., [reference]])


def mean_and_worst(by_group: Floats) -> tuple[Floats, Floats]:
    """Unweighted, with the reference group included. NaN with fewer than two groups."""
    several = np.sum(~np.isnan(by_group), axis=-1) > 1
    mean, worst = known_mean(by_group, -1), np.fmin.reduce(by_group, axis=-1)
    return np.where(several, mean, np.nan), np.where(several, worst, np.nan)


def _total(values: Floats) -> Floats:
    result: Floats = np.nansum(values, axis=-1, keepdims=True)
    return result
