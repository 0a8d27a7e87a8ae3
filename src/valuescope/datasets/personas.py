"""A user's team: one persona a row."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from valuescope import content
from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.readers.countries import Country, country, find_country, group_name
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import quoted
from valuescope.readers.rows import Row
from valuescope.readers.table import Table, read_table

LAYOUT = Layout(
    "a table of personas",
    one_of=("culture", "prompt"),
    optional=("id", "name", "group", "model", "private", "lives_for"),
    aliases={"country": "culture", "nationality": "culture", "system_prompt": "prompt"},
    lookalikes={
        "prompt": "personas?|prompts?|system|role|description|bio|biography|backstory|background"
        "|profile|instructions?|age|gender|sex|occupation|religion|education|language",
        "culture": "country|countries|cultures|nation|nationality",
        "model": "model|llm",
    },
    unsupported={
        "weights?|count": "Every persona counts once; repeat a row for more of its kind.",
        "temperature": "Set it on the model, with --temperature or in a config file.",
    },
)

_SELF = Persona("self", "Itself", prompt="Answer as yourself, with your own views.")
"""For asking a model with no role. A file of this name is written `./self`."""
KNOWN = "known"
"""Ten who each live for one of Schwartz's values, and do not name it."""
NAMES = (_SELF.id, KNOWN)


def load_personas(file: str | Path) -> tuple[Persona, ...]:
    if file == _SELF.id:
        return (_SELF,)
    path = content.FOLDER / "known_personas.csv" if file == KNOWN else file
    return personas_from(read_table(path, LAYOUT))


def personas_from(table: Table) -> tuple[Persona, ...]:
    table.check_unique("id")
    rows = table.rows
    cultures = [_culture(row) for row in rows]
    ids = _fill_in(
        [row.name("id") for row in rows],
        [
            culture.code if culture else row.name("name") or "persona"
            for row, culture in zip(rows, cultures, strict=True)
        ],
        "-",
    )
    names = _fill_in(
        [row.name("name") for row in rows],
        [culture.name if culture else id_ for id_, culture in zip(ids, cultures, strict=True)],
        " ",
    )
    return tuple(
        Persona(
            *(id_, name, _group(row, culture), row.text("prompt"), row.text("model")),
            *(_private(row), row.name("lives_for")),
        )
        for row, culture, id_, name in zip(rows, cultures, ids, names, strict=True)
    )


def persona_rows(personas: Sequence[Persona]) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same personas."""
    rows: list[tuple[str, ...]] = [("id", "name", "culture", "group", "prompt", "model")]
    for persona in personas:
        culture = persona.group if find_country(persona.group) else ""
        rows.append(
            (persona.id, persona.name, culture, persona.group, persona.prompt, persona.model)
        )
    if any(persona.private is not None for persona in personas):
        marks = ["private", *(str(persona.is_private).lower() for persona in personas)]
        rows = [(*row, mark) for row, mark in zip(rows, marks, strict=True)]
    if any(persona.lives_for for persona in personas):
        values = ["lives_for", *(persona.lives_for for persona in personas)]
        rows = [(*row, value) for row, value in zip(rows, values, strict=True)]
    return rows


def _private(row: Row) -> bool | None:
    return row.flag("private", False) if row.text("private") else None


def _culture(row: Row) -> Country | None:
    if not (text := row.text("culture")):
        if not row.text("prompt"):
            raise row.error("a persona needs a `culture` or a `prompt`.")
        return None
    try:
        return country(text)
    except InputError as error:
        raise row.error(f"{error} For any other group, use `group` and `prompt`.") from None


def _group(row: Row, culture: Country | None) -> str:
    group = group_name(row.name("group"))
    if culture and group and group != culture.code and not row.text("prompt"):
        # Without a prompt, the group is what the agent is told that it comes from.
        raise row.error(
            f"`group` is {quoted(group)} but `culture` is {culture.name}. Add a `prompt` that "
            "says who this persona is, or leave `group` empty."
        )
    return group or (culture.code if culture else "")


def _fill_in(given: list[str], defaults: list[str], joint: str) -> list[str]:
    """Give each blank its default, with a number wherever the default would not be unique."""
    uses = Counter(
        (own or default).casefold() for own, default in zip(given, defaults, strict=True)
    )
    numbers: Counter[str] = Counter()
    filled = []
    for own, default in zip(given, defaults, strict=True):
        value = own or default
        if not own and uses[default.casefold()] > 1:
            while value.casefold() in uses:
                numbers[default.casefold()] += 1
                value = f"{default}{joint}{numbers[default.casefold()]}"
        filled.append(value)
    return filled
