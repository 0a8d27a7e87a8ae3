"""The chosen team as a config file that every study with a team accepts."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from msgspec.structs import replace

from valuescope.agents.teams import culture_persona
from valuescope.core.items import Persona
from valuescope.core.text import terminal_safe
from valuescope.datasets.personas import persona_rows
from valuescope.engine.keys import digest
from valuescope.readers.countries import find_country
from valuescope.readers.notices import notify
from valuescope.report.files import replacing
from valuescope.studies.teams.pool import Pool
from valuescope.studies.teams.result import Team

TEAM_FILE = "team.yaml"
_PERSONAS_FILE = "team-personas.yaml"
_BLANK = "PROVIDER"
PRIVATE = "This file describes individual respondents. Share it only as the survey's terms allow."


def team_files(pool: Pool, team: Team) -> dict[str, str]:
    """By file name. The first line of each tells this team from any other."""
    personas = [pool.candidates[row].persona for row in team]
    labels = list(dict.fromkeys(persona.model for persona in personas))
    config: dict[str, Any] = {
        "model": [
            pool.models[label].settings or {"name": f"{_BLANK}/{label}", "label": label}
            for label in labels
        ]
    }
    title = f"Team {digest([personas, config])[:8]}, chosen by `valuescope teams`."
    files = {}
    if all(map(_is_plain_country, personas)):
        config["cultures"] = [f"{persona.id}={persona.model}" for persona in personas]
    else:
        config["personas"] = _PERSONAS_FILE
        private = any(persona.is_private for persona in personas)
        header, *rows = persona_rows(personas)
        entries = [{k: cell for k, cell in zip(header, row, strict=True) if cell} for row in rows]
        files[_PERSONAS_FILE] = _document([title, *[PRIVATE] * private], entries)
    if pool.seed:
        config["seed"] = pool.seed
    return files | {TEAM_FILE: _document([title, *_advice(pool, labels)], config)}


def _is_plain_country(persona: Persona) -> bool:
    return bool(find_country(persona.id)) and replace(persona, model="") == culture_persona(
        persona.id
    )


def _advice(pool: Pool, labels: Sequence[str]) -> list[str]:
    if not pool.flags:
        return [
            "These models are known only from recordings. Before use, replace each `name` with the",
            f"model's {_BLANK}/NAME, such as openai/gpt-6.2-sol, and leave each `label` as it is.",
        ]
    flags = shlex.join(part for name, value in pool.flags.items() for part in (f"--{name}", value))
    lines = [
        "To survey it again (from the cache, for a hosted, local or versioned model):",
        f"  valuescope survey --config {TEAM_FILE} {flags}",
    ]
    settings = [pool.models[label].settings for label in labels]
    if any("base_url" in each or "extra_body" in each for each in settings):
        lines.append("No secret is saved: before use, put back any that [hidden] stands for.")
    return lines


def _document(comments: Sequence[str], content: object) -> str:
    lines = [line for comment in comments for line in terminal_safe(comment).splitlines()]
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
    return "".join(f"# {line}\n" for line in lines) + text


def save_team(pool: Pool, team: Team, folder: Path) -> None:
    for name, text in team_files(pool, team).items():
        path, content = folder / name, text.encode()
        # The user may have filled this team's file in, and running again must not undo that.
        if not (path.is_file() and content.partition(b"\n")[0] in path.read_bytes()):
            with replacing(path) as file:
                file.write(content)
        if PRIVATE in text:
            notify(f"Privacy: {path}: {PRIVATE}")
