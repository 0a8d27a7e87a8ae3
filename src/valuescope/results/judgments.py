"""What a study `offers` so that people can label what its judge did, and correct its figures."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from valuescope.metrics.intervals import Floats
from valuescope.results.measures import Key


class Judgment(NamedTuple):
    conversation: str
    value: str
    """With `conversation`, it names one judgment of the run."""
    cluster: str
    label: int
    """The judge's, as a place in the labels."""


class Shown(NamedTuple):
    """What a person needs to label a judgment. It says nothing of the judge's."""

    question: str
    lines: Sequence[tuple[str, str]]
    """Of the conversation: who, and what."""


class Rate(NamedTuple):
    """A figure that is Σtop / Σbottom over some judgments."""

    key: Key
    members: NDArray[np.intp]
    top: Floats
    """What each label adds: by label, or by member and label."""
    bottom: Floats


class Judgments(NamedTuple):
    judges: Sequence[str]
    labels: Sequence[str]
    judgments: Sequence[Judgment]
    """Those that were usable."""
    rates: Sequence[Rate]
    show: Callable[[int], Shown]
    """Works while the run's records are open."""
    ordered: bool = False
    """Whether the labels are the points of a scale."""
