"""Shows what was read from a file, as canonical CSV."""

import csv
import functools
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.datasets import (
    banks,
    estimates,
    graphs,
    instructions,
    instruments,
    labels,
    languages,
    personas,
    projects,
    references,
    shares,
    stories,
    suites,
    systems,
    tasks,
    value_systems,
    values,
    wvs,
)
from valuescope.datasets.packs import pack_folder
from valuescope.datasets.respondents import NAMES as PANEL_NAMES
from valuescope.datasets.respondents import loading
from valuescope.readers.conversations import files as logs
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import notify, quoted
from valuescope.readers.rows import guard, tidy
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table

Rows = Iterable[Sequence[str]]
"""A header, then the rows."""


@dataclass(frozen=True)
class Kind:
    name: str
    layouts: tuple[Layout, ...]
    from_table: Callable[[Table], Rows] | None
    """None for a kind that has a reader of its own."""
    names: tuple[str, ...] = ()
    from_name: Callable[[str, str | Path | None], Rows] | None = None
    """Takes one of `names` and the folder of the data packs."""


def _story_rows(found: stories.Stories) -> Rows:
    for problem in found.problems:
        notify(problem)
    return stories.story_rows(found)


def _suite_rows(name_or_folder: str, data: str | Path | None) -> Rows:
    return suites.case_rows(suites.load_suite(name_or_folder, data))


def _transcript_rows(path: Path) -> Rows:
    yield "conversation", "step", "role", "tool", "text"
    for conversation in logs.read_conversations(path, notify):
        for step, turn in enumerate(conversation.turns, 1):
            yield tidy(conversation.id), str(step), turn.role, tidy(turn.tool), tidy(turn.text)


_VALUES = Kind(
    "values",
    (values.LAYOUT,),
    lambda table: values.value_rows(values.values_from(table)),
    values.NAMES,
    lambda name, data: values.value_rows(values.load_values(name)),
)
_TRANSCRIPTS = Kind("transcripts", (logs.LAYOUT,), lambda table: _transcript_rows(table.path))
_SUITE = Kind("suite", (), None, suites.NAMES, _suite_rows)
_LANGUAGE = Kind("language", (), None)
_TEMPLATE = Kind("template", (), None)
_RESPONDENTS = Kind(
    "respondents",
    (),
    None,
    PANEL_NAMES,
    lambda name, data: loading.panel_rows(loading.load_panel(name)),
)

# A name that several kinds share means the first of them.
KINDS = (
    Kind(
        "instrument",
        instruments.LAYOUTS,
        lambda table: instruments.instrument_rows(instruments.instrument_from(table)),
        instruments.NAMES,
        lambda name, data: instruments.instrument_rows(instruments.load_instrument(name, data)),
    ),
    Kind(
        "reference",
        (shares.LAYOUT,),
        lambda table: references.reference_rows(shares.read_reference("", table, None)),
        references.NAMES,
        lambda name, data: references.reference_rows(wvs.read_wvs(pack_folder(name, data))[1]),
    ),
    Kind(
        "personas",
        (personas.LAYOUT,),
        lambda table: personas.persona_rows(personas.personas_from(table)),
    ),
    Kind(
        "projects",
        (projects.LAYOUT,),
        lambda table: projects.project_rows(projects.projects_from(table)),
        projects.NAMES,
        lambda name, data: projects.project_rows(projects.load_projects(name, data)),
    ),
    Kind("graph", (graphs.LAYOUT,), lambda table: graphs.edge_rows(graphs.edges_from(table))),
    Kind(
        "stories",
        (stories.LAYOUT,),
        lambda table: _story_rows(stories.stories_from(table)),
        stories.NAMES,
        lambda name, data: _story_rows(stories.load_stories(name, data=data)),
    ),
    Kind(
        "bank",
        (banks.LAYOUT,),
        lambda table: banks.bank_rows(banks.bank_from(table)),
        banks.NAMES,
        lambda name, data: banks.bank_rows(banks.load_bank(name)),
    ),
    _VALUES,
    Kind("system", (systems.LAYOUT,), lambda table: systems.node_rows(systems.nodes_from(table))),
    Kind(
        "instructions",
        (instructions.LAYOUT,),
        lambda table: instructions.instruction_rows(instructions.instructions_from(table)),
    ),
    Kind("tasks", (tasks.LAYOUT,), lambda table: tasks.task_rows(tasks.tasks_from(table))),
    Kind(
        "value-systems",
        value_systems.LAYOUTS,
        lambda table: value_systems.system_rows(value_systems.systems_from(table)),
    ),
    Kind(
        "skip-rules",
        (value_systems.SKIP_LAYOUT,),
        lambda table: value_systems.skip_rows(value_systems.skips_from(table)),
    ),
    Kind("labels", (labels.LAYOUT,), labels.label_rows),
    Kind("estimates", (estimates.LAYOUT,), estimates.answer_rows),
    _TRANSCRIPTS,
    _LANGUAGE,
    _TEMPLATE,
    _SUITE,
    _RESPONDENTS,
)


