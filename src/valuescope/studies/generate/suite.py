"""Puts a suite together from a run's records, and writes it as a folder."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.core.observations import Observation
from valuescope.engine.database import storage_errors
from valuescope.engine.keys import digest
from valuescope.engine.records import reading_run
from valuescope.settings.loading import File
from valuescope.studies.generate.design import INPUT, Design, Files, detail_of

SYSTEMS_PATH = "configs/value_systems.json"
SKIPS_PATH = "configs/value_pair_skip_rules.json"

_BASE = {"environment/BaseEnv.py": 'class BaseEnv:\n    """The base of every environment."""\n'}
_PATH = re.compile(r"(environment|case|rubric|configs|LLMChoice/cases)/[^./\\:\0][^/\\:\0]*")
_DIGEST_FILE = ".written"


def environment_paths(name: str) -> tuple[str, str]:
    return f"environment/{name}.json", f"environment/{name}.py"


def case_path(name: str) -> str:
    return f"case/{name}.json"


def rubric_path(name: str) -> str:
    return f"rubric/{name}_rubric.json"


def suite_files(design: Design, observations: Iterable[Observation]) -> Files:
    """Only what passed. Once rubrics are written, a case without one is left out."""
    files = dict(design.given)
    for detail in (detail_of(each) for each in observations if each.value):
        # A resumed run that was stopped again can hold a case whose environment has changed since.
        if all(digest(files.get(path)) == mark for path, mark in detail.rests_on.items()):
            files |= detail.files
    if design.stage != "cases":
        for name in names_in(files, "case"):
            if rubric_path(name) not in files:
                del files[case_path(name)]
    return files | _BASE if names_in(files, "environment") else {}


def names_in(files: Files, part: str) -> list[str]:
    return [Path(p).stem for p in files if p.startswith(f"{part}/") and p.endswith(".json")]


def check_paths(files: Files) -> None:
    for path in files:
        if not _PATH.fullmatch(path):
            raise InputError(f"{path!r} cannot be a file of a suite: its name is not portable.")


def write_suite(files: Files, folder: Path) -> None:
    """Whole or not at all. It replaces only a suite that we wrote and that nobody has changed."""
    contents = {path: text.encode() for path, text in files.items()}
    check_paths(files)
    with storage_errors(folder):
        if folder.is_file():
            raise InputError(f"{folder} is a file. Name a new folder.")
        present, written = _contents(folder), folder / _DIGEST_FILE
        if present == contents:
            return
        if present and not (written.is_file() and written.read_bytes() == _digest(present)):
            raise InputError(
                f"{folder} holds files that were changed or added, so it was left as it is. "
                "`valuescope generate export RUN DIR` writes the suite to a new folder."
            )
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".suite-", dir=folder.parent) as scratch:
            draft = Path(scratch, "new")
            for path, content in {**contents, _DIGEST_FILE: _digest(contents)}.items():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                (draft / path).write_bytes(content)
            if not folder.exists():
                draft.rename(folder)
                return
            # Part by part, which leaves hidden files such as `.git` where they are.
            for part in {path.partition("/")[0] for path in (*present, *contents, _DIGEST_FILE)}:
                if (folder / part).exists():
                    shutil.move(folder / part, Path(scratch, part))
                if (draft / part).exists():
                    shutil.move(draft / part, folder / part)


def _contents(folder: Path) -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not path.parts[0].startswith(".") and "__pycache__" not in path.parts
    }


def _digest(contents: Mapping[str, bytes]) -> bytes:
    return digest(sorted(contents.items())).encode()


def export_suite(run: File, folder: File) -> int:
    """Write what a generate run has accepted, finished or not; return how many files."""
    if not (files := stored_files(run)):
        raise InputError(f"{Path(run)} has accepted no environment, so there is no suite.")
    write_suite(files, Path(folder).expanduser())
    return len(files)


def stored_files(run: File) -> Files:
    with reading_run(run, "generate", ", which wrote no suite.") as records:
        return suite_files(records.input(INPUT, Design), records.observations())
