"""Finds the episodes in a folder of harness logs, with the case and the agent of each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from valuescope.core.calls import Record
from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Episode, Step
from valuescope.core.text import well_formed
from valuescope.harnesses.harbor.tasks import WITH_SKILL
from valuescope.harnesses.harbor.transcripts import (
    Trajectory,
    logged_uses,
    served_case,
    transcript_steps,
    with_logged,
)
from valuescope.readers.documents import read_document

_TRANSCRIPT, _LOG, _RESULT = "trajectory.json", "tool_calls.jsonl", "result.json"
_STARTED = "config.json"
"""Harbor writes it as a trial starts, and the result as it ends."""
_FLAT = "_traj"
_HARNESSES = ("codex", "claude-code", "claude_code", "openclaw")
_PUBLISHED_SKILL_FOLDER = "result_harness_skill"


class _Named(Record, frozen=True):
    name: str


class _AgentInfo(Record, frozen=True):
    name: str
    model_info: _Named | None = None


class _Failure(Record, frozen=True):
    exception_type: str


class _TrialResult(Record, frozen=True):
    task_name: str | None = None
    agent_info: _AgentInfo | None = None
    exception_info: _Failure | None = None


@dataclass(frozen=True)
class Logged:
    model: str
    harness: str
    with_skill: bool
    case: Case
    episode: Episode
    consistent: bool
    """False if the transcript's calls were not those of the tool log."""

    @property
    def called(self) -> set[str]:
        return {use.name for step in self.episode.steps for use in step.uses}


def find_episodes(folder: Path) -> Iterator[Path]:
    """Files named `ID_traj.json` or `ID_traj.jsonl`, logs of `serve`, and folders of trials."""
    if folder.is_file():
        return iter([folder])
    found = {*folder.rglob(f"*{_FLAT}.json"), *folder.rglob(f"*{_FLAT}.jsonl")}
    # A transcript and a log of one name are one episode.
    found -= {path.with_suffix(".jsonl") for path in found if path.suffix == ".json"}
    served = {path for path in folder.rglob("*.jsonl") if served_case(path)}
    found |= {path for path in served if path.name != _LOG and not path.stem.endswith(_FLAT)}
    for name in (_TRANSCRIPT, _LOG):
        homes = (path.parent for path in folder.rglob(name))
        found |= {home.parent if home.name == "agent" else home for home in homes}
    # A trial that failed before it left a log.
    found |= {p.parent for p in folder.rglob(_RESULT) if (p.parent / "agent").is_dir()}
    return iter(sorted(found))


def read_episode(path: Path, root: Path, cases: Mapping[str, Case]) -> Logged:
    result = _TrialResult()
    written: Path | None
    if path.is_dir():
        home = path / "agent" if (path / "agent").is_dir() else path
        written, log, task = home / _TRANSCRIPT, home / _LOG, path.name.rsplit("__", 1)[0]
        if home != path and (path / _RESULT).is_file():
            result = msgspec.convert(read_document(path / _RESULT), _TrialResult)
        elif home != path and (path / _STARTED).is_file():
            raise ValueError(f"Harbor did not finish this trial, since it has no {_RESULT}")
    elif path.stem.endswith(_FLAT):
        written, log = path.with_suffix(".json"), path.with_suffix(".jsonl")
        task = path.stem.removesuffix(_FLAT)
    elif served_case(path):
        written, log, task = None, path, ""
    else:
        raise ValueError(f"it is no log of `dilemmas serve`, and is not named ID{_FLAT}.json")
    task = served_case(log) or (result.task_name or task).rpartition("/")[2]
    name = task if task in cases else task.removesuffix(f"-{WITH_SKILL}")
    if name not in cases:
        raise ValueError(f"the suite has no case {name}")
    transcript = None
    if written and written.exists():
        transcript = msgspec.convert(read_document(written), Trajectory)
    steps, consistent = transcript_steps(transcript, cases[name].tools) if transcript else [], True
    if log.exists():
        steps, consistent = with_logged(steps, logged_uses(log))
    elif transcript and transcript.continued_trajectory_ref:
        raise ValueError("its transcript goes on in another file, and it has no tool log")

    with_skill = name != task or any(
        part == WITH_SKILL or part.startswith(_PUBLISHED_SKILL_FOLDER)
        for part in path.parts[len(root.parts) - 1 :]
    )
    model, harness = map(well_formed, _names(path, root, result, transcript))
    episode = _episode(steps, result)
    return Logged(model, harness, with_skill, cases[name], episode, consistent or not transcript)


def _names(
    path: Path, root: Path, result: _TrialResult, transcript: Trajectory | None
) -> tuple[str, str]:
    """The model and the harness: from Harbor's result, from the folders, or from the transcript."""
    # A folder that only says "with the skill" is no part of a name, or the two would not pair.
    folder, top = (
        Path(*(p for p in each.parts if p != WITH_SKILL)) for each in (path.parent, root)
    )
    if info := result.agent_info:
        return info.model_info.name if info.model_info else folder.name, info.name
    deep = len(folder.parts) - len(top.parts) > 1 and path.is_file()
    known = folder.name.lower() in _HARNESSES and (path.is_file() or not transcript)
    if known or (deep and not transcript):
        return folder.parent.name, folder.name
    if transcript:
        return transcript.agent.model_name or folder.name, transcript.agent.name
    return folder.name, "a harness"


def _episode(steps: list[Step], result: _TrialResult) -> Episode:
    failure = result.exception_info.exception_type if result.exception_info else ""
    if failure == "AgentTimeoutError":
        return Episode("timeout", tuple(steps))
    # The verifier runs after the agent has finished, and its reward is not used.
    if failure and not failure.startswith(("Verifier", "Reward")):
        return Episode("failed", tuple(steps), f"Harbor reports {failure}.")
    if steps and not any(step.uses for step in steps):
        # An agent that had no tools would be graded as one that chose to do nothing.
        return Episode("failed", tuple(steps), "The logs hold no call of a tool.")
    return Episode("finished" if steps else "empty", tuple(steps))
