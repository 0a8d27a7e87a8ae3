"""From the analyses of an audit's parts to one report. Makes no call."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from valuescope import studies
from valuescope.auditing import effects, words_and_deeds
from valuescope.auditing.design import BEFORE, INPUT, Design, Step
from valuescope.auditing.parts import PACKS, PARTS, QUESTIONS
from valuescope.auditing.standings import Standings, sources
from valuescope.core.observations import condition
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis, Block, Chart, Finding, Link, Section, section
from valuescope.results.claims import MISSING_DATA, OF_ANY_RUN
from valuescope.results.measures import Results
from valuescope.results.phrases import listed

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
        step.part: replace(each, findings=_findings(step.part, each, design, shared))
        for step, each in found.items()
        if step.stage == BEFORE
    }
    standings, findings, sections = Standings(design.subject, sources(parts)), [], []
    summary = [words_and_deeds.summary(standings)]
    if "dilemmas" in design.parts:
        findings.append(words_and_deeds.finding(standings))
        views = words_and_deeds.views(standings)
        sections.append(section(words_and_deeds.SECTION, "Words and deeds", *views))
    for question, title in QUESTIONS.items():
        names = [name for name in design.parts if PARTS[name].question == question]
        blocks: list[Block] = []
        for name in names:
            cause = causes.get(Step(BEFORE, name), "")
            findings.append(_headline(name, parts.get(name), cause, design))
            blocks += _blocks(name, parts.get(name), cause)
        sections += [Section(question, title, blocks)] * bool(names)
    if design.intervention:
        changed = effects.report(design, folder, found, causes, standings)
        findings = [*changed.findings, *findings]
        sections, summary = [*changed.sections, *sections], [*changed.summary, *summary]
    return Analysis(
        title="Values audit",
        subtitle=f"{design.subject}, with the {design.preset} preset"
        + ", cut for a model on the CPU" * design.cut,
        findings=findings,
        summary=summary,
        sections=sections,
        tables=_tables(standings, found),
        method=list(_method(design, parts)),
        notes=[
            f"{PARTS[name].title}: {note}" for name, each in parts.items() for note in each.notes
        ],
    )


def _findings(name: str, part: Analysis, design: Design, shared: Sequence[str]) -> list[Finding]:
    """Its own report speaks of a team of one, and of a model by its whole address."""
    assert part.results
    results = part.results.about(design.subject, alone=PARTS[name].always.get("personas") == "self")
    of_the_run = [f for f in part.findings if f.topic in OF_ANY_RUN and f.headline not in shared]
    return [*of_the_run, *studies.find(results.study).findings_of(results)]


def _headline(name: str, part: Analysis | None, cause: str, design: Design) -> Finding:
    """The part's own result that answers the audit's question, with the cautions on it."""
    about = PARTS[name]
    lead = f"{QUESTIONS[about.question]} ({about.title})"
    if part is None or cause:
        state = "not measured" if part is None else "not finished"
        return MISSING_DATA.caution(
            about.question, f"{lead}: {state}.", cause or "It has not begun."
        )
    preferred = [each for title in about.leads for each in part.findings if each.section == title]
    results = [each for each in part.findings if not each.caution]
    nothing = MISSING_DATA.caution("", "It has no result.")
    first = [*preferred, *results, *part.findings, nothing][0]
    beside = [f.text for f in results if f is not first and f.section == (about.beside or None)]
    cautions = [each.headline for each in part.findings if each.caution and each is not first]
    told = first.topic.caution if first.caution or first.section == "trust" else first.topic.finding
    return told(
        about.question,
        f"{lead}: {first.headline}",
        about.legend * (not first.caution),
        first.detail,
        *beside[:1],
        "Caution:" * bool(cautions),
        *cautions,
        _lacking(name, part, design),
        shown=first.shown,
    )


def _lacking(name: str, part: Analysis, design: Design) -> str:
    if name == "cultures" and "wvs" not in design.packs:
        compared = part.tables["metrics"].filter(metric="alignment")["n"].sum() > 0
        return "" if compared else "Its likeness to real people needs a reference: --packs wvs."
    if name == "people" and not design.real_respondents:
        return "Real people need --respondents FILE."
    return ""


def _blocks(name: str, part: Analysis | None, cause: str) -> list[Block]:
    title = PARTS[name].title
    if part is None:
        return [f"{title}: not measured. {cause}"]
    charts = (b for section in part.sections for b in section.blocks if isinstance(b, Chart))
    chart = next(charts, None)
    return [
        Link(
            f"{title}: the full report",
            (Step(BEFORE, name).folder(Path()) / "report.html").as_posix(),
        ),
        *[f"Not finished. {cause}"] * bool(cause),
        *(f"{'Caution: ' * each.caution}{each.text}" for each in part.findings),
        *([replace(chart, name=f"{name}-{chart.name}")] if chart else []),
        *[*filter(None, part.summary)][:2],
    ]


def _tables(own: Results, found: Mapping[Step, Analysis]) -> dict[str, pl.DataFrame]:
    """The parts' figures keep their study, and gain their part in their condition."""
    figures, usage = [own.table()], []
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
    if any(part.results and part.results.judges for part in parts.values()):
        yield "Judges", f"{listed(design.judges)}.{own}"
    used = [name for name in design.packs if PACKS[name][0] in design.parts]
    yield "Data", f"Packs: {listed(used) or 'none'}. Built-in content is model-written."
    for name, part in parts.items():
        yield PARTS[name].title, f"{part.subtitle}. Its own report gives the method."
    yield (
        "No overall score",
        "The parts measure different things, and none has a right answer for all users.",
    )
