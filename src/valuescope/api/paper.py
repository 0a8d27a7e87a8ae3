"""Gathers what a paper is written from."""

from pathlib import Path

from valuescope import studies
from valuescope.auditing.design import AUDIT
from valuescope.engine.manifest import Manifest
from valuescope.models.spec import SAMPLING_SETTINGS
from valuescope.paper.source import Source
from valuescope.results.analysis import Analysis
from valuescope.settings.declaration import Config, Role, Setting

# Sampling is told with each model. The others only lead to a model, or to the parts of an audit.
_TOLD_ELSEWHERE = (*SAMPLING_SETTINGS, "judge_temperature", "api_slots", "parts")


def source(folder: Path, manifest: Manifest, analysis: Analysis, name: str = "") -> Source:
    declared = (each for kind in _configs(manifest.study) for each in kind.settings().values())
    settings = dict.fromkeys(each.name for each in declared if _is_told(each))
    return Source(folder, manifest, analysis, list(settings), name)


def _is_told(setting: Setting) -> bool:
    if setting.role is Role.RESOLVED:
        return setting.kinds == [str]  # Models have sentences of their own.
    deciding = setting.role in (Role.DESIGN, Role.VARIES, Role.FILE)
    return deciding and setting.name not in _TOLD_ELSEWHERE


def _configs(name: str) -> list[type[Config]]:
    if name == AUDIT:
        from valuescope.auditing.config import AuditConfig

        return [AuditConfig]
    study = studies.find(name)
    commands = (study.main, *study.commands.values(), *study.importers.values())
    return [study.config(command) for command in commands if command.protocol]