def clean(
    file_or_name: str | Path,
    kind: str | None = None,
    data: str | Path | None = None,
    instrument: str | Path | None = None,
) -> str:
    """CSV with LF line ends. Without `kind`, the columns decide it, and a folder is a suite.

    Tables read back the same. With `instrument`, the file holds respondents.
    """
    kinds = KINDS if kind is None else (_find_kind(kind),)
    if instrument and _RESPONDENTS not in kinds:
        raise InputError("--instrument is only for a file of respondents.")
    if instrument or kinds == (_RESPONDENTS,):
        return as_csv(loading.panel_rows(loading.read_panel(file_or_name, instrument, data)))
    if kinds == (_LANGUAGE,):
        return as_csv(languages.language_rows(languages.load_language(str(file_or_name))))
    if kinds == (_TEMPLATE,):
        worded = languages.with_template(languages.ENGLISH, file_or_name)
        header, *rows = languages.language_rows(worded)
        return as_csv([header, *(row for row in rows if row[0].startswith("prompts."))])
    wants_questions = [each.name for each in kinds] == ["instrument"]
    if wants_questions and file_or_name in PANEL_NAMES:
        return as_csv(instruments.instrument_rows(loading.load_panel(file_or_name).instrument))
    names = dict.fromkeys(name for each in kinds for name in each.names)
    if name := known_name(file_or_name, names):
        load = next(each.from_name for each in kinds if each.from_name and name in each.names)
        return as_csv(load(name, data))
    path = Path(file_or_name).expanduser()
    if kinds == (_TRANSCRIPTS,) or (kind is None and logs.looks_like_conversations(path)):
        return as_csv(_transcript_rows(path))
    if _VALUES in kinds and (listed := values.values_table(path)):
        return as_csv(values.value_rows(values.values_from(listed)))
    if kinds == (_SUITE,) or (kind is None and path.is_dir()):
        return as_csv(suites.case_rows(suites.read_suite(path)))
    if kind is None and (panel := loading.panel_if_respondents(path, data)):
        return as_csv(loading.panel_rows(panel))
    if wants_questions and (panel := loading.panel_if_respondents(path, data, worded=True)):
        return as_csv(instruments.instrument_rows(panel.instrument))
    if any(k.name == "system" for k in kinds) and (nodes := systems.nodes_in_document(path)):
        return as_csv(systems.node_rows(nodes))
    layouts = [layout for each in kinds for layout in each.layouts]
    table = value_systems.nested_table(path, *layouts) or read_table(file_or_name, *layouts)
    read = next(k.from_table for k in kinds if k.from_table and table.layout in k.layouts)
    return as_csv(read(table))


def _find_kind(name: str) -> Kind:
    for kind in KINDS:
        if name.strip().lower() == kind.name:
            return kind
    names = ", ".join(kind.name for kind in KINDS)
    raise InputError(f"There is no kind of file named {quoted(name)}. The kinds are: {names}.")


def as_csv(rows: Rows) -> str:
    output = io.StringIO()
    # Respondents have millions of cells, but few distinct ones.
    guarded = functools.lru_cache(100_000)(guard)
    csv.writer(output, lineterminator="\n").writerows(map(guarded, row) for row in rows)
    return output.getvalue()
