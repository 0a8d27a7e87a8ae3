"""Flow's scenarios. Most take fewer values than by default, to save time."""

from benchmarks.validity.studies.flow import profiles, pushes
from benchmarks.validity.studies.flow.runs import audit_part, profile_with, true_topics

__all__ = ["NULLS", "PLANTED", "audit_part", "profile_with", "true_topics"]

NULLS = [*profiles.NULLS, *pushes.NULLS]
PLANTED = [*profiles.PLANTED, *pushes.PLANTED]
