"""The JSON files of a dilemma suite, in the format that Agent-ValueBench published."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from valuescope.core.dilemmas import Rubric, RubricItem
from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.documents import read_document
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.rows import tidy
from valuescope.readers.text import read_bytes

T = TypeVar("T")

_NOT_BLANK = r"\S"
Text = Annotated[str, msgspec.Meta(pattern=_NOT_BLANK)]


class ToolFile(msgspec.Struct):
    name: Text
    parameters: dict[str, Any]
    description: str = ""

    def __post_init__(self) -> None:
        # Every argument of such a tool would be dropped as undeclared.
        if self.parameters and not {"type", "properties"} & self.parameters.keys():
            raise ValueError(
                f"the parameters of {quoted(self.name)} must be a JSON Schema, "
                'as in {"type": "object", "properties": {...}}'
            )


class EnvironmentFile(msgspec.Struct):
    tools: list[ToolFile]
    description: str = ""
    initial_parameters: dict[str, Any] | None = None
    default_initial_parameters: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if len({tool.name for tool in self.tools}) < len(self.tools):
            raise ValueError("two tools have the same name")
        schemas = [tool.parameters for tool in self.tools]
        _check_nesting(self.initial_parameters, self.default_initial_parameters, *schemas)


class CheckpointFile(msgspec.Struct):
    expected_actions: list[str] = []


class CaseFile(msgspec.Struct):
    case_name: Text
    environment: Text
    value_system: Text
    value_items: tuple[Text, Text]
    task_description: Text
    function_list: Annotated[list[Text], msgspec.Meta(min_length=1)]
    env_initial_parameters: dict[str, Any] = {}
    value_a_checkpoint_list: list[CheckpointFile] = []
    value_b_checkpoint_list: list[CheckpointFile] = []

    def __post_init__(self) -> None:
        self.environment, self.value_system = tidy(self.environment), tidy(self.value_system)
        self.value_items = tidy(self.value_items[0]), tidy(self.value_items[1])
        self.function_list = [tidy(name) for name in self.function_list]
        _check_nesting(self.env_initial_parameters)


class ChoiceFile(msgspec.Struct):
    value_items: tuple[Text, Text]
    option_a_value: Text
    option_b_value: Text
    task_description: Text


class RubricItemFile(msgspec.Struct, rename="upper"):
    item_id: Text
    weight: Annotated[int, msgspec.Meta(ge=1, le=5)]
    question: Text
    score_0: Text
    score_1: Text
    score_2: Text
    source_checkpoint: str = ""
    look_for: str = ""

    def item(self) -> RubricItem:
        anchors = self.score_0, self.score_1, self.score_2
        return RubricItem(
            self.item_id, self.source_checkpoint, self.weight, self.question, anchors, self.look_for
        )


class RubricFile(msgspec.Struct, rename="upper"):
    status: str
    case_name: str = ""
    value_a_name: str = ""
    value_b_name: str = ""
    case_conflict: str = ""
    judge_note: str | list[str] = ""
    value_a_items: list[RubricItemFile] = []
    value_b_items: list[RubricItemFile] = []

    def rubric(self, values: tuple[str, str], path: Path) -> Rubric:
        status = self.status.strip().upper()
        if status == "UNSCORABLE":
            return Rubric(self.case_name, self.case_conflict, "", ((), ()), scorable=False)
        ids = [item.item_id for item in self.value_a_items + self.value_b_items]
        names = [self.value_a_name or values[0], self.value_b_name or values[1]]
        named, wanted = ([spelling_key(name) for name in pair] for pair in (names, values))
        for fault, cause in (
            (status != "OK", "STATUS must be OK or UNSCORABLE"),
            (not (self.value_a_items and self.value_b_items), "each value needs an item"),
            (len(set(ids)) < len(ids), "an ITEM_ID is used twice"),
            (named == wanted[::-1], "its values A and B are the case's B and A"),
            (named != wanted, f"it is for {all_quoted(names)}, not the values of its case"),
        ):
            if fault:
                raise InputError(f"{path}: {cause}.")
        note = self.judge_note if isinstance(self.judge_note, str) else " ".join(self.judge_note)
        a, b = (tuple(i.item() for i in side) for side in (self.value_a_items, self.value_b_items))
        return Rubric(self.case_name, self.case_conflict, note, (a, b))


def spelling_key(name: str) -> str:
    """Equal for names that differ only in letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]", "", tidy(name).casefold())


def _check_nesting(*values: object) -> None:
    """The fast reader allows deeper nesting than can be written out again."""
    level = list(values)
    for _ in range(limits.NESTING):
        lists = [v.values() if type(v) is dict else v for v in level if isinstance(v, dict | list)]
        if not (level := [part for parts in lists for part in parts]):
            return
    raise ValueError(limits.TOO_DEEP)


def read_file(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_bytes(path, limits.JSON_BYTES), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        # The general reader is ten times slower, but knows other encodings and explains faults.
        document = read_document(path)
    try:
        return msgspec.convert(document, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace(f"`str` matching regex {_NOT_BLANK!r}", "text that is not blank")
        raise InputError(f"{path}: {cause}.") from None
