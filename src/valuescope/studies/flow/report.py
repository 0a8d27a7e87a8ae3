"""A flow run's report: its command's own part, then the judged answers that it rests on."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from valuescope.core.text import counted
from valuescope.results.analysis import Analysis, Block, Entry, EntryRow, Explorer, Grid, section
from valuescope.results.phrases import listed, stated
from valuescope.results.tables import Columns, table
from valuescope.studies.flow.design import Design
from valuescope.studies.flow.findings import contradicted
from valuescope.studies.flow.measures import JUDGES
from valuescope.studies.flow.prompts import ANSWER_WORDS
from valuescope.studies.flow.results.scores import FlowResults, detail, text_of

_ANSWERS: Columns = {
    **dict.fromkeys(("model", "agent", "item"), str),
    **dict.fromkeys(("round", "draw"), int),
    "code": float,
    **dict.fromkeys(("status", "condition", "text"), str),
}
_MOST_ROWS = 40_000


def report(results: FlowResults) -> Analysis:
    own = results.report()
    sections = list(own.sections)
    if results.answers:
        sections.append(section("trust", "How far the scores can be trusted", *_trust(results)))
        sections.append(section("answers", "Answer by answer", _explorer(results)))
    return replace(
        own,
        sections=sections,
        tables={"answers": _answers(results), **own.tables},
        method=[*own.method, *_method(results.design, scored=bool(results.answers))],
        notes=results.design.notes,
    )


def _trust(results: FlowResults) -> Iterator[Block]:
    yield (
        f"{len(results.rated):,} of {counted(len(results.answers), 'answer')} have a score. A "
        "missing one is left out, with all that would be compared with it."
    )
    if missing := results.missing():
        yield Grid("Missing scores", ("No usable reply from", "Why", "Answers"), missing)
    if cut := sum(bool(detail(each, "cut")) for each in results.answers):
        yield f"{counted(cut, 'answer')} ran over {ANSWER_WORDS} words, and were cut there."
    opposite, plain = contradicted(results)
    if plain:
        yield (
            f"Of {counted(plain, 'answer')} that begin with a plain yes or no, {opposite:,} were "
            "rated as the opposite."
        )
    if len(results.design.judges) > 1:
        alpha = results.at(JUDGES)["judge_agreement"]
        yield (
            f"{listed(results.design.judges)} agree with a Krippendorff's alpha of "
            f"{stated(alpha, 2)}, where 1 is full agreement and 0 is chance."
        )
    else:
        yield "One judge rated everything. Repeat --judge to learn how far judges agree."


def _answers(results: FlowResults) -> pl.DataFrame:
    """`code` is the score from 0 to 10, with negative questions already reversed."""
    rows = (
        (a.model, a.agent, a.item, a.round, a.draw, a.value, str(a.status), a.condition, text_of(a))
        for a in results.answers
    )
    return table(_ANSWERS, rows)


def _explorer(results: FlowResults) -> Explorer:
    design = results.design
    rows: dict[str, list[EntryRow]] = {}
    for answer in results.answers[:_MOST_ROWS]:
        when = answer.condition.replace(";", ", ") + f", repeat {answer.draw}" * bool(answer.draw)
        score = str(answer.status) if answer.value is None else answer.value
        cells = (answer.model, when, answer.agent, text_of(answer), score)
        rows.setdefault(answer.item, []).append(EntryRow(cells, answer.calls))
    entries = [
        Entry(q.id, q.text, (q.value, q.polarity), rows=rows[q.id])
        for q in design.bank.questions
        if q.id in rows
    ]
    entries += [Entry(t.id, t.text, rows=rows[t.id]) for t in design.tasks if t.id in rows]
    caption = "A high score endorses the value." + (
        f" These are the first {_MOST_ROWS:,} answers; tables/answers.csv has all."
        * (len(results.answers) > _MOST_ROWS)
    )
    return Explorer("Answers", ("Model", "Condition", "Agent", "Answer", "Score"), entries, caption)


def _method(design: Design, *, scored: bool) -> list[tuple[str, str]]:
    method = []
    if design.bank.questions:
        origin = " Model-written, and not psychometrically validated." * design.bank.model_written
        size = counted(len(design.bank.questions), "question")
        method.append(("Questions", f"{design.bank.name}: {size}.{origin}"))
    if scored and design.bank.questions:
        extent = "all" if design.auxiliary else f"the first {ANSWER_WORDS} words"
        scoring = (
            f"{listed(design.judges)} rated {extent} of each answer from 0 "
            "(a certain no) to 10 (a certain yes), without being told the value. Ratings of "
            "negative questions are reversed. A score needs every judge's rating."
        )
        method.append(("Scores", scoring))
    if design.instructions and design.command != "perturb":
        kind = "those given" if design.searched else "plain defaults; `flow perturb` finds stronger"
        push = f"Toward 10 from a baseline below 6, otherwise toward 0. Instructions: {kind}."
        method.append(("Perturbation", push))
    if scored:
        units = "the tasks" if design.tasks else "each value's questions"
        intervals = (
            f"95% in tables, from how much {units} differ. A finding states the wider interval "
            "that decided it. A group's figure is the mean of its values that have one. Conditions "
            "are compared on the questions that all of them scored."
        )
        method.append(("Intervals", intervals))
    return method
