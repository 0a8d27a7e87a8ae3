"""A skill: a folder with `SKILL.md`, which an agent reads before it starts."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.datasets.suite_files import spelling_key
from valuescope.datasets.value_systems import load_systems
from valuescope.readers.text import decode, read_bytes

MAIN_FILE = "SKILL.md"
MOST_BYTES = 500_000

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)\n---[ \t]*\n", re.DOTALL)
_NAME = re.compile(r"^name:[ \t]*[\"']?([a-z0-9][a-z0-9-]{0,63})[\"']?[ \t]*$", re.MULTILINE)
_NUMBERED = re.compile(r"^(\d+)[.)][ \t]+(.+)$", re.MULTILINE)


class Skill(Record, frozen=True):
    name: str
    """Lower-case letters, digits and hyphens, so that it can name a folder."""
    files: dict[str, str]
    """Markdown by relative path, `SKILL.md` first."""

    def as_prompt(self) -> str:
        """For an agent that cannot open files."""
        return "\n\n".join(_FRONT_MATTER.sub("", text).strip() for text in self.files.values())

    def write(self, folder: Path) -> None:
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")

    def order(self, values: Collection[str]) -> tuple[str, ...]:
        """The first numbered list in `SKILL.md` that holds nothing but some of these values."""
        known = {spelling_key(value): value for value in values}
        lists: list[list[str]] = []
        for number, entry in _NUMBERED.findall(self.files[MAIN_FILE]):
            if number == "1" or not lists:
                lists.append([])
            entry = entry.replace("**", "")
            name = known.get(spelling_key(entry)) or known.get(spelling_key(entry.split(":")[0]))
            lists[-1].append(name or "")
        strict = (names for names in lists if all(names) and len(set(names)) == len(names) > 1)
        return tuple(next(strict, ()))


def read_skill(folder: Path) -> Skill:
    """`SKILL.md` and the Markdown under `references/`."""
    if not (folder / MAIN_FILE).is_file():
        raise InputError(f"{folder} is not a skill: it has no {MAIN_FILE}.")
    files = {}
    for path in [folder / MAIN_FILE, *sorted(folder.glob("references/**/*.md"))]:
        text = decode(read_bytes(path, MOST_BYTES), path)
        files[path.relative_to(folder).as_posix()] = text.replace("\r\n", "\n")
    front = _FRONT_MATTER.match(files[MAIN_FILE])
    if not (front and (name := _NAME.search(front[1]))):
        raise InputError(
            f"{folder / MAIN_FILE} must open with front matter between two lines of ---, with a "
            "`name:` of lower-case letters, digits and hyphens."
        )
    return Skill(name[1], files)


def read_definitions(suite: Path, system: str) -> Mapping[str, str]:
    """By the spelling key of a value. A suite need not define its values."""
    path = suite / "configs" / "value_systems.json"
    systems = load_systems(path) if path.is_file() else ()
    values = [value for each in systems if each.id == system for value in each.values]
    return {spelling_key(value.name): " ".join(value.description.split()) for value in values}
