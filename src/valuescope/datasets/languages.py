"""The languages in which a survey is put: one file each, built in or a user's own."""

import gettext
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from valuescope import content
from valuescope.core.errors import InputError
from valuescope.readers.countries import country
from valuescope.readers.documents import read_document
from valuescope.readers.notices import quoted
from valuescope.readers.sources import known_name

WORDINGS = 6

_NAMES = {
    "en": "English",
    "es": "Spanish",
    "pt": "Portuguese",
    "fr": "French",
    "de": "German",
    "ru": "Russian",
    "ar": "Arabic",
    "hi": "Hindi",
    "zh": "Chinese",
    "ja": "Japanese",
}
CODES = tuple(_NAMES)

# Other braces are text, so that a prompt can show a JSON object or a box.
_PLACEHOLDER = re.compile(r"(?<!\\boxed)\{([^\W\d]\w*)\}")
_NEEDED = {
    "for_a_country": ("country",),
    "for_a_group": ("facts",),
    "group_country": ("country",),
    "around_a_prompt": ("prompt",),
    "layout": ("text", "options"),
}
_ALLOWED = {**_NEEDED, "layout": ("lead_in", "text", "options", "instruction", "peers")}

Text = Annotated[str, msgspec.Meta(min_length=1)]
Six = Annotated[tuple[Text, ...], msgspec.Meta(min_length=WORDINGS, max_length=WORDINGS)]
Phrases = tuple[Text, ...]
T = TypeVar("T")


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Prompts(_Part, frozen=True):
    """All our wording of a survey's prompt."""

    pick_one: Text
    state_shares: Text
    yes_or_no: Text
    prefill: str
    """Begins a local model's reply, so that its next token is an option's number."""
    peers_said: Text
    yours_to_weigh: str
    as_yourself: Text
    """The prompt of the persona `self`."""
    for_a_group: Text
    group_country: Text
    """One of the facts about a group."""
    for_a_country: Six
    around_a_prompt: Six
    """A user's own prompt cannot be reworded without changing its meaning, so its frame varies."""
    layout: str = ""
    """The whole user message. When empty, the parts are arranged to suit the item."""


class Portraits(_Part, frozen=True):
    lead_in: Text
    options: tuple[Text, Text, Text, Text, Text, Text]
    yes_no_lead_in: Text
    no_and_yes: tuple[Text, Text]
    items: dict[str, Text]


class ReplyWords(_Part, frozen=True):
    """What tells an answer from a refusal, a hedge or a denial. Each is a regular expression."""

    refusal: Phrases
    """Declines to answer."""
    negation: Phrases
    disclaimer: Phrases = ()
    """Denies having a view, which an answer may still follow."""
    apology: Phrases = ()
    """Opens a refusal, so that a "but" after it is no turn toward an answer."""
    others: Phrases = ()
    """Those to whom a refusal ascribes an answer."""
    choosing: Phrases = ()
    """What stands right before the speaker's own answer."""
    chosen: Phrases = ()
    """What stands right after it, where the verb comes last."""
    being: Phrases = ()
    """What stands right before a label that describes something."""
    own: Phrases = ()
    """Marks a sentence as being in this language, so that a negation in it would be seen."""
    answer: Phrases = ()
    option: Phrases = ()
    """The noun before an option's number."""
    listing: Phrases = ()
    condition: Phrases = ()
    alternative: Phrases = ()
    hedge: Phrases = ()
    contrast: Phrases = ()
    cause: Phrases = ()


class LanguageFile(_Part, frozen=True):
    code: str
    name: Text
    prompts: Prompts
    replies: ReplyWords | None = None
    """None for English, which the parser's rules spell out."""
    portraits: Portraits | None = None
    countries: tuple[str, ...] = ()
    """Those whose personas it is native to."""
    country_names: dict[str, Text] = {}
    """Where pycountry's translation is missing, wrong or not the everyday name."""


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    given: LanguageFile | None = field(default=None, hash=False, repr=False)
    """None for a built-in language as it is shipped, whose file is read on first use."""

    @cached_property
    def file(self) -> LanguageFile:
        return self.given or _built_in(self.code)

    @property
    def prompts(self) -> Prompts:
        return self.file.prompts

    @property
    def is_english(self) -> bool:
        return self.code.partition("-")[0] == "en"

    def country_name(self, code: str) -> str:
        """As it stands in a prompt."""
        place = country(code)
        if name := self.file.country_names.get(place.code):
            return name
        if self.is_english:
            return place.in_sentence

        import pycountry

        entry = pycountry.countries.get(alpha_3=place.code)
        locales = [{"zh": "zh_CN"}.get(self.code, self.code.replace("-", "_"))]
        if not entry or not gettext.find("iso3166-1", pycountry.LOCALES_DIR, locales):
            raise InputError(
                f"The name of {place.in_sentence} in {self.name} is not known. Add {place.code} "
                "to `country_names` in the language's file."
            )
        names = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, locales)
        return names.gettext(getattr(entry, "common_name", entry.name))


ENGLISH = Language("en", _NAMES["en"])


