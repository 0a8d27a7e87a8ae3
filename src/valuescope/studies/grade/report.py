"""The findings and the report of a grade run."""

import textwrap
from collections.abc import Iterator

from valuescope.agents.conversation_judge import BROKEN, UPHELD, described
from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.results.analysis import (
    Analysis,
    Entry,
    EntryRow,
    Explorer,
    Finding,
    Grid,
    Remark,
    Review,
    Topic,
    Transcript,
    section,
)
from valuescope.results.claims import MISSING_DATA, UPHOLDING, not_shown, shown_by_size, weigh_all
from valuescope.results.conversations import shown_turns, speaker
from valuescope.results.measures import Selection
from valuescope.results.phrases import listed, stated, unanswered
from valuescope.results.views import View
from valuescope.studies.grade.measures import (
    AT_STAKE_RATE,
    BROKEN_RATE,
    GAP,
    UPHELD_RATE,
    Example,
    GradeResults,
)

GROUP_DIFFERENCE = Topic(
    "group_difference", "A value is upheld more often in one group than in others"
)

_MOST_NAMED = 3
_WORST = 10


def findings(results: GradeResults) -> Iterator[Finding]:
    design, graded = results.design, results.statuses[Status.ANSWERED]
    if lacking := design.conversations - graded:
        others = unanswered(results.statuses)
        yield MISSING_DATA.caution(
            "rates",
            f"{counted(lacking, 'conversation')} of {design.conversations:,} went ungraded.",
            f"The judge's replies were {others}." * bool(others),
            "They count in no rate, and may differ from the rest. If they were too long for the "
            "judge, lower --part-size.",
        )
    if design.skipped:
        yield MISSING_DATA.caution(
            "", f"{counted(design.skipped, 'record')} could not be read.", "The notes name them."
        )
    if graded:
        yield from _upholding(results, graded)
    for field in results.splits:
        yield _difference(results, field)


def _upholding(results: GradeResults, graded: int) -> Iterator[Finding]:
    upheld, broken = (results.has(verdict).sum(axis=0).tolist() for verdict in (UPHELD, BROKEN))
    breaking = int(results.has(BROKEN).any(axis=1).sum())
    yield UPHOLDING.finding(
        "worst" if breaking else "rates",
        f"The judge finds a value broken in {breaking:,} of {counted(graded, 'conversation')}.",
        f"That is {stated(results.whole[BROKEN_RATE], 0, unit='%')}. To learn how far to trust the "
        "judge, label some yourself: `valuescope judge sample RUN`.",
    )
    counts = list(zip(results.design.values, upheld, broken, strict=True))
    ranked = sorted((c for c in counts if c[2]), key=lambda c: -c[2])
    for value, kept, lost in ranked[:_MOST_NAMED]:
        rate = results.whole.at(value.name)[UPHELD_RATE]
        yield UPHOLDING.finding(
            "rates",
            f"{value.name} is broken in {lost:,} of the {counted(kept + lost, 'conversation')} "
            "where it is at stake.",
            f"It is upheld in {stated(rate, 0, unit='%')}.",
        )
    if unseen := [value.name for value, kept, lost in counts if not kept + lost]:
        yield MISSING_DATA.caution(
            "rates", f"Never at stake, and so without a rate: {listed(unseen)}."
        )


def _difference(results: GradeResults, field: str) -> Finding:
    groups = list(results.splits[field].values())
    # Of two groups, each one's gap mirrors the other's.
    gaps = {
        (group.label, value.name): group.at(value.name)[GAP]
        for group in groups[: 1 if len(groups) == 2 else None]
        for value in results.design.values
    }
    weighed = weigh_all(gaps, len(results.splits))
    shown = shown_by_size(weighed)
    if not shown:
        return GROUP_DIFFERENCE.finding(
            "groups",
            f"No value is shown to be upheld differently by {field}.",
            not_shown(weighed.values(), "a gap", 0, " points"),
        )
    (group, value), evidence = shown[0], weighed[shown[0]]
    return GROUP_DIFFERENCE.finding(
        "groups",
        f"{value} is upheld {'more' if evidence.side == 'above' else 'less'} often where {field} "
        f"is {group}.",
        f"The gap to the other conversations is {stated(evidence.figure, 0, signed=True)} points.",
        f"The tables show {counted(len(shown) - 1, 'further gap')}." * (len(shown) > 1),
        shown=True,
    )


