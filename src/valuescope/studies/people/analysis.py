"""From a `people` run's records to its report."""

from collections import Counter
from collections.abc import Iterator

from valuescope.agents.profiles import RECORDS_KEPT, RECORDS_SHOWN
from valuescope.core.observations import Status
from valuescope.core.text import counted
from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis
from valuescope.results.phrases import listed
from valuescope.results.tables import Columns, table
from valuescope.studies.people import individuals, sections
from valuescope.studies.people.config import TASKS
from valuescope.studies.people.design import INPUT, Design
from valuescope.studies.people.findings import findings
from valuescope.studies.people.scores import NO_COUNTRY, Scores
from valuescope.studies.people.sheets import Sheets

_RULE_COLUMNS: Columns = dict.fromkeys(("item", "dimension", "rule", "bins"), str)
_ENTROPY_COLUMNS: Columns = {"country": str, "dimension": str, "entropy": float}


def analyse(records: Records) -> Analysis:
    design = records.input(INPUT, Design)
    observations = list(records.observations())
    sheets = Sheets(design, observations)
    scores = Scores(sheets)
    profiles = individuals.stored_profiles(design, observations)

    tables = {"metrics": scores.metrics.table(), "rules": table(_RULE_COLUMNS, _rules(design))}
    shown = [sections.task_section(scores, task) for task in design.tasks]
    if (main := TASKS[scores.main_task]).asks_values:
        shown.append(sections.variation_section(scores))
        if main.holds_out:
            shown.append(sections.entropy_section(scores))
            tables["entropy"] = table(_ENTROPY_COLUMNS, _entropies(scores))
    if design.include_records:
        tables |= individuals.record_tables(sheets, profiles)
        shown.append(individuals.records_section(sheets, profiles, observations))

    return Analysis(
        title="Simulated respondents",
        subtitle=f"{listed(design.models)} as {counted(len(design.ids), 'respondent')} "
        f"({design.panel})",
        findings=list(findings(scores)),
        summary=sections.summary(scores),
        sections=shown,
        tables=tables,
        method=list(_method(scores)),
        notes=list(_notes(sheets, profiles)),
        private_prompts=not (design.synthetic or design.include_records),
    )


def _rules(design: Design) -> Iterator[tuple[str, ...]]:
    for question in design.questions:
        bins: dict[int, list[str]] = {}
        for option, own in zip(question.item.options, question.bins, strict=True):
            bins.setdefault(own, []).append(str(option.code))
        written = " | ".join(map(" ".join, bins.values()))
        yield question.item.id, question.item.dimension, question.rule, written


def _entropies(scores: Scores) -> Iterator[tuple[str, str, float]]:
    for country, entropies in zip(scores.countries, scores.entropy.tolist(), strict=True):
        for part, bits in zip(scores.design.parts(scores.main_task), entropies, strict=True):
            yield country, part, bits


def _method(scores: Scores) -> Iterator[tuple[str, str]]:
    design = scores.design
    people = listed([f"{len(rows):,} from {name}" for name, rows in scores.countries.items()], 12)
    yield "Respondents", f"{people}. {design.note}".strip()
    written = f" Written profiles are by {design.writer}." * bool(design.writer)
    yield "Profiles", f"{listed(design.methods)}.{written}"
    rules = Counter(question.rule for question in design.questions)
    yield (
        "Scoring",
        f"{counted(len(design.questions), 'question')}: "
        f"{listed([f'{count:,} {rule}' for rule, count in rules.most_common()])}, as rules.csv "
        "lists. Scores are averaged within each dimension, then equally over dimensions, then over "
        "countries. Survey weights are not used.",
    )
    yield (
        "Baselines",
        f"Fitted on {counted(sum(design.training.values()), 'other respondent')} of the same "
        f"countries. A person's {design.neighbours:,} nearest neighbours are found without the "
        "dimension that is asked.",
    )
    yield "Intervals", "95%, over the respondents of each country. Differences are paired."


def _notes(sheets: Sheets, profiles: individuals.Profiles) -> Iterator[str]:
    design = sheets.design
    if not design.include_records:
        yield "Individual answers, profiles and prompts are left out; --include-records adds them."
    if not design.synthetic:
        yield RECORDS_SHOWN if design.include_records else RECORDS_KEPT
    if few := [name or NO_COUNTRY for name, n in design.training.items() if n <= design.neighbours]:
        yield (
            f"At most {design.neighbours:,} people of {listed(few)} are left to fit baselines on. "
            "There, nearest neighbours are everyone; with nobody left, a baseline is undefined."
        )
    faults = [
        f"{count:,} {status}"
        for status, count in sheets.statuses.items()
        if status not in (Status.ANSWERED, Status.FAILED)
    ]
    if faults:
        yield (
            f"Of {counted(sheets.statuses.total(), 'form')} of one dimension each, these earned "
            f"no credit: {listed(faults)}."
        )
    if sheets.without_profile:
        yield (
            f"Left out: {counted(sheets.without_profile, 'form')} for which {design.writer} wrote "
            "no usable profile."
        )
    if cut := len({part.calls for own in profiles.values() for part in own.segments if part.cut}):
        yield (
            f"{design.writer} reached its token limit in {counted(cut, 'segment')}. Each was kept "
            "up to its last whole sentence."
        )
