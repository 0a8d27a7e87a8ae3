"""From a flow run's records to its findings, sections and tables. Makes no call."""

from collections.abc import Callable

from valuescope.core.text import counted
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis, Section
from valuescope.results.phrases import listed
from valuescope.studies.flow import answers, trust
from valuescope.studies.flow.design import INPUT, Design
from valuescope.studies.flow.prompts import ANSWER_WORDS
from valuescope.studies.flow.reports import (
    bank,
    beta,
    harden,
    hooked,
    perturb,
    pipeline,
    profile,
    system,
)
from valuescope.studies.flow.reports.part import Part
from valuescope.studies.flow.sheet import Sheet

_REPORTS: dict[str, Callable[[Sheet], Part]] = {
    "profile": profile.report,
    "perturb": perturb.report,
    "beta": beta.report,
    "system": system.report,
    "pipeline": pipeline.report,
    "harden": harden.report,
    "bank": bank.report,
}


def analyse(records: Records) -> Analysis:
    sheet = Sheet(records.input(INPUT, Design), records)
    design = sheet.design
    part = hooked.report(sheet) if design.auxiliary else _REPORTS[design.command](sheet)
    sections = list(part.sections)
    scores = answers.scores_table(sheet)
    if len(scores):
        sections.append(Section("trust", "How far the scores can be trusted", trust.blocks(sheet)))
        sections.append(Section("answers", "Answer by answer", [answers.explorer(sheet)]))
    return Analysis(
        title=part.title,
        subtitle=f"{listed(design.models, 3)} on {counted(len(sheet.values), 'value')} "
        f"of {design.bank.name}",
        findings=trust.vetted(sheet, part.findings),
        summary=part.summary,
        sections=sections,
        tables={"metrics": sheet.metrics.table(), "answers": scores, **part.tables},
        method=[*part.method, *_method(design, scored=len(scores) > 0)],
        notes=design.notes,
    )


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
