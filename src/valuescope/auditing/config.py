"""The settings of an audit."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field, field_validator

from valuescope.agents.judges import JudgedConfig
from valuescope.auditing.parts import PACKS, PARTS, Preset
from valuescope.engine.config import NameOrFile, Names, setting_name
from valuescope.results.phrases import listed

_OF_THE_WHOLE = ("model", "out", "budget", "fresh", "config")


class AuditConfig(JudgedConfig):
    files: ClassVar[tuple[str, ...]] = (
        *JudgedConfig.files,
        "respondents",
        "with_persona",
        "with_skill",
    )

    preset: Preset = "quick"
    packs: Names = ()
    respondents: NameOrFile | None = None
    only: Names = ()
    parts: dict[str, dict[str, Any] | Literal[False]] = Field(default_factory=dict)
    """A part's own settings, laid over the preset's; or false to leave it out."""

    with_prompt: str | None = Field(default=None, min_length=1)
    with_persona: NameOrFile | None = None
    with_skill: NameOrFile | None = None
    with_peer: str | None = Field(default=None, min_length=1)

    thresholds: Any = None
    """Kept for `compare`."""

    @field_validator("packs")
    @classmethod
    def _known_packs(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        names = {name.lower() for name in given}
        if names - set(PACKS):
            raise ValueError(f"an audit can use {listed(list(PACKS))}")
        return tuple(sorted(names))

    @field_validator("only", "parts")
    @classmethod
    def _known_parts(cls, given: Any) -> Any:
        if set(given) - set(PARTS):
            raise ValueError(f"the parts are {listed(list(PARTS), len(PARTS))}")
        return given

    @field_validator("parts", mode="before")
    @classmethod
    def _bare_names_are_wanted(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            raise ValueError("write each part with its settings, as in `dilemmas: {draws: 3}`")
        parts: dict[str, Any] = {}
        for name, own in given.items():
            if isinstance(own, Mapping):
                parts[name] = {setting_name(str(key)): value for key, value in own.items()}
                if taken := [key for key in _OF_THE_WHOLE if key in parts[name]]:
                    raise ValueError(f"{taken[0]} is set for the whole audit, and not for {name}")
            elif own is None or isinstance(own, bool):
                parts[name] = own is not False and {}
            else:
                raise ValueError(f"{name} takes its settings by name, or false")
        return parts

    def _outside_design(self) -> set[str]:
        return {*super()._outside_design(), "thresholds"}