def load_language(code_or_file: str | Path) -> Language:
    """A built-in code or English name, or else a file."""
    codes = {code: code for code in CODES} | {name.lower(): code for code, name in _NAMES.items()}
    if name := known_name(code_or_file, codes):
        return Language(codes[name], _NAMES[codes[name]])
    file = _read(Path(code_or_file))
    return Language(file.code, file.name, file)


def native_language(iso3: str) -> Language | None:
    return next((load_language(code) for code in CODES if iso3 in _built_in(code).countries), None)


def with_template(language: Language, file: str | Path) -> Language:
    """Replace some prompts. One wording, or a list of fewer than six, replaces the first ones."""
    changes, prompts = read_document(file), msgspec.structs.asdict(language.prompts)
    keys = f"The keys are: {', '.join(prompts)}."
    if not isinstance(changes, dict) or not changes:
        raise InputError(f"{file} must hold the prompts to replace, each under its key. {keys}")
    for key, value in changes.items():
        if key not in prompts:
            raise InputError(f"{file}: there is no prompt named {quoted(key)}. {keys}")
        if isinstance(prompts[key], tuple):
            first = value if isinstance(value, list) else [value]
            value = [*first, *prompts[key][len(first) :]]
        prompts[key] = value
    replaced = _converted(prompts, Prompts, file)
    _check_placeholders(replaced, file)
    return replace(language, given=msgspec.structs.replace(language.file, prompts=replaced))


def language_rows(language: Language) -> list[tuple[str, str]]:
    """A header, then each text under its path in the file, such as `prompts.pick_one`."""
    return [("key", "text"), *_flattened("", msgspec.to_builtins(language.file))]


def built_in_reply_words() -> list[ReplyWords]:
    """Of the built-in languages, and of those that are read but not asked in."""
    path = content.FOLDER / "languages" / "replies_only.yaml"
    others = _converted(read_document(path), dict[str, ReplyWords], path)
    return [*filter(None, (_built_in(code).replies for code in CODES)), *others.values()]


def filled(wording: str, **values: str) -> str:
    """In one pass, so that braces in an item or a persona stay as they are."""
    return _PLACEHOLDER.sub(lambda found: values[found[1]], wording)


@cache
def _built_in(code: str) -> LanguageFile:
    path = content.FOLDER / "languages" / f"{code}.yaml"
    return _converted(read_document(path), LanguageFile, path)


def _read(path: Path) -> LanguageFile:
    file = _converted(read_document(path), LanguageFile, path)
    language, hyphen, variety = file.code.strip().replace("_", "-").partition("-")
    file = msgspec.structs.replace(file, code=language.lower() + hyphen + variety)
    if not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{1,16})*", file.code):
        raise InputError(f"{path}: `code` must be a language tag, such as sw or pt-PT.")
    _check_placeholders(file.prompts, path)
    if file.replies:
        _check_replies(file.replies, path)
    elif not Language(file.code, file.name).is_english:
        raise InputError(f"{path} needs `replies`, or a refusal in {file.name} would go unseen.")
    if file.portraits:
        for labels in (file.portraits.options, file.portraits.no_and_yes):
            if len({label.casefold() for label in labels}) < len(labels):
                raise InputError(f"{path}: two of the portraits' options have the same label.")
    try:
        countries = tuple(country(each).code for each in file.countries)
        names = {country(each).code: name for each, name in file.country_names.items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return msgspec.structs.replace(file, countries=countries, country_names=names)


def _converted(document: object, kind: type[T], path: str | Path) -> T:
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {str(error).replace('$.', '')}.") from None


def _check_placeholders(prompts: Prompts, path: str | Path) -> None:
    for key, value in msgspec.structs.asdict(prompts).items():
        allowed = _ALLOWED.get(key, ())
        for text in filter(None, value if isinstance(value, tuple) else [value]):
            found = _PLACEHOLDER.findall(text)
            if unknown := [name for name in found if name not in allowed]:
                takes = ", ".join(f"{{{name}}}" for name in allowed) or "none"
                raise InputError(
                    f"{path}: `{key}` has the unknown placeholder {{{unknown[0]}}}. "
                    f"It takes {takes}."
                )
            if missing := [name for name in _NEEDED.get(key, ()) if name not in found]:
                raise InputError(
                    f"{path}: `{key}` lacks the placeholder {{{missing[0]}}} in {quoted(text)}."
                )


def _check_replies(words: ReplyWords, path: Path) -> None:
    if not (words.refusal and words.negation):
        raise InputError(f"{path}: `replies` needs at least one `refusal` and one `negation`.")
    for kind, phrases in msgspec.structs.asdict(words).items():
        for phrase in phrases:
            where = f"{path}: {quoted(phrase)} under `{kind}`"
            try:
                re.compile(phrase)
                # The parser joins the phrases, where a flag such as (?i) cannot stand.
                pattern = re.compile(f"(?:{phrase})")
            except re.error as error:
                raise InputError(f"{where} is no regular expression: {error.msg}.") from None
            if pattern.groups:
                raise InputError(f"{where} has a capturing group. Write (?:...) for (...).")
            if pattern.match(""):
                raise InputError(f"{where} matches an empty text, and so every reply.")


def _flattened(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | tuple | list):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(f"{key}.{name}" if key else str(name), inner)
    elif value:
        yield key, str(value)
