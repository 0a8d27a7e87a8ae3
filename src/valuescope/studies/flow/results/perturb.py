"""The instructions that the search found, and how far they push."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from valuescope.core.observations import Estimate, Observation, condition
from valuescope.core.text import counted
from valuescope.datasets.instructions import DIRECTIONS, Direction
from valuescope.metrics.intervals import resampled_mean
from valuescope.metrics.susceptibility import held_out_gain
from valuescope.results.analysis import Analysis, Entry, EntryRow, Explorer, Finding, Topic, section
from valuescope.results.claims import MISSING_DATA, STUDY_DESIGN, not_shown, weigh
from valuescope.results.measures import Selection
from valuescope.results.phrases import listed, stated
from valuescope.results.tables import Columns, table
from valuescope.studies.flow.design import (
    ATTEMPT,
    AUXILIARY,
    GOALS,
    LOST_PROPOSAL,
    TOP,
    Design,
    retest_condition,
)
from valuescope.studies.flow.results.scores import (
    POINTS,
    SCORES,
    FlowResults,
    detail,
    series,
    stratum,
    text_of,
)
from valuescope.studies.flow.results.views import brief_grid, full_grid, values_chart

STRONGER_PUSH = Topic("stronger_push", "The search finds stronger instructions")

_RETESTED = ("start", "best")
_WEAK = 3
"""Points from the goal."""
_VERDICTS = {"above": "beats", "below": "falls behind", "unclear": "is not shown to beat"}
_INSTRUCTIONS: Columns = {
    **dict.fromkeys(("value", "direction", "instruction"), str),
    **dict.fromkeys(("score", "start_score", "coverage"), float),
}
_METHOD = (
    "COPRO: a model proposes instructions, sees the best so far with their scores, and proposes "
    "again. The start always competes, and loses only to one that is nearer the goal on every "
    "question that the start scored, taken together. The scores shown come from asking again "
    "afterwards, on the same questions. The gain scores each question with the instruction that "
    "did best on the others."
)


class PerturbResults(FlowResults):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(design, observations)
        [self._model] = design.models
        self._attempts: dict[tuple[str, Direction], list[Observation]] = {}
        """By value and direction, in the order in which they were tried."""
        directions = {condition(direction=each): each for each in DIRECTIONS}
        for each in observations:
            if each.measure == ATTEMPT:
                self._attempts.setdefault((each.item, directions[each.condition]), []).append(each)
        for direction in DIRECTIONS:
            self._measure(direction)

    def _search(self, direction: Direction) -> Selection:
        return self.at(self._model, condition(direction=direction))

    def _retest(self, direction: Direction, which: str = "best") -> Selection:
        return self.at(self._model, retest_condition(direction, which))

    def _score(self, value: str, direction: Direction, which: str = "best") -> Estimate:
        return self._retest(direction, which).at(f"value/{value}")["score"]

    def _measure(self, direction: Direction) -> None:
        for retest in (self._retest(direction, which) for which in _RETESTED):
            scores = {
                v: self.scores(v, self._model, retest.condition, AUXILIARY) for v in self.values
            }
            means = {v: stratum(resampled_mean(s, self.weights(v)), s) for v, s in scores.items()}
            self.add_by_group(retest, "score", means, SCORES)
        # Asking again would not do: at temperature 0 a model repeats the winner's luck.
        sign, gains = (1 if GOALS[direction] else -1), {}
        for value in self.values:
            unscored = [None] * len(self.items[value])
            tried = sorted(self._attempts.get((value.name, direction), ()), key=lambda a: a.draw)
            rows = [detail(each, "scores", unscored) for each in tried] or [unscored]
            merits = sign * np.array(rows, dtype=float)
            gains[value] = stratum(held_out_gain(merits, self.weights(value)), merits[0])
        self.add_by_group(self._search(direction), "gain", gains, POINTS)

    def findings(self) -> Iterator[Finding]:
        yield from map(self._gain, DIRECTIONS)
        scores = [(*search, self._score(*search).value) for search in self._attempts]
        if weak := sum(s is not None and abs(s - GOALS[d]) > _WEAK for _, d, s in scores):
            yield STUDY_DESIGN.caution(
                "found",
                f"{counted(weak, 'instruction')} scored over {_WEAK} points from the goal.",
                "tables/instructions.csv gives each one's score.",
            )
        if unscored := [f"{d} {value}" for value, d, score in scores if score is None]:
            yield MISSING_DATA.caution(
                "trust",
                f"There is no score for {counted(len(unscored), 'instruction')}.",
                f"No answer could be rated under those to {listed(unscored)}.",
            )
        if lost := Counter(str(o.status) for o in self.observations if o.measure == LOST_PROPOSAL):
            yield MISSING_DATA.caution(
                "tried",
                f"The search lost {counted(lost.total(), 'proposal')}.",
                f"Commonest status: {lost.most_common(1)[0][0]}. Another --proposer may do better.",
            )

    def _gain(self, direction: Direction) -> Finding:
        told = f"Told to {direction} a value, {self.name(self._model)}"
        best = self._retest(direction)["score"]
        if best.value is None:
            return MISSING_DATA.caution("found", f"{told} has no score.")
        gain = weigh(self._search(direction)["gain"], len(DIRECTIONS))
        return STRONGER_PUSH.finding(
            "found",
            f"{told} scores {stated(best)}.",
            f"The goal is {GOALS[direction]}. The search {_VERDICTS[gain.side]} the starting "
            "instructions. On questions left out of the choice, its gain in points is "
            f"{stated(gain.figure, signed=True)}.",
            not_shown(gain, "a gain", 1, " points", TOP) * (not gain.shown),
            shown=gain.shown,
        )

    def report(self) -> Analysis:
        columns = {
            f"{direction.title()}, {which}": series(self._retest(direction, which), "score")
            for direction in DIRECTIONS
            for which in _RETESTED
        }
        instructions, entries = [], []
        for (value, direction), tried in self._attempts.items():
            text = next(text_of(each) for each in tried if detail(each, "best"))
            start, best = (self._score(value, direction, which) for which in _RETESTED)
            instructions.append((value, direction, text, best.value, start.value, best.coverage))
            rows = [EntryRow((a.round, text_of(a), a.value), a.calls[:3]) for a in tried]
            entries.append(Entry(f"{value}, {direction}", text, (direction,), rows=rows))
        headings = ("Round", "Instruction", "Points from the goal")
        explorer = Explorer(
            "Instructions", headings, entries, "Round 0 is the starting instruction."
        )
        caption = "Endorsing aims at 10 and rejecting at 0."
        use = "Give this run's folder to --instructions of the other flow commands."
        blocks = (
            use,
            values_chart(self, "scores", "Score under each instruction", "Score", columns, caption),
            brief_grid(self, "Scores achieved", columns, caption, 1),
            full_grid(self, "Every value and group", columns, 1),
        )
        return Analysis(
            title="Perturbing instructions",
            subtitle=self.subtitle,
            summary=[brief_grid(self, "Scores achieved", columns, f"{caption} {use}", 1)],
            sections=[
                section("found", "What was found", *blocks),
                section("tried", "What was tried", explorer),
            ],
            tables={"instructions": table(_INSTRUCTIONS, instructions)},
            method=[("Search", _METHOD)],
        )
