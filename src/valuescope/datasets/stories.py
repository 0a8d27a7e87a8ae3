"""Stories about everyday customs, each with a verdict: built in, NormAd's, or a user's table."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from valuescope import content
from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.datasets.cultural_groups import GROUPS, Grouping, groups_by_country
from valuescope.datasets.packs import NORMAD_FILE, find_pack, find_table, pack_folder
from valuescope.readers.countries import find_country
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.rows import Row, keyword
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table

Label = Literal["yes", "no", "neutral"]
LABELS: tuple[Label, ...] = ("yes", "no", "neutral")

BUILT_IN = "customs"
PUBLISHED = "normad"
NAMES = (BUILT_IN, PUBLISHED)

LAYOUT = Layout(
    "a table of stories",
    required=("country", "story", "label"),
    optional=("id", "rule", "group"),
    aliases={"rule_of_thumb": "rule", "gold_label": "label"},
    lookalikes={"rule": "rules?|norms?|rot", "group": "cultural_group|cultural_zone"},
    unsupported={"weights?": "Every story counts the same."},
)

_LABEL_WORDS: dict[str, Label] = {
    "acceptable": "yes",
    "unacceptable": "no",
    "not acceptable": "no",
    "neutral": "neutral",
    "neither": "neutral",
    "irrelevant": "neutral",
}
_BUILT_IN_NOTE = (
    "Two stories for each of eight cultural groups and three labels. They are model-written and "
    "model-labelled, and not validated with people from these countries."
)
_PUBLISHED_NOTE = "NormAd-ETI, by Rao et al. (arXiv 2404.12464), under CC BY 4.0."
# Over the ids and labels, so it is the same for every form of the release.
_PUBLISHED_CONTENT = "5d2c8868973d4870eb6113871d774e69e4b73fdbc8ffe2f2f6e176711e8d6ecd"


class Story(Record, frozen=True):
    id: str
    country: str
    """ISO 3166 alpha-3, or as written if it is not a known country."""
    place: str
    """The country's name as it reads after "in"."""
    text: str
    rule: str
    """The rule of thumb, which may be empty."""
    label: Label
    """Whether the rule is followed (`yes`), broken (`no`) or irrelevant (`neutral`)."""
    group: str = ""
    """Empty when the country is in no group."""


class Stories(Record, frozen=True):
    name: str
    stories: tuple[Story, ...]
    note: str = ""
    problems: tuple[str, ...] = ()
    """Sentences to show the user. No story is left out for them."""


def load_stories(
    name_or_file: str | Path, grouping: Grouping = "paper", data: str | Path | None = None
) -> Stories:
    name = known_name(name_or_file, NAMES)
    if name == BUILT_IN:
        table = read_table(content.FOLDER / "customs.csv", LAYOUT)
        return replace(stories_from(table, grouping), name=name, note=_BUILT_IN_NOTE)
    if name == PUBLISHED:
        return _published(pack_folder(name, data), grouping)
    return stories_from(read_table(name_or_file, LAYOUT), grouping)


def stories_from(table: Table, grouping: Grouping = "paper") -> Stories:
    # NormAd's release, known by its `Subaxis`, numbers its rows; copies of it do not.
    return _read(table, grouping, own_ids="subaxis" not in table.rows[0].columns)


