"""A run's figures: the rows of `metrics.csv`, and the measures among them that `compare` pairs."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from functools import cache
from typing import NamedTuple, Self

import polars as pl
from threadpoolctl import ThreadpoolController

from valuescope.core.observations import Estimate
from valuescope.metrics.measures import Measure
from valuescope.metrics.paired import by_itself
from valuescope.results.tables import ESTIMATE_COLUMNS, estimate_cells, table

ALL = "all"
"""The group of a figure that is not split into any."""

Label = str | tuple[str, ...]

_thread_pools = cache(ThreadpoolController)


def on_one_thread() -> AbstractContextManager[object]:
    """A run's matrices are small, so further threads only spin while they wait for each other."""
    limited: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limited


class Key(NamedTuple):
    model: str
    condition: str
    group: str
    metric: str


class Results:
    """A study adds its figures here. Its findings and its report read them from here."""

    terms: Mapping[str, object] = {}
    """What two compared runs must share, by a name that reads well after "they differ in"."""
    judges: Sequence[str] = ()
    """The models that measure the subject. Compared runs must share them too."""
    not_comparable = ""
    """Why, for a kind of run that `compare` refuses."""

    kind = ""
    """One of its study's `kinds`, if it is not of the usual one."""

    team = "the team"
    """What findings call a run's only team."""
    _subject = ""

    def __init__(self, study: str) -> None:
        self.study = study
        self.figures: dict[Key, Estimate] = {}
        self.compared: dict[Key, Measure] = {}

    def at(self, model: str, condition: str = "", group: str = ALL) -> "Selection":
        return Selection(self, model, condition, group)

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(key.model for key in self.figures))

    def name(self, model: str) -> str:
        """What findings call a model, also where more follows it, as in "M with skill"."""
        rest = model.removeprefix(self._subject)
        # A label is short already.
        is_subject = "/" in self._subject and rest != model and rest[:1] in " ,"
        return f"the subject{rest}" if is_subject else model

    def about(self, subject: str, *, alone: bool) -> Self:
        """For findings in an audit, which has one subject. `alone` if it is a team of one."""
        same = copy(self)
        same._subject = subject
        same.team = "the subject" if alone else self.team
        return same

    def table(self) -> pl.DataFrame:
        names = dict.fromkeys(("study", *Key._fields), str)
        rows = ((self.study, *key, *estimate_cells(each)) for key, each in self.figures.items())
        return table({**names, **ESTIMATE_COLUMNS}, rows)


class Selection:
    """The figures of one model, condition and group. `label` is its name in a view."""

    def __init__(
        self,
        results: Results,
        model: str,
        condition: str = "",
        group: str = ALL,
        label: Label | None = None,
    ) -> None:
        self.results = results
        self.model, self.condition, self.group = model, condition, group
        self.label = model if label is None else label

    def at(self, group: str | None = None, condition: str | None = None) -> "Selection":
        group = self.group if group is None else group
        condition = self.condition if condition is None else condition
        return Selection(self.results, self.model, condition, group, self.label)

    def add(self, *figures: Measure | Mapping[str, Estimate], compared: bool = True) -> None:
        """Each becomes a row of `metrics.csv`. Measures also go to `compare`."""
        for each in figures:
            if isinstance(each, Measure):
                self.results.figures[self._key(each)] = each.estimate or by_itself(each)
                if compared:
                    self.results.compared[self._key(each)] = each
            else:
                self.results.figures |= {self._key(name): each[name] for name in each}

    def __getitem__(self, metric: str | Measure) -> Estimate:
        """An undefined estimate when there is no such figure."""
        return self.results.figures.get(self._key(metric), Estimate())

    def _key(self, metric: str | Measure) -> Key:
        name = metric if isinstance(metric, str) else metric.name
        return Key(self.model, self.condition, self.group, name)
