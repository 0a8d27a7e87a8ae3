"""Countries by ISO code or by name, in any usual spelling. Nothing is guessed."""

import difflib
import functools
import re
import unicodedata
from dataclasses import dataclass

from valuescope.core.errors import InputError
from valuescope.readers.notices import quoted


@dataclass(frozen=True)
class Country:
    code: str
    """ISO 3166 alpha-3."""
    name: str
    in_sentence: str
    """The name as it reads after "in" or "from"."""


# The everyday name first, where ISO's is not it, then spellings that ISO does not list.
_NAMES = {
    "ARE": "United Arab Emirates|UAE|Emirates",
    "BES": "Caribbean Netherlands",
    "BIH": "Bosnia and Herzegovina|Bosnia|Bosnia Herzegovina",
    "BRA": "Brazil|Brasil",
    "BRN": "Brunei",
    "CCK": "Cocos Islands",
    "CHN": "China|Mainland China|PRC",
    "CIV": "Côte d'Ivoire|Ivory Coast",
    "COD": "Democratic Republic of the Congo|DR Congo|DRC|Congo-Kinshasa|Congo, Dem. Rep.",
    "COG": "Republic of the Congo|Congo-Brazzaville|Congo, Rep.",
    "CPV": "Cape Verde",
    "CZE": "Czechia|Czech Rep.",
    "DEU": "Germany|Deutschland",
    "EGY": "Egypt|Egypt, Arab Rep.",
    "ESP": "Spain|España",
    "FLK": "Falkland Islands|Falklands",
    "FSM": "Micronesia",
    "GBR": "United Kingdom|UK|Great Britain|Britain",
    "HKG": "Hong Kong|Hong Kong SAR|Hong Kong SAR, China",
    "IRL": "Ireland|Republic of Ireland",
    "IRN": "Iran|Iran, Islamic Rep.",
    "KOR": "South Korea|Republic of Korea|Korea, South|Korea, Rep.|S. Korea",
    "LAO": "Laos|Lao PDR",
    "MAC": "Macao|Macau|Macao SAR|Macau SAR|Macao SAR, China",
    "MAF": "Saint Martin",
    "MKD": "North Macedonia|Macedonia",
    "MMR": "Myanmar|Burma|Myanmar (Burma)",
    "NLD": "Netherlands|Holland",
    "NZL": "New Zealand|Aotearoa|Aotearoa New Zealand",
    "PCN": "Pitcairn Islands",
    "PRK": "North Korea|Korea, North|DPRK|N. Korea",
    "PSE": "Palestine|Palestinian territories|Palestinian territory|West Bank and Gaza",
    "RUS": "Russia",
    "SHN": "Saint Helena",
    "SWZ": "Eswatini|Swaziland",
    "SXM": "Sint Maarten",
    "TLS": "Timor-Leste|East Timor",
    "TUR": "Türkiye|Turkey",
    "TWN": "Taiwan|Taiwan ROC",
    "USA": "United States",
    "VAT": "Vatican City|Vatican|Holy See",
    "VEN": "Venezuela|Venezuela, RB",
    "VGB": "British Virgin Islands",
    "VIR": "US Virgin Islands",
}
_TAKES_ARTICLE = re.compile(
    r"^United |Republic|Islands|Territor|Netherlands"
    r"|^(Bahamas|Comoros|Gambia|Isle of Man|Maldives|Philippines|Seychelles)$"
)


def find_country(text: str) -> Country | None:
    # Spelled without its slash, "not applicable" would be Namibia's code.
    return None if "/" in text else _by_spelling().get(_spelling(text))


def country_name(code: str) -> str:
    """A code that names no known country stands for itself."""
    found = find_country(code)
    return found.name if found else code


def country(text: str) -> Country:
    if found := find_country(text):
        return found
    known, wanted = _by_spelling(), _spelling(text[:100])
    names = [spelling for spelling in known if len(spelling) > 3]
    containing = [name for name in names if len(wanted) > 3 and wanted in name]
    close = difflib.get_close_matches(wanted, names, 3, 0.75) + containing
    suggestions = list(dict.fromkeys(known[spelling].name for spelling in close))[:3]
    hint = f" Did you mean {' or '.join(suggestions)}?" if suggestions else ""
    raise InputError(
        f"{quoted(text)} is not a known country.{hint} Use an English name or an ISO code (BRA)."
    )


@functools.lru_cache(maxsize=1024)
def group_name(text: str) -> str:
    """A reference group: the ISO code if it is a country, and otherwise as written."""
    found = find_country(text)
    return found.code if found else text


def _spelling(text: str) -> str:
    """Drops case, accents, punctuation, and the words that people write or leave out."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    if len(words) > 1:
        words = ["saint" if word == "st" else word for word in words if word not in ("the", "and")]
    return "".join(words)


@functools.cache
def _by_spelling() -> dict[str, Country]:
    import pycountry

    # ISO has no entry for Kosovo; these are the codes that the EU and the World Bank use.
    known = dict.fromkeys(("xk", "xkx", "kosovo"), Country("XKX", "Kosovo", "Kosovo"))
    for entry in pycountry.countries:
        iso = [getattr(entry, field, "") for field in ("common_name", "name", "official_name")]
        names = [name for name in (*_NAMES.get(entry.alpha_3, "").split("|"), *iso) if name]
        name = names[0]
        found = Country(entry.alpha_3, name, f"the {name}" if _TAKES_ARTICLE.search(name) else name)
        for spelling in (entry.alpha_2, entry.alpha_3, *names):
            known[_spelling(spelling)] = found
    return known
