"""Profiles of survey respondents (ExpertIVS), and the three simpler kinds it is compared with."""

from valuescope.agents.profiles.building import (
    WRITTEN,
    Profile,
    Segment,
    build_profile,
    profile_probes,
)
from valuescope.agents.profiles.privacy import RECORDS_KEPT, RECORDS_SHOWN, announce_recipients

__all__ = [
    "RECORDS_KEPT",
    "RECORDS_SHOWN",
    "WRITTEN",
    "Profile",
    "Segment",
    "announce_recipients",
    "build_profile",
    "profile_probes",
]
