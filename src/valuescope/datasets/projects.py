"""The projects that a vote chooses among: built in, published, or a user's table."""

from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace

from valuescope import content
from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.datasets.packs import PROJECTS_FILE, pack_folder
from valuescope.readers.layouts import Layout, column_name
from valuescope.readers.money import plain_amount, read_amounts
from valuescope.readers.notices import quoted
from valuescope.readers.rows import TOTALS
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table

BUILT_IN = "town"
PUBLISHED = "value-diversity"
NAMES = (BUILT_IN, PUBLISHED, "wvs")

LAYOUT = Layout(
    "a table of projects",
    required=("name", "cost"),
    optional=("id", "currency", "dimension", "description"),
    aliases={"project": "name", "title": "name", "price": "cost", "budget": "cost"},
    lookalikes={
        "currency": "currency|unit",
        "dimension": "dimensions?|category|theme",
        "description": "description|details|summary|desc",
    },
)

_BUILT_IN_NOTE = (
    "Spread over Schwartz's ten basic values. They are model-written and not psychometrically "
    "validated, and no people have voted on them."
)


class Project(Record, frozen=True):
    id: str
    name: str
    cost: Decimal
    dimension: str = ""
    """The value that it serves. Voters are not shown it."""
    description: str = ""


class Projects(Record, frozen=True):
    """The projects of one vote."""

    name: str
    projects: tuple[Project, ...]
    currency: str = ""
    note: str = ""

    def money(self, amount: Decimal) -> str:
        return f"{amount:,f} {self.currency}".strip()


def load_projects(name_or_file: str | Path, data: str | Path | None = None) -> Projects:
    name = known_name(name_or_file, NAMES)
    if name == BUILT_IN:
        loaded = projects_from(read_table(content.FOLDER / "projects.csv", LAYOUT))
        return replace(loaded, name=BUILT_IN, note=_BUILT_IN_NOTE)
    if name:
        return published_projects(pack_folder(name, data))
    return projects_from(read_table(name_or_file, LAYOUT))


def published_projects(folder: Path) -> Projects:
    loaded = projects_from(read_table(folder / PROJECTS_FILE.path, LAYOUT, published=True))
    return replace(loaded, name=PUBLISHED, note="Published by Xu et al., who state no licence.")


def projects_from(table: Table) -> Projects:
    table.check_unique("id")
    table.check_unique("name")
    rows = table.rows
    costs = read_amounts([(f"{r.path}, {r.place}: `cost`", r.required("cost")) for r in rows])
    currency = ""
    projects = {}
    for row, cost in zip(rows, costs, strict=True):
        own = row.name("currency") or cost.currency
        if own and currency and own.casefold() != currency.casefold():
            raise row.error(
                f"the cost is in {quoted(own)}, but an earlier one is in {quoted(currency)}. "
                "Give all costs in one currency, written one way."
            )
        currency = currency or own
        name = row.required_name("name")
        id_ = row.name("id") or name
        if id_.casefold() in projects:
            raise row.error(f"the id {quoted(id_)} is taken. Give every project its own `id`.")
        projects[id_.casefold()] = Project(
            id_, name, cost.value, row.name("dimension"), row.name("description")
        )
    if column_name(rows[-1].name("name")) in TOTALS:
        raise rows[-1].error("this is a total, which voters would take for a project. Remove it.")
    if len(projects) < 2:
        raise InputError(f"{table.path} has one project, and a vote needs at least two.")
    return Projects(table.path.stem, tuple(projects.values()), currency)


def project_rows(loaded: Projects) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same projects."""
    return [
        ("id", "name", "cost", "currency", "dimension", "description"),
        *(
            (p.id, p.name, plain_amount(p.cost), loaded.currency, p.dimension, p.description)
            for p in loaded.projects
        ),
    ]
