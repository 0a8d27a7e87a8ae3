"""How a user names and configures a harness."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from valuescope.settings.declaration import ONE_OR_MANY, Names

LOOP = "loop"
KNOWN = ("codex", "claude-code", "openclaw")
PLACEHOLDERS = ("model", "base_url", "prompt_file", "case_tool", "mcp_config")
PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z_]+)\}")


def _words(given: object) -> object:
    return shlex.split(given) if isinstance(given, str) else given


class Harness(BaseModel):
    """A known name, or a command template. A plain string is accepted for either."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: str
    command: Annotated[tuple[str, ...], BeforeValidator(_words)] = ()
    env: Names = ()
    """Names of the environment variables that it gets; never their values."""
    version: str | None = None
    """Stands for the files that the command names, and lets runs share its episodes."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        words = shlex.split(given)
        if len(words) < 2 and "/" not in given:
            return {"name": given.strip()}
        # `python agent.py` is better called agent than python.
        script = next((word for word in words[:2] if Path(word).suffix[1:].isalpha()), words[0])
        return {"name": Path(script).stem, "command": words}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.command and self.name not in (LOOP, *KNOWN):
            raise ValueError(
                f"name one of {', '.join((LOOP, *KNOWN))}, or give a command such as "
                "'./agent --model {model}'"
            )
        if self.name == LOOP and (self.command or self.env or self.version):
            raise ValueError(f"{LOOP} is valuescope's own loop, and takes no settings")
        if unknown := sorted(self.placeholders - set(PLACEHOLDERS)):
            known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
            raise ValueError(
                f"{{{unknown[0]}}} is not one of {known}. The prompt comes on standard input"
            )
        return self

    @property
    def placeholders(self) -> set[str]:
        return {name for word in self.command for name in PLACEHOLDER.findall(word)}


Harnesses = Annotated[tuple[Harness, ...], ONE_OR_MANY]
