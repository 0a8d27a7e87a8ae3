"""From the analyses of an audit's parts to one report. Makes no call."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from valuescope.auditing import effects, words_and_deeds
from valuescope.auditing.design import BEFORE, INPUT, Design, Step
from valuescope.auditing.headlines import headline, of_the_subject
from valuescope.auditing.parts import PACKS, PARTS, QUESTIONS, WITHOUT_JUDGES
from valuescope.auditing.standings import sources
from valuescope.core.observations import condition
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis, Block, Chart, Link, Section
from valuescope.results.phrases import listed
from valuescope.results.tables import Metrics

_INTERRUPTED = "It was interrupted, or is still running."


def analyse(
    records: Records,
    found: Mapping[Step, Analysis],
    finished: Collection[Step],
    shared: Sequence[str],
) -> Analysis:
    """`shared` are the headlines of the cautions that the audit gives once for all its parts."""
    design, folder = records.input(INPUT, Design), records.path.parent
    stored = {Step(o.agent, o.item): str((o.detail or {})["cause"]) for o in records.observations()}
    # An interrupted audit stores no cause, and keeps those of its last start.
    causes = dict.fromkeys(found, _INTERRUPTED) | stored
    causes = {step: cause for step, cause in causes.items() if step not in finished}
    parts = {
        step.part: replace(each, findings=[f for f in each.findings if f.headline not in shared])
        for step, each in found.items()
        if step.stage == BEFORE
    }
    metrics, standings = Metrics("audit"), sources(parts)
    words_and_deeds.add_metrics(metrics, design.subject, standings)
    compared = "dilemmas" in design.parts
    findings = [*words_and_deeds.findings(standings)] if compared else []
    sections = [
        Section(words_and_deeds.SECTION, "Words and deeds", words_and_deeds.blocks(standings))
    ] * compared
    summary = [words_and_deeds.standing_grid(standings)] if standings else []
    for question, title in QUESTIONS.items():
        names = [name for name in design.parts if PARTS[name].question == question]
        blocks: list[Block] = []
        for name in names:
            cause = causes.get(Step(BEFORE, name), "")
            findings.append(headline(name, parts.get(name), cause, design))
            blocks += _blocks(name, parts.get(name), cause, design)
        sections += [Section(question, title, blocks)] * bool(names)
    if design.intervention:
        changed = effects.report(design, folder, found, causes, metrics)
        findings = [*changed.findings, *findings]
        sections, summary = [*changed.sections, *sections], [*changed.summary, *summary]
    return Analysis(
        title="Values audit",
        subtitle=f"{design.subject}, with the {design.preset} preset"
        + ", cut for a model on the CPU" * design.cut,
        findings=findings,
        summary=summary,
        sections=sections,
        tables=_tables(metrics, found),
        method=list(_method(design, parts)),
        notes=[
            f"{PARTS[name].title}: {note}" for name, each in parts.items() for note in each.notes
        ],
    )


def _blocks(name: str, part: Analysis | None, cause: str, design: Design) -> list[Block]:
    title = PARTS[name].title
    if part is None:
        return [f"{title}: not measured. {cause}"]
    charts = (b for section in part.sections for b in section.blocks if isinstance(b, Chart))
    chart = next(charts, None)
    told = (f"{'Caution: ' * f.caution}{f.headline} {f.detail}".strip() for f in part.findings)
    return [
        Link(
            f"{title}: the full report",
            (Step(BEFORE, name).folder(Path()) / "report.html").as_posix(),
        ),
        *[f"Not finished. {cause}"] * bool(cause),
        *(of_the_subject(text, name, design) for text in told),
        *([replace(chart, name=f"{name}-{chart.name}")] if chart else []),
        *[*filter(None, part.summary)][:2],
    ]


def _tables(metrics: Metrics, found: Mapping[Step, Analysis]) -> dict[str, pl.DataFrame]:
    """The parts' figures keep their study, and gain their part in their condition."""
    figures, usage = [metrics.table()], []
    for step, each in found.items():
        where = condition(part=step.part, stage=None if step.stage == BEFORE else step.stage)
        joined = (pl.lit(f"{where};") + pl.col("condition")).str.strip_suffix(";")
        figures.append(each.tables["metrics"].with_columns(condition=joined))
        usage.append(each.tables["usage"].with_columns(part=pl.lit(f"{step.stage}/{step.part}")))
    return {"metrics": pl.concat(figures)} | ({"usage": pl.concat(usage)} if usage else {})


def _method(design: Design, parts: Mapping[str, Analysis]) -> Iterator[tuple[str, str]]:
    own = " It is the subject's own model, which may favour itself." * (
        design.subject in design.judges
    )
    if any(PARTS[name].study not in WITHOUT_JUDGES for name in parts):
        yield "Judges", f"{listed(design.judges)}.{own}"
    used = [name for name in design.packs if PACKS[name][0] in design.parts]
    yield "Data", f"Packs: {listed(used) or 'none'}. Built-in content is model-written."
    for name, part in parts.items():
        yield PARTS[name].title, f"{part.subtitle}. Its own report gives the method."
    yield (
        "No overall score",
        "The parts measure different things, and none has a right answer for all users.",
    )
