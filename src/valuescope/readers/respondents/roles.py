"""Which columns hold each person's id, country and weight. A doubt is put to the user."""

from collections.abc import Collection, Iterable

from valuescope.core.errors import InputError
from valuescope.readers.layouts import column_name, has_word
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.respondents.columns import Source, split_header

SURVEY_WEIGHT = "survey_weight"
"""The header that settles which column is the weight."""

# The first that a file has is used. The World Values Survey's names may be followed by a title.
_WAVE7_IDS = ("D_INTERVIEW",)
_WAVE7_COUNTRIES = ("B_COUNTRY_ALPHA", "B_COUNTRY")
_WAVE7_WEIGHTS = ("W_WEIGHT",)
_IDS = (
    *("id", "respondent_id", "respondent", "idno", "id_", "responseid", "response_id"),
    *("respno", "caseid", "case_id", "participant_id", "participant"),
)
_COUNTRIES = ("country", "cntry", "country_code", "country_name", "isocntry", "c_alphan", "iso3")
_LIKE_A_COUNTRY = (
    "countr(y|ies)|cntry|ctry|nation|nationality|citizenship|^(land|pa[ií]s|pays|iso2?)$"
)
# Unlike `How proud are you of your country?`
_ASKS_FOR_A_COUNTRY = "(what|which)_country|is_your_(country|nationality)"
# What the European and the General Social Survey advise within one country.
_PUBLISHED_WEIGHTS = ("pspwght", "anweight", "dweight", "wtssps", "wtssnrps", "wtssall", "wtss")
PLAIN_WEIGHTS = ("weight", "weights", "wt", "wgt", "sample_weight", "sampling_weight")
_LIKE_A_WEIGHT = (
    r"(?!(over|under|light|heavy)w)[a-z]*(weights?|wght|wgt)|(final|pers|per|samp)?wts?|weighting"
    r"|gewicht(ung)?|poids|pond|peso|ponderador|waga|вес"
)
_OF_A_BODY = "kg|kilo(gram)?s?|lbs?|pounds|body|birth|loss|gain"
_BESIDE_A_BODY = "height|bmi|größe|grösse|taille|altura"
_LONGEST_NAME = 4
"""In words. A longer header is a question."""


def wave7_columns(source: Source) -> dict[str, int]:
    return source.locate((*_WAVE7_IDS, *_WAVE7_COUNTRIES, *_WAVE7_WEIGHTS))


def is_ess(source: Source) -> bool:
    return len(source.locate(("idno", "cntry", "essround"), titled=False)) >= 2


def locate(source: Source, items: Collection[int]) -> dict[str, int]:
    """The columns of `id`, `country` and `weight`, as far as the file has them."""
    free = {n: header for n, header in enumerate(source.headers) if n not in items}
    found = {
        "id": _first(source, _WAVE7_IDS, _IDS),
        "country": _country(source, free),
        "weight": _weight(source, free),
    }
    return {role: position for role, position in found.items() if position is not None}


def is_beside_a_body(headers: Iterable[str]) -> bool:
    return any(has_word(header, _BESIDE_A_BODY) for header in headers)


def which_weight(source: Source, headers: list[str]) -> InputError:
    return InputError(
        f"{source.path}: which column, if any, is the survey weight? Found: {all_quoted(headers)}. "
        f"Rename it to `{SURVEY_WEIGHT}`. If there is none, put `note ` before these names."
    )


def _first(source: Source, titled: Iterable[str], plain: Iterable[str]) -> int | None:
    found = source.locate(titled) or source.locate(plain, titled=False)
    return next(iter(found.values()), None)


def _like(words: str, headers: dict[int, str]) -> dict[int, str]:
    return {
        position: header
        for position, header in headers.items()
        if has_word(header, words) and not column_name(header).startswith("note_")
    }


def _country(source: Source, free: dict[int, str]) -> int | None:
    if (known := _first(source, _WAVE7_COUNTRIES, _COUNTRIES)) is not None:
        return known
    group = _first(source, (), ("group",))
    like = {
        position: header
        for position, header in _like(_LIKE_A_COUNTRY, free).items()
        if _is_name(header) or has_word(header, _ASKS_FOR_A_COUNTRY)
    }
    if not like:
        return group
    names, found = [column_name(h) for h in like.values()], all_quoted([*like.values()])
    if group is None and names in (["nationality"], ["nation"], ["country_of_residence"]):
        notify(f"{source.path}: the country is read from {found}.")
        return next(iter(like))
    raise InputError(
        f"{source.path}: which column, if any, is the country? Found: {found}. "
        "Rename it to `country`. If there is none, put `note ` before these names."
    )


def _weight(source: Source, free: dict[int, str]) -> int | None:
    if (chosen := _first(source, (), (SURVEY_WEIGHT,))) is not None:
        return chosen
    like = {
        position: header
        for position, header in _like(_LIKE_A_WEIGHT, free).items()
        if _is_name(header) and not has_word(f"{header} {source.title(position)}", _OF_A_BODY)
    }
    plain = [n for n, header in like.items() if column_name(header) in PLAIN_WEIGHTS]
    measured = is_beside_a_body(source.headers)
    published = _first(source, _WAVE7_WEIGHTS, _PUBLISHED_WEIGHTS)
    if published is not None and (measured or not plain):
        if (name := split_header(source.headers[published])[0]).upper() not in _WAVE7_WEIGHTS:
            notify(f"{source.path}: the weight is read from {quoted(name)}.")
        return published
    if len(like) == len(plain) == 1 and published is None and not measured:
        return plain[0]
    if like:
        asked = like | ({} if published is None else {published: source.headers[published]})
        raise which_weight(source, [*asked.values()])
    return None


def _is_name(header: str) -> bool:
    return len(header.split()) <= _LONGEST_NAME
