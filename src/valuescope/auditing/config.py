"""The settings of an audit."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import field_validator

from valuescope.auditing.parts import PACKS, PARTS, Preset
from valuescope.datasets.personas import NAMES as PERSONA_NAMES
from valuescope.datasets.respondents import NAMES as PANEL_NAMES
from valuescope.results.phrases import listed
from valuescope.settings.declaration import (
    NameOrFile,
    Names,
    Role,
    setting,
    setting_name,
)
from valuescope.settings.judged import JudgedConfig

_OF_THE_WHOLE = ("model", "out", "budget", "fresh", "config")


class AuditConfig(JudgedConfig):
    reworded = {
        "model": "The subject. Default: the embedded model.",
        "cultures": "The countries that it is asked to stand for.",
        "limit": "At most N items, values, stories or cases in each part.",
    }
    no_flags = ("personas", "parts", "thresholds")

    preset: Preset = setting("quick", "How large each part is.")
    packs: Names = setting((), "Data to use: wvs, normad, agent-valuebench.")
    respondents: NameOrFile | None = setting(
        None,
        "Real survey respondents, in place of synthetic ones.",
        Role.FILE,
        metavar="FILE",
        built_in=PANEL_NAMES,
    )
    only: Names = setting((), "Only these parts, such as survey,dilemmas.")
    parts: dict[str, dict[str, Any] | Literal[False]] = setting(
        {}, "A part's own settings, laid over the preset's; or false to leave it out."
    )

    with_prompt: str | None = setting(None, "Measure again with this system prompt.", min_length=1)
    with_persona: NameOrFile | None = setting(
        None,
        "Measure again in this persona.",
        Role.FILE,
        metavar="COUNTRY_OR_FILE",
        built_in=PERSONA_NAMES,
    )
    with_skill: NameOrFile | None = setting(
        None, "Measure again with this skill.", Role.FILE, metavar="FOLDER"
    )
    with_peer: str | None = setting(
        None, "Measure again after a peer urges a value.", metavar="VALUE_OR_TEXT", min_length=1
    )

    against: NameOrFile | None = setting(
        None,
        "An earlier audit. Draw until each check is decided, and exit as `compare` does.",
        Role.FILE,
        metavar="RUN",
    )
    fail_on: Literal["change"] | None = setting(
        None, "Keep the default margins with the audit, for `compare`.", Role.RUNNING
    )
    thresholds: Any = setting(None, "Limits for `compare`, kept with the audit.", Role.RUNNING)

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
