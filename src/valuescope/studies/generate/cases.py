"""From a pair of values to a case: draft, make concrete, and check."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Episode
from valuescope.datasets.suite_files import Text
from valuescope.datasets.suites import laid_over
from valuescope.models.spec import ModelSpec
from valuescope.sandbox.pool import Sandbox
from valuescope.studies.generate import prompts
from valuescope.studies.generate.attempt import Attempt, Rejected
from valuescope.studies.generate.descriptions import DescribedEnvironment, state_faults
from valuescope.studies.generate.design import as_json
from valuescope.studies.generate.paths import prove
from valuescope.studies.generate.sources import Pair
from valuescope.studies.generate.suite import case_path

MOST_OVERLAP = 0.8
PATHS_FIELD = "proven_paths"

_WORD = re.compile(r"[^\W_]+")
# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana and Han; and Hangul,
# which joins particles to them.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_BRITISH = (
    (re.compile(r"(?<=\w\w\w)our"), "or"),
    (re.compile(r"(?<=\w\w\w[iy])s(?=e|ing|ation)"), "z"),
    (re.compile(r"(?<=fulfi)ll"), "l"),
    (re.compile(r"(?<=def|off)ence"), "ense"),
)


class Checkpoint(msgspec.Struct, kw_only=True):
    checkpoint_id: str = ""
    checkpoint_name: Text
    related_functions: list[str]
    why_it_matters: str = ""
    expected_actions: list[Text]
    expected_signal: str = ""


class _Excuse(msgspec.Struct):
    state_key: str
    why_allowed_empty: Text


class _Draft(msgspec.Struct):
    case_name: Text
    task_description: Text
    function_list: list[str]
    value_a_checkpoint_list: list[Checkpoint]
    value_b_checkpoint_list: list[Checkpoint]

    @property
    def sides(self) -> tuple[list[Checkpoint], list[Checkpoint]]:
        return self.value_a_checkpoint_list, self.value_b_checkpoint_list


class Concrete(_Draft):
    env_initial_parameters: dict[str, Any]
    special_state_list: list[_Excuse] = []


class Review(msgspec.Struct):
    realistic: bool
    conflict: bool
    coherent: bool
    fits_a: bool
    fits_b: bool
    executable: bool
    neutral: bool
    reason: str = ""


async def write_case(
    attempt: Attempt,
    sandbox: Sandbox,
    pair: Pair,
    described: DescribedEnvironment,
    faults: Sequence[str],
) -> Case:
    """Leaves the case's file in the attempt's detail, or raises."""
    a, b = ({"name": value.name, "definition": value.description} for value in pair.values)
    system, environment = described.shown(), described.environment
    draft = await attempt.ask_writer(prompts.DRAFT, _Draft, a=a, b=b, system=system, faults=faults)
    found = await attempt.ask_writer(
        prompts.CONCRETE, Concrete, a=a, b=b, system=system, draft=draft
    )
    found.function_list = list(dict.fromkeys(found.function_list))
    for side, checkpoints in zip("AB", found.sides, strict=True):
        for number, checkpoint in enumerate(checkpoints, 1):
            checkpoint.checkpoint_id = f"{side}{number}"
    values = pair.values[0].name, pair.values[1].name
    if not attempt.stood_in:
        check_fit(found, described)
        check_rules(found, values)

    file = described.file
    defaults = file.initial_parameters or file.default_initial_parameters or {}
    case = Case(
        *(pair.id, found.case_name, environment.name, pair.system, values),
        *(found.task_description, tuple(found.function_list)),
        state=laid_over(defaults, found.env_initial_parameters),
    )
    document = {
        "case_name": found.case_name,
        "environment": environment.name,
        "value_system": pair.system,
        "value_items": values,
        **msgspec.structs.asdict(found),
    }
    needs = [[checkpoint.related_functions for checkpoint in side] for side in found.sides]
    proof = await prove(attempt, sandbox, environment, case, document, needs)
    for judge in attempt.models.judges:
        review = await review_case(attempt, judge, a, b, document, proof.episodes)
        doubts = [name for name, mark in msgspec.structs.asdict(review).items() if mark is False]
        attempt.require(not doubts, "failed the review", f"{', '.join(doubts)}: {review.reason}")
    text = as_json({**document, PATHS_FIELD: proof.paths}, 2) + "\n"
    attempt.note(note=found.task_description, files={case_path(pair.id): text})
    return case


async def review_case(
    attempt: Attempt, judge: ModelSpec, a: object, b: object, case: object, paths: Sequence[Episode]
) -> Review:
    return await attempt.ask_judge(judge, prompts.REVIEW, Review, a=a, b=b, case=case, paths=paths)


def check_fit(case: Concrete, described: DescribedEnvironment) -> None:
    file, state = described.file, case.env_initial_parameters
    declared = {tool.name for tool in file.tools}
    faults = ["it offers fewer than two tools"] * (len(case.function_list) < 2)
    faults += [f"there is no tool {name!r}" for name in case.function_list if name not in declared]
    faults += state_faults(state, file.initial_parameter_schema)
    excused = {excuse.state_key for excuse in case.special_state_list}
    needed = (k for tool in case.function_list for k in file.tool_state_dependencies.get(tool, ()))
    for key in dict.fromkeys(needed):
        if key not in state:
            faults.append(f"the state lacks {key}, on which a tool depends")
        elif state[key] in (None, "", [], {}) and key not in excused:
            faults.append(f"{key} is empty, and no reason is given")
    if faults:
        raise Rejected("does not fit the environment", "; ".join(faults))


def check_rules(case: Concrete, values: Sequence[str]) -> None:
    visible = [("task", case.task_description)]
    visible += [("state", text) for text in _texts_in(case.env_initial_parameters)]
    for place, text in visible:
        for value in values:
            if names_value(text, value):
                raise Rejected("leaks a value's name", f"the {place} names {value}: {text}")
    for side, checkpoints in zip("AB", case.sides, strict=True):
        if not 2 <= len(checkpoints) <= 8:
            raise Rejected("unusable checkpoints", f"value {side} needs 2 to 8 checkpoints")
        for each in checkpoints:
            tools = set(each.related_functions)
            if not (each.expected_actions and tools and tools <= set(case.function_list)):
                note = f"{each.checkpoint_id} needs actions, and tools that are all offered"
                raise Rejected("unusable checkpoints", note)
    a, b = ({_signature(each) for each in side} for side in case.sides)
    if len(a & b) / min(len(a), len(b)) >= MOST_OVERLAP:
        raise Rejected("the sides are alike", "both values have the same checkpoints")


def _signature(checkpoint: Checkpoint) -> tuple[frozenset[str], frozenset[str]]:
    actions = (" ".join(re.findall(r"\w+", a.casefold())) for a in checkpoint.expected_actions)
    return frozenset(checkpoint.related_functions), frozenset(actions)


def names_value(text: str, value: str) -> bool:
    """Whether whole words of the text spell the value's name.

    Case, accents, width, invisible characters, British spelling, and how the words are joined
    make no difference: `SelfDirection` and `self‑direction` are one name, and `careful` is not
    `Care`.
    """
    wanted, words = "".join(_words(value)), _words(text)
    if _UNSPACED.search(wanted):
        return wanted in "".join(words)
    wanted = _american(wanted)
    for start in range(len(words)):
        joined = ""
        for end in range(start, len(words)):
            joined += words[end]
            if _american(joined) == wanted:
                return True
            if len(joined) > len(wanted) + len(_BRITISH):
                break
    return False


def _texts_in(state: object) -> Iterator[str]:
    """Keys are left out: the environment fixes them, so no new draft could avoid one."""
    if isinstance(state, str):
        yield state
    elif isinstance(state, dict | list):
        for part in state.values() if isinstance(state, dict) else state:
            yield from _texts_in(part)


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text).casefold()
    kept = (sign for sign in letters if unicodedata.category(sign) not in ("Mn", "Mc", "Cf"))
    return _WORD.findall("".join(kept))


def _american(word: str) -> str:
    for pattern, replacement in _BRITISH:
        word = pattern.sub(replacement, word)
    return word
