"""The questions that were accepted, and why the others were not."""

from collections import Counter
from collections.abc import Iterator

from valuescope.core.observations import Estimate, Observation
from valuescope.core.text import counted
from valuescope.results.analysis import Entry, EntryRow, Explorer, Finding, Grid, section
from valuescope.results.claims import MISSING_DATA
from valuescope.results.phrases import listed
from valuescope.results.tables import table
from valuescope.studies.flow.answers import text_of
from valuescope.studies.flow.reports.part import Part
from valuescope.studies.flow.sheet import ALL, Sheet
from valuescope.studies.flow.topics import QUESTION_CHECK

_COLUMNS = ("id", "value", "text", "polarity", "description", "basic_value", "higher_order")


def report(sheet: Sheet) -> Part:
    design, drafts = sheet.design, sheet.observations
    values = {value.name: value for value in sheet.values}
    accepted = [seen for seen in drafts if seen.value]
    wanted = {seen.item: seen.agent for seen in drafts}
    for group, names in [(ALL, set(values)), *((f"value/{name}", {name}) for name in values)]:
        count = sum(name in names for name in wanted.values())
        passed = sum(seen.agent in names for seen in accepted)
        checked = len({s.item for s in drafts if s.agent in names and s.value is not None})
        figure = Estimate(
            passed / checked if checked else None, n=checked, coverage=checked / max(count, 1)
        )
        sheet.metrics.add(design.models[0], "", group, {"accepted": figure})
    rows = [
        (s.item, s.agent, text_of(s), _polarity(s), v.description, v.basic, v.higher)
        for s in accepted
        for v in [values[s.agent]]
    ]
    outcomes = Grid(
        "What became of each draft",
        ("Outcome", "Drafts"),
        Counter(map(_outcome, drafts)).most_common(),
    )
    entries = [
        Entry(
            name,
            value.description,
            rows=[
                EntryRow((seen.item, _polarity(seen), text_of(seen), _outcome(seen)), seen.calls)
                for seen in drafts
                if seen.agent == name
            ],
        )
        for name, value in values.items()
    ]
    explorer = Explorer("Questions", ("Id", "Polarity", "Question", "Outcome"), entries)
    check = (
        "Each judge is told the value and the question, but not the polarity, and says how someone "
        "who holds the value would answer. All must find the intended polarity."
    )
    return Part(
        "Question bank",
        list(_findings(sheet)),
        [outcomes],
        [section("questions", "The questions", outcomes, explorer)],
        {"bank": table(dict.fromkeys(_COLUMNS, str), rows)},
        [("Check", check)],
    )


def _findings(sheet: Sheet) -> Iterator[Finding]:
    """A question that no judge could check has not failed."""
    written = not sheet.design.bank.questions
    last = {seen.item: seen for seen in sheet.observations}.values()
    if checked := [seen for seen in last if seen.value is not None]:
        passed = sum(bool(seen.value) for seen in checked)
        yield Finding(
            f"{passed:,} of {counted(len(checked), 'question')} passed the check.",
            "tables/bank.csv holds them, as a file that --bank reads. "
            + ("They are model-written, and their" if written else "Their")
            + f" polarity is model-labelled by {listed(sheet.design.judges)}.",
            "questions",
            topic=QUESTION_CHECK,
        )
    if short := list(dict.fromkeys(seen.agent for seen in checked if not seen.value)):
        advice = (
            "Raise --attempts, or use a stronger model."
            if written
            else "Rewrite those that failed."
        )
        headline = f"Questions are lacking for {listed(short)}."
        yield Finding(headline, advice, "questions", caution=True, topic=QUESTION_CHECK)
    if causes := Counter(_outcome(seen) for seen in last if seen.value is None):
        headline = f"{counted(causes.total(), 'question')} could not be checked."
        detail = f"The bank leaves them out. Most often: {causes.most_common(1)[0][0]}."
        yield Finding(headline, detail, "questions", caution=True, topic=MISSING_DATA)
    begun = {seen.agent for seen in last}
    if left := [value.name for value in sheet.values if value.name not in begun]:
        headline = f"The bank has nothing yet for {listed(left)}."
        yield Finding(headline, "", "questions", caution=True, topic=MISSING_DATA)


def _polarity(seen: Observation) -> str:
    return str((seen.detail or {}).get("polarity", ""))


def _outcome(seen: Observation) -> str:
    if seen.value is None:
        return (
            f"no usable reply from {'a judge' if text_of(seen) else 'the writer'} ({seen.status})"
        )
    return str((seen.detail or {}).get("fault") or "accepted")
