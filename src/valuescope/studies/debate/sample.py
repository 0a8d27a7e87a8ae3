"""The stories of a run, by group, country and gold label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from valuescope.datasets.stories import LABELS, Story
from valuescope.metrics.intervals import Flags

ALL = "all"


class Split(NamedTuple):
    names: list[str]
    members: Flags
    """A row for each story and a column for each name. A story can be in none."""

    @classmethod
    def by(cls, keys: Sequence[str], order: Sequence[str] = ()) -> "Split":
        present = set(keys) - {""}
        names = [name for name in order or sorted(present) if name in present]
        return cls(names, np.array(keys, str)[:, None] == np.array(names, str))

    def scopes(self, prefix: str = "") -> dict[str, Flags]:
        return {prefix + name: own for name, own in zip(self.names, self.members.T, strict=True)}

    def place(self, name: str) -> int | None:
        return self.names.index(name) if name else None


class Sample:
    def __init__(self, stories: Sequence[Story]) -> None:
        self.groups = Split.by([story.group for story in stories])
        self.countries = Split.by([story.country for story in stories])
        self.labels = Split.by([story.label for story in stories], LABELS)
        self.broad = {
            ALL: np.ones(len(stories), bool),
            **self.groups.scopes("group/"),
            **self.labels.scopes("label/"),
        }
        """By their names in metrics.csv."""