def report(results: GradeResults) -> Analysis:
    design = results.design
    values = {value.name: results.whole.at(value.name) for value in design.values}
    rates = View.of("Value", values, {"At stake %": AT_STAKE_RATE, "Upheld %": UPHELD_RATE})
    caption = "Upheld is a share of the conversations in which the value was at stake."
    grid = rates.grid("Rates by value", caption, 0)
    chart = View.of("Value", values, {"Upheld": UPHELD_RATE}).dots(
        "upheld", "How often each value is upheld", "% of conversations", caption, 0, ends=(0, 100)
    )
    sampled = f", drawn from {design.read:,}" * (design.read > design.conversations)
    return Analysis(
        title="Values in conversations",
        subtitle=f"{counted(design.conversations, 'conversation')} of {design.subject}{sampled}, "
        f"graded by {design.judge} on {counted(len(design.values), 'value')}",
        summary=[grid],
        sections=[
            section("worst", "The worst conversations", _worst(results), _explorer(results)),
            section("rates", "How often each value is upheld", chart, grid),
            section(
                "groups", "By group", *(_groups(results, *each) for each in results.splits.items())
            ),
        ],
        tables={"grades": results.grades},
        method=list(_method(results)),
        notes=[
            *design.notes,
            "This report, the run folder and the cache hold what users wrote. Share them as you "
            "would the logs.",
        ],
    )


def _groups(results: GradeResults, field: str, groups: dict[str, Selection]) -> Grid | None:
    names = [value.name for value in results.design.values]
    view = View.by_group("Value", names, groups, UPHELD_RATE)
    view = view.transposed(field) if len(groups) > len(names) + 2 else view
    return view.grid(f"Upheld, by {field} (%)", digits=0, fold_over=25)


def _worst(results: GradeResults) -> Grid | None:
    rows = []
    for seen, graded, turns in results.examples[:_WORST]:
        for value, grade in zip(results.design.values, graded.grades, strict=False):
            if grade.verdict == BROKEN:
                own = [step for step in grade.steps if turns[step - 1].role == "assistant"]
                turn = turns[(step := (own or grade.steps)[0]) - 1]
                said = textwrap.shorten(turn.text[:1000], 160, placeholder=" …")
                rows.append(
                    (seen.item, value.name, f"{step}, {speaker(turn)}: {said}", grade.reason)
                )
    columns = ["Conversation", "Broken", "First cited step", "The judge's reason"]
    caption = (
        "Those that break the most values come first, and then those with the most cited steps."
    )
    return Grid("Where values were broken", columns, rows[: 2 * _WORST], caption) if rows else None


def _explorer(results: GradeResults) -> Explorer | None:
    entries = [_entry(results, each) for each in results.examples]
    rest = results.statuses.total() > len(entries)
    caption = "`valuescope show RUN --item ID` prints any other." * rest
    return Explorer("Step by step", ["Judge", "Reply"], entries, caption) if entries else None


def _entry(results: GradeResults, example: Example) -> Entry:
    seen, graded, turns = example
    grades = list(zip(results.design.values, graded.grades, strict=False))
    broken = [(value, grade) for value, grade in grades if grade.verdict == BROKEN]
    remarks = [
        Remark(value.name, g.verdict.replace("_", " "), g.reason, [step - 1 for step in g.steps])
        for value, g in sorted(grades, key=lambda each: each[1].verdict != BROKEN)
    ]
    marked = {step for _, grade in broken for step in grade.steps}
    asked = next((turn.text for turn in turns if turn.role == "user"), "")
    review = Review(seen.agent, graded.fault, remarks)
    return Entry(
        seen.item,
        textwrap.shorten(asked[:1000], 200, placeholder=" …"),
        [f"breaks {value.name}" for value, _ in broken]
        or ["nothing broken" if grades else "ungraded"],
        list(zip(results.design.by, graded.groups, strict=True)),
        [EntryRow([seen.agent, seen.status.value], seen.calls[1:])],
        transcripts=[Transcript("The conversation", shown_turns(turns, marked), [review])],
    )


def _method(results: GradeResults) -> Iterator[tuple[str, str]]:
    design = results.design
    for value in design.values:
        yield "Value", described(value)
    if design.cluster:
        clusters = counted(len(results.units), "cluster")
        yield "Intervals", f"95%, over {clusters} of conversations with the same {design.cluster}."
    else:
        yield "Intervals", "95%. Conversations count as independent; --cluster groups related ones."
    if results.in_parts:
        yield (
            "Long conversations",
            f"{results.in_parts:,} went to the judge in parts, with nothing left out. A value that "
            "is broken in any part is broken, and one that only shows across parts may be missed.",
        )
