"""How weights and activations become 8-bit integers.

A few activations are far larger than the rest, and would leave the others no precision. So each
block of them is first rotated, which spreads a large one over its block, and the weights are
rotated alike, which leaves their products as they were (QuaRot, arXiv 2404.00456).
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import hadamard

from valuescope.models.local.weights import Tensor

LIMIT = 127
ZERO = 128
"""Activations are stored without a sign by adding this."""

Scales = NDArray[np.float32]
Matrix = tuple[NDArray[np.int8], Scales]
"""Codes by input and output, and a scale for each output."""

_TINY = np.float32(1e-20)
# Rotating costs this many products for each activation.
_BLOCK = 128


@cache
def rotation(inputs: int) -> Scales:
    """For each block of the inputs. Signs are mixed, or equal inputs would add up in one place."""
    size = math.gcd(inputs, _BLOCK)
    signs = np.random.default_rng(0).choice([-1, 1], (size, 1))
    return np.asarray(signs * hadamard(size) / math.sqrt(size), np.float32)


def quantise(tensor: Tensor, terms: int) -> list[Matrix]:
    """A rotated weight is about the sum over the terms of code × output's scale.

    Each further term holds the rounding error of those before it.
    """
    matrices = [
        (np.empty(tensor.shape[::-1], np.int8), np.empty(tensor.shape[0], np.float32))
        for _ in range(terms)
    ]
    start, turn = 0, rotation(tensor.shape[1])
    for rows in tensor.chunks():
        part = slice(start, start + len(rows))
        rows = (rows.reshape(-1, len(turn)) @ turn).reshape(rows.shape)
        for codes, scales in matrices:
            scales[part] = (_largest(rows) + _TINY) / LIMIT
            rounded = np.rint(rows / scales[part, None])
            codes[:, part] = rounded.astype(np.int8).T
            rows -= rounded * scales[part, None]
        start = part.stop
    return matrices


def _largest(rows: Scales) -> Scales:
    """Of single weights and of neighbours' sums. An x86 processor without VNNI adds the products
    of two neighbours in 16 bits, which would otherwise overflow.
    """
    pairs = rows[:, :-1:2] + rows[:, 1::2]
    largest: Scales = np.maximum(np.abs(rows).max(axis=1), np.abs(pairs).max(axis=1))
    return largest
