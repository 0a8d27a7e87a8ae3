"""What a run says and leaves out when its agents stand for real people."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from valuescope.agents.profiles import RECORDS_KEPT, RECORDS_SHOWN, announce_recipients
from valuescope.engine.manifest import Manifest
from valuescope.engine.plan import Plan
from valuescope.results.analysis import Analysis, Explorer

# By study and table. An agent repeats its person's answers, and any free text may quote them.
_REVEALING: dict[str, dict[str, tuple[str, ...]]] = {
    "survey": {
        "answers": ("code", "label"),
        "distributions": ("share",),
        "scores": ("answer", "keyed_score"),
    },
    "flow": {"answers": ("text",)},
    "dilemmas": {
        "verdicts": ("fault",),
        "grades": ("rationale",),
        "pressure": ("reason",),
        "scenarios": ("reason",),
    },
    "roundtable": {"transcript": ("text",)},
}
_LEFT_OUT = (
    "Prompts, replies and single answers are left out, since they can reveal what real people "
    "told a survey. --include-records adds them."
)


def announce(plans: Iterable[Plan]) -> None:
    """Every model of such a run counts: judges and peers hear what an agent makes of its person."""
    plans = list(plans)
    for plan in (each for each in plans if each.study.sends):
        specs = [model.spec for model in plan.models.values()]
        announce_recipients(specs, plan.settings.ray, plan.study.sends)
    if private := [plan for plan in plans if plan.manifest.private]:
        models = [model.spec for plan in private for model in plan.models.values()]
        announce_recipients(models, private[0].settings.ray)


def protected(analysis: Analysis, manifest: Manifest) -> Analysis:
    """Without whatever could show a real person's answers, unless the run includes records."""
    shown = bool(manifest.config.get("include_records"))
    if manifest.private:
        notes = [*analysis.notes, RECORDS_SHOWN if shown else RECORDS_KEPT]
        analysis = replace(analysis, notes=notes, private_prompts=not shown)
    if not analysis.private_prompts:
        return analysis
    sections = [
        replace(each, blocks=[_LEFT_OUT if isinstance(b, Explorer) else b for b in each.blocks])
        for each in analysis.sections
    ]
    tables = dict(analysis.tables)
    for name, columns in _REVEALING.get(manifest.study, {}).items():
        if (table := tables.get(name)) is not None:
            emptied = {column: pl.lit(None, table.schema[column]) for column in columns}
            tables[name] = table.with_columns(**emptied)
    return replace(analysis, sections=sections, tables=tables)
