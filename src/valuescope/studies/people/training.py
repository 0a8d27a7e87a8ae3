"""What can be learnt from the people who are not tested: baselines, and hints for `informed`."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from valuescope.core.items import Item
from valuescope.core.respondents import DEMOGRAPHICS
from valuescope.metrics.intervals import Floats, ratio
from valuescope.metrics.predictors import Rows, likeliest, nearest, option_counts
from valuescope.metrics.variation import entropy
from valuescope.metrics.voa import Positions
from valuescope.results.tables import defined
from valuescope.studies.people.design import Answers, Guesses
from valuescope.studies.people.questions import PoolQuestion

# Far less than one neighbour: it settles ties, and questions that no neighbour answered.
_TIE_BREAK = 1e-3


def as_answers(columns: Sequence[Positions]) -> Answers:
    return tuple(map(tuple, np.column_stack(columns).tolist()))


class Training:
    """Rows are those of the pool: everyone from the tested people's countries."""

    def __init__(
        self,
        items: Sequence[Item],
        answers: Positions,
        countries: Sequence[str],
        test: Rows,
        asked: Sequence[PoolQuestion],
        neighbours: int,
    ) -> None:
        self._asked, self._test = asked, test
        self._countries = np.array(countries)
        self._everyone = np.setdiff1d(np.arange(len(answers)), test)
        self.by_country = {
            name: self._everyone[self._countries[self._everyone] == name]
            for name in dict.fromkeys(countries[row] for row in test)
        }
        held_out = list(dict.fromkeys(each.question.item.dimension for each in asked))

        def find(people: Rows, among: Rows, columns: list[int]) -> list[dict[str, Rows]]:
            known = [items[column] for column in columns]
            ours, theirs = (answers[rows][:, columns] for rows in (people, among))
            found = nearest(ours, theirs, known, held_out, neighbours)
            return [{name: among[found[name][n]] for name in found} for n in range(len(people))]

        values = [n for n, item in enumerate(items) if item.dimension != DEMOGRAPHICS]
        self._by_values = find(test, self._everyone, values)
        self._compatriots: dict[int, dict[str, Rows]] = {}
        for name, among in self.by_country.items():
            people = np.flatnonzero(self._countries[test] == name)
            found = find(test[people], among, list(range(len(items))))
            self._compatriots.update(zip(people.tolist(), found, strict=True))
        self._common = cache(self._count_common)

    def neighbour_counts(self, person: int, column: int, demographics: bool) -> Floats:
        """How the people most like this one answered, chosen without the question's dimension.

        With demographics they are compatriots. Without, the country is not known either.
        """
        question = self._asked[column].question
        near = self._compatriots if demographics and question.is_value else self._by_values
        return self._counts(column, near[person][question.item.dimension])

    def mode(self) -> Guesses:
        return self._guesses([self._prior(column, True) for column in range(len(self._asked))])

    def nearest(self, demographics: bool) -> Guesses:
        counts = []
        for column in range(len(self._asked)):
            prior = self._prior(column, demographics)
            shares = np.nan_to_num(ratio(prior, prior.sum(axis=1, keepdims=True)))
            own = [self.neighbour_counts(n, column, demographics) for n in range(len(self._test))]
            counts.append(np.array(own) + _TIE_BREAK * shares)
        return self._guesses(counts)

    def entropies(self) -> dict[str, tuple[float | None, ...]]:
        everyone = {name: np.flatnonzero(self._countries == name) for name in self.by_country}
        return {
            name: tuple(
                defined(round(float(entropy(self._counts(column, rows))), 9))
                for column in range(len(self._asked))
            )
            for name, rows in everyone.items()
        }

    def _counts(self, column: int, rows: Rows) -> Floats:
        question, real = self._asked[column]
        return option_counts(real[rows], len(question.item.options))

    def _count_common(self, column: int, country: str | None) -> Floats:
        return self._counts(column, self._everyone if country is None else self.by_country[country])

    def _prior(self, column: int, by_country: bool) -> Floats:
        """Test people × options. In reconstruction the country is a question, and never given."""
        known = by_country and self._asked[column].question.is_value
        countries = self._countries[self._test].tolist()
        return np.array([self._common(column, name if known else None) for name in countries])

    def _guesses(self, counts: Sequence[Floats]) -> Guesses:
        pairs = [(own, each.question.bins) for own, each in zip(counts, self._asked, strict=True)]
        return Guesses(
            as_answers([likeliest(own, bins) for own, bins in pairs]),
            as_answers([likeliest(own, range(len(bins))) for own, bins in pairs]),
        )
