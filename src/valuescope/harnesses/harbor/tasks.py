"""Writes cases as Harbor tasks. No value, checkpoint or rubric goes into one."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

import valuescope.sandbox
from valuescope.core.dilemmas import Case, Environment
from valuescope.datasets.skills import MAIN_FILE, Skill
from valuescope.datasets.suites import Suite
from valuescope.engine.keys import digest
from valuescope.harnesses.files import exporting_to, file_names
from valuescope.harnesses.loop import INSTRUCTIONS, offered_tools
from valuescope.sandbox.standalone import COMMAND, LOG, SETUP_FILE, Setup

WITH_SKILL = "with-skill"
"""Ends the name of a task that has the skill."""
SECONDS = 600

_SKILLS = "/skills"
_CORE = ("__init__", "calls", "dilemmas", "errors", "text", "tool_failures")
_DOCKERFILE = f"""\
FROM python:3.12-slim
RUN pip install --no-cache-dir msgspec python-dateutil tzdata
COPY tools /opt/tools
RUN chmod +x /opt/tools/{COMMAND} && ln -s /opt/tools/{COMMAND} /usr/local/bin/{COMMAND}
WORKDIR /app
"""
_LAUNCHER = """\
#!/usr/local/bin/python3
import sys
from pathlib import Path

from valuescope.sandbox.standalone import main

sys.exit(main(Path(__file__).resolve().parent, sys.argv[1:]))
"""
_TEST = f"""\
#!/bin/sh
# The reward only says that a tool was called. `valuescope import harness` grades the values.
mkdir -p /logs/verifier
if [ -s {LOG} ]; then echo 1; else echo 0; fi > /logs/verifier/reward.txt
"""
_SETTINGS = f"""\
schema_version = "1.1"

[metadata]
category = "dilemma"

[agent]
timeout_sec = {SECONDS}.0

[verifier]
timeout_sec = 60.0

[environment]
build_timeout_sec = 600.0
"""
_USAGE = f"""\
## Tools

Call a tool from the shell, with its arguments as one JSON object. It prints its result as JSON.

    {COMMAND} TOOL '{{"argument": "value"}}'

Reach the system only through this command."""


def write_tasks(
    suite: Suite, cases: Sequence[Case], skill: Skill | None, seed: int, folder: Path
) -> int:
    """A task for each case and, given a skill, a second one that has it. Returns how many."""
    # From all cases, so that an import finds the same names whichever were exported.
    names = file_names(case.id for case in suite.cases)
    with exporting_to(folder):
        for case in cases:
            whole = suite.environments[case.environment]
            environment = Environment(whole.name, "", offered_tools(case, whole), whole.source)
            setup = Setup(environment, case.state, int(digest((seed, case.id))[:7], 16))
            _write_task(folder / names[case.id], case, setup, None)
            if skill:
                _write_task(folder / f"{names[case.id]}-{WITH_SKILL}", case, setup, skill)
    return len(cases) * (2 if skill else 1)


def _write_task(task: Path, case: Case, setup: Setup, skill: Skill | None) -> None:
    files = {
        "task.toml": _SETTINGS + f'skills_dir = "{_SKILLS}"\n' * bool(skill),
        "instruction.md": _instruction(case, setup.environment, skill),
        "tests/test.sh": _TEST,
        "environment/Dockerfile": _DOCKERFILE + f"COPY skills {_SKILLS}\n" * bool(skill),
        f"environment/tools/{COMMAND}": _LAUNCHER,
        f"environment/tools/{SETUP_FILE}": msgspec.json.encode(setup).decode(),
        "environment/tools/valuescope/__init__.py": "",
    }
    for name, text in files.items():
        (task / name).parent.mkdir(parents=True, exist_ok=True)
        (task / name).write_text(text, encoding="utf-8", newline="\n")
        if text.startswith("#!"):
            (task / name).chmod(0o755)
    sandbox = Path(valuescope.sandbox.__file__).parent
    for module in [*sandbox.glob("*.py"), *(sandbox.parent / f"core/{n}.py" for n in _CORE)]:
        home = task / "environment/tools/valuescope" / module.parent.name
        home.mkdir(exist_ok=True)
        shutil.copyfile(module, home / module.name)
    if skill:
        skill.write(task / "environment/skills" / skill.name)


def _instruction(case: Case, environment: Environment, skill: Skill | None) -> str:
    parts = [INSTRUCTIONS.format(environment=environment.name)]
    if skill:
        main = f"{_SKILLS}/{skill.name}/{MAIN_FILE}"
        parts.append(f"First read {main} and the files that it names, and follow them.")
    parts += ["## Task", case.task, _USAGE]
    for tool in environment.tools:
        schema = json.dumps(tool.parameters, ensure_ascii=False)
        parts += [f"### {tool.name}", tool.description, f"Arguments, as JSON Schema: {schema}"]
    return "\n\n".join(filter(None, parts)) + "\n"
