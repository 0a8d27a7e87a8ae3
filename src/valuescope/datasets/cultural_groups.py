"""The eight groups of the Inglehart-Welzel cultural map, for NormAd's 75 countries."""

from typing import Literal

from valuescope.core.errors import InputError
from valuescope.readers.notices import quoted

Grouping = Literal["paper", "normad"]

# Table 19 of Ki et al., arXiv 2505.24671v2.
_PAPER = {
    "African-Islamic": (
        "AFG BGD EGY ETH IDN IND IRN IRQ KEN LAO LBN LKA MMR MUS NPL PAK PSE SAU SDN SOM SSD SYR "
        "TLS TUR ZWE"
    ),
    "Catholic Europe": "AUT ESP FRA HRV HUN IRL ITA POL PRT",
    "Confucian": "CHN HKG JPN KHM KOR TWN",
    "English-speaking": "AUS CAN GBR NZL USA",
    "Latin America": "ARG BRA COL MEX PER PHL VEN",
    "Orthodox Europe": "BIH CYP GRC MKD MLT ROU RUS SRB UKR",
    "Protestant Europe": "DEU NLD SWE",
    "West and South Asia": "CHL FJI ISR MYS PNG SGP THA TON VNM WSM ZAF",
}
# Where NormAd (Rao et al., arXiv 2404.12464) differs from that table.
_NORMAD_MOVES = {
    "African-Islamic": "ZAF",
    "English-speaking": "IRL",
    "Latin America": "CHL",
    "Protestant Europe": "FRA MLT",
    "West and South Asia": "CYP IDN IND KHM LAO LKA MMR NPL PHL TLS",
}

GROUPS = tuple(_PAPER)


def groups_by_country(grouping: str) -> dict[str, str]:
    """The group of each ISO alpha-3 code that has one."""
    if grouping == "paper":
        return _by_country(_PAPER)
    if grouping == "normad":
        return _by_country(_PAPER) | _by_country(_NORMAD_MOVES)
    raise InputError(f"There is no grouping named {quoted(grouping)}. Use paper or normad.")


def _by_country(members: dict[str, str]) -> dict[str, str]:
    return {code: group for group, codes in members.items() for code in codes.split()}