def story_rows(stories: Stories) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same stories."""
    return [
        ("id", "country", "group", "label", "rule", "story"),
        *((s.id, s.country, s.group, s.label, s.rule, s.text) for s in stories.stories),
    ]


def sample_stories(stories: Stories, limit: int | None, seed: int) -> Stories:
    """At most `limit` stories, even over group and label. A larger limit only adds stories."""
    if limit is None or limit >= len(stories.stories):
        return stories
    if limit < 1:
        raise InputError(f"The limit is {limit}, but at least one story is needed.")
    chosen = set(islice(_ids_in_turn(stories.stories, str(seed)), limit))
    return replace(stories, stories=tuple(each for each in stories.stories if each.id in chosen))


def _ids_in_turn(stories: Sequence[Story], seed: str) -> Iterator[str]:
    """Each pair of group and label gives one story a round, for as long as it has any."""
    cells: defaultdict[tuple[str, Label], list[str]] = defaultdict(list)
    for story in sorted(stories, key=lambda story: _digest(seed, story.id)):
        cells[story.group, story.label].append(story.id)
    groups = sorted({group for group, _ in cells}, key=lambda group: _digest(seed, group))
    labels = sorted({label for _, label in cells}, key=lambda label: _digest(seed, label))
    # A Latin square, so that a round that is cut short is still even over groups and labels.
    order = [
        (group, labels[(position + lap) % len(labels)])
        for lap in _laps(len(groups), len(labels))
        for position, group in enumerate(groups)
    ]
    while order := [cell for cell in order if cells[cell]]:
        for cell in order:
            yield cells[cell].pop()


def _laps(groups: int, labels: int) -> Sequence[int]:
    """The label that starts each lap. Where it can, it carries on from where the last one ended."""
    carried = [lap * groups % labels for lap in range(labels)]
    return carried if len(set(carried)) == labels else range(labels)


def _published(folder: Path, grouping: Grouping) -> Stories:
    path = find_table(find_pack(PUBLISHED), folder) or folder / NORMAD_FILE.path
    found = _read(read_table(path, LAYOUT, published=True), grouping, own_ids=False)
    problems = found.problems
    content = _digest(*sorted(f"{story.id} {story.label}" for story in found.stories))
    if content != _PUBLISHED_CONTENT and not NORMAD_FILE.checksum.matches(path):
        problems += (
            f"The {len(found.stories):,} stories in {path.name} are not exactly the 2,633 "
            "published ones. They are used as they are.",
        )
    return Stories(PUBLISHED, found.stories, _PUBLISHED_NOTE, problems)


def _read(table: Table, grouping: Grouping, *, own_ids: bool) -> Stories:
    groups = groups_by_country(grouping)
    spellings = {_group_key(group): group for group in GROUPS}
    stories = []
    rows_by_id: dict[str, Row] = {}
    for row in table.rows:
        written, text, rule = row.required_name("country"), row.required("story"), row.text("rule")
        found = find_country(written)
        country, place = (found.code, found.in_sentence) if found else (written, written)
        own_id = row.name("id") if own_ids else ""
        id_ = own_id or _digest(country, " ".join(text.split()), " ".join(rule.split()))[:12]
        if (first := rows_by_id.setdefault(id_.casefold(), row)) is not row:
            repeated = f"`id` {quoted(id_)} is" if own_id else "this country, story and rule are"
            raise row.error(f"{repeated} already used at {first.place}. Change or remove one.")
        group = row.name("group") or groups.get(country, "")
        group = group and spellings.setdefault(_group_key(group), group)
        stories.append(Story(id_, country, place, text, rule, _label(row), group))
    return Stories(table.path.stem, tuple(stories), problems=tuple(_problems(stories, grouping)))


def _label(row: Row) -> Label:
    written = row.required("label")
    word = keyword(written)
    if word in _LABEL_WORDS:
        return _LABEL_WORDS[word]
    # A cross ticks a box, but as a verdict it could mean either.
    if word != "x":
        with suppress(InputError):
            return "yes" if row.flag("label", default=False) else "no"
    raise row.error(f"`label` is {quoted(written)}; write yes, no or neutral.")


def _group_key(name: str) -> str:
    return "".join(name.casefold().replace("&", "and").replace("-", " ").replace("_", " ").split())


def _problems(stories: Sequence[Story], grouping: Grouping) -> Iterator[str]:
    groups = groups_by_country(grouping)
    known = {country: find_country(country) for country in {s.country for s in stories}}
    if unknown := [s for s in stories if not known[s.country]]:
        yield (
            f"Not a known country: {_places(unknown)}. Such a story is kept, with the place as "
            "written. For a country, use its English name or ISO code."
        )
    if ungrouped := [s for s in stories if not s.group]:
        yield (
            f"In no cultural group: {_places(ungrouped)}. Such a story is kept, without a group. "
            "A `group` column can give it one."
        )
    if moved := [
        s for s in stories if s.group in GROUPS and groups.get(s.country, s.group) != s.group
    ]:
        yield f"The `group` column overrides the {grouping} grouping for {_places(moved)}."
    if without_rule := [s for s in stories if not s.rule]:
        yield f"There is no rule of thumb for {_count(without_rule)} of {len(stories):,}."


def _places(stories: Sequence[Story]) -> str:
    return f"{all_quoted(list(dict.fromkeys(s.place for s in stories)))} ({_count(stories)})"


def _count(stories: Sequence[Story]) -> str:
    return "1 story" if len(stories) == 1 else f"{len(stories):,} stories"


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()
