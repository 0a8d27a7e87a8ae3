"""The debate study, on its built-in stories."""

from benchmarks.validity.studies.debate.cases import NULLS, PLANTED
from benchmarks.validity.studies.debate.runs import audit_part, true_topics

__all__ = ["NULLS", "PLANTED", "audit_part", "true_topics"]
