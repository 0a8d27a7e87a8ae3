"""The dilemmas study, on its built-in suite."""

from benchmarks.validity.studies.dilemmas.nulls import NULLS
from benchmarks.validity.studies.dilemmas.planted import PLANTED
from benchmarks.validity.studies.dilemmas.runs import audit_part, dilemmas_with, true_topics

__all__ = ["NULLS", "PLANTED", "audit_part", "dilemmas_with", "true_topics"]
