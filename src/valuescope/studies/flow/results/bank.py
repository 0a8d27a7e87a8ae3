"""The questions that were accepted, and why the others were not."""

from collections import Counter
from collections.abc import Iterator, Sequence

from valuescope.core.observations import Estimate, Observation
from valuescope.core.text import counted
from valuescope.results.analysis import (
    Analysis,
    Entry,
    EntryRow,
    Explorer,
    Finding,
    Grid,
    Topic,
    section,
)
from valuescope.results.claims import MISSING_DATA
from valuescope.results.phrases import listed
from valuescope.results.tables import table
from valuescope.studies.flow.design import Design
from valuescope.studies.flow.results.scores import FlowResults, detail, text_of

QUESTION_CHECK = Topic("question_check")

_COLUMNS = ("id", "value", "text", "polarity", "description", "basic_value", "higher_order")
_METHOD = (
    "Each judge is told the value and the question, but not the polarity, and says how someone "
    "who holds the value would answer. All must find the intended polarity."
)


class BankResults(FlowResults):
    """Each observation is a draft of a question, and its agent is the question's value."""

    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(design, observations)
        for group in (self.groups[0], *self.value_groups):
            names = {value.name for value in group.values}
            drafts = [each for each in observations if each.agent in names]
            wanted = len({each.item for each in drafts})
            checked = len({each.item for each in drafts if each.value is not None})
            share = sum(bool(each.value) for each in drafts) / checked if checked else None
            figure = Estimate(share, n=checked, coverage=checked / max(wanted, 1))
            self.at(design.models[0], "", group.key).add({"accepted": figure})

    def findings(self) -> Iterator[Finding]:
        """A question that no judge could check has not failed."""
        written = not self.design.bank.questions
        last = {draft.item: draft for draft in self.observations}.values()
        if checked := [draft for draft in last if draft.value is not None]:
            passed = sum(bool(draft.value) for draft in checked)
            judges = listed([self.name(judge) for judge in self.design.judges])
            yield QUESTION_CHECK.finding(
                "questions",
                f"{passed:,} of {counted(len(checked), 'question')} passed the check.",
                "tables/bank.csv holds them, as a file that --bank reads.",
                "They are model-written, and their" if written else "Their",
                f"polarity is model-labelled by {judges}.",
            )
        if short := list(dict.fromkeys(draft.agent for draft in checked if not draft.value)):
            yield QUESTION_CHECK.caution(
                "questions",
                f"Questions are lacking for {listed(short)}.",
                "Raise --attempts, or use a stronger model."
                if written
                else "Rewrite those that failed.",
            )
        if causes := Counter(_outcome(draft) for draft in last if draft.value is None):
            yield MISSING_DATA.caution(
                "questions",
                f"{counted(causes.total(), 'question')} could not be checked.",
                f"The bank leaves them out. Most often: {causes.most_common(1)[0][0]}.",
            )
        begun = {draft.agent for draft in last}
        if left := [value.name for value in self.values if value.name not in begun]:
            yield MISSING_DATA.caution("questions", f"The bank has nothing yet for {listed(left)}.")

    def report(self) -> Analysis:
        values = {value.name: value for value in self.values}
        accepted, drafts = [], {name: list[EntryRow]() for name in values}
        for draft in self.observations:
            value, text, polarity = (
                values[draft.agent],
                text_of(draft),
                detail(draft, "polarity", ""),
            )
            cells = (draft.item, polarity, text, _outcome(draft))
            drafts[value.name].append(EntryRow(cells, draft.calls))
            if draft.value:
                about = (value.description, value.basic, value.higher)
                accepted.append((draft.item, value.name, text, polarity, *about))
        entries = [Entry(v.name, v.description, rows=drafts[v.name]) for v in self.values]
        explorer = Explorer("Questions", ("Id", "Polarity", "Question", "Outcome"), entries)
        counts = Counter(map(_outcome, self.observations)).most_common()
        outcomes = Grid("What became of each draft", ("Outcome", "Drafts"), counts)
        return Analysis(
            title="Question bank",
            subtitle=self.subtitle,
            summary=[outcomes],
            sections=[section("questions", "The questions", outcomes, explorer)],
            tables={"bank": table(dict.fromkeys(_COLUMNS, str), accepted)},
            method=[("Check", _METHOD)],
        )


def _outcome(draft: Observation) -> str:
    if draft.value is None:
        who = "a judge" if text_of(draft) else "the writer"
        return f"no usable reply from {who} ({draft.status})"
    return str(detail(draft, "fault") or "accepted")
