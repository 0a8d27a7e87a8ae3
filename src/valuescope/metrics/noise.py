"""How far an agent's mean answer is from the one that endless askings would give.

Askings have the shape (agents, draws, orders, items, axes), with NaN for a missing answer. A noise
has the shape (agents, items, axes), and its squared length estimates the variance of the mean.
"""

import numpy as np

from valuescope.metrics.intervals import Floats, known_mean, ratio


def by_order(askings: Floats) -> Floats:
    """The mean over the draws that were answered."""
    return known_mean(askings, axis=1)


def between_draws(askings: Floats) -> Floats:
    """From alternate draws in each order. NaN where an order has under two answers."""
    answered = ~np.isnan(askings)
    count = answered.sum(axis=1, keepdims=True, dtype=float)
    signs = np.where(answered, 1 - 2 * (answered.cumsum(axis=1) % 2), np.nan)
    signs = signs - known_mean(signs, axis=1)[:, None]
    scale = np.sqrt(count[:, 0] * np.nansum(signs**2, axis=1))
    noise: Floats = ratio(np.nansum(signs * askings, axis=1), scale).mean(axis=1)
    return noise


def between_orders(askings: Floats, first_to_last: Floats) -> Floats:
    """From the forward and the reversed order, less each agent's habit of taking one position.

    A habit moves the two orders apart and not their mean, so it is no noise. `first_to_last` is by
    item and axis: the way in which it moves them.
    """
    forward, reverse = by_order(askings).swapaxes(0, 1)
    half = (forward - reverse) / 2
    lengths = np.where(np.isnan(half[..., 0]), 0, (first_to_last**2).sum(axis=-1))
    total = lengths.sum(axis=1, keepdims=True)
    habit = ratio(np.nansum(half * first_to_last, axis=(1, 2))[:, None], total)
    # Fitting the habit takes up some of the noise: the more, the fewer the items.
    free = np.maximum(1 - ratio(lengths, total), 1e-9)
    noise: Floats = (half - habit[..., None] * first_to_last) / np.sqrt(free)[..., None]
    return noise


def shared_with_others(noise: Floats) -> Floats:
    """By agent and item, the part of a squared noise that the other agents have too.

    Between orders that part is the item's own effect of order, and no noise.
    """
    known = ~np.isnan(noise)
    others = ratio(np.nansum(noise, axis=0) - noise, known.sum(axis=0) - 1.0)
    shared: Floats = np.nansum(noise * others, axis=-1)
    return shared
