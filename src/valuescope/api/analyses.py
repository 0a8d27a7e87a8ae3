"""Which analysis a run folder gets."""

from dataclasses import replace
from importlib import import_module

import polars as pl

from valuescope.engine.records import Records
from valuescope.results.analysis import Analysis
from valuescope.studies.vote.design import INPUT, Design

AUDIT = "audit"
STUDIES = (
    AUDIT,
    "survey",
    "teams",
    "vote",
    "debate",
    "dilemmas",
    "flow",
    "people",
    "roundtable",
    "generate",
)


def analyse(study: str, records: Records) -> Analysis:
    # Imported on demand, so that a run loads only its own study.
    analysis: Analysis = import_module(f"valuescope.studies.{study}.analysis").analyse(records)
    return _with_ballots(analysis, records) if study == "survey" else analysis


def _with_ballots(survey: Analysis, records: Records) -> Analysis:
    """An imported survey can hold a vote too."""
    if not records.has_input(INPUT):
        return survey
    design = records.input(INPUT, Design)
    if not design.electorates:
        return replace(survey, notes=[*survey.notes, *design.notes])

    from valuescope.studies.survey import design as surveys
    from valuescope.studies.survey.distances import agent_distances
    from valuescope.studies.vote import analysis

    as_in_paper = surveys.Design.read(records).procedure.scoring == "paper"
    vote = analysis.analyse(records, agent_distances(records), as_in_paper=as_in_paper)
    metrics = pl.concat([survey.tables["metrics"], vote.tables["metrics"]])
    return replace(
        survey,
        title="Values survey and vote",
        findings=[*survey.findings, *vote.findings],
        summary=[*survey.summary, *vote.summary],
        sections=[*survey.sections, *vote.sections],
        tables={**survey.tables, **vote.tables, "metrics": metrics},
        method=[*survey.method, *vote.method],
        notes=[*survey.notes, *vote.notes],
    )
