"""The budget vote, on its built-in projects."""

from benchmarks.validity.studies.vote.cases import NULLS, PLANTED
from benchmarks.validity.studies.vote.runs import audit_part, true_topics

__all__ = ["NULLS", "PLANTED", "audit_part", "true_topics"]
