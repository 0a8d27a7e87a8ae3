"""The studies. Each is a folder whose `__init__` declares a `STUDY`, and nothing else lists them.

A declaration names its parts as `module:name`, so that listing the studies loads none of them.
"""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from valuescope.core.errors import InputError

if TYPE_CHECKING:
    from valuescope.engine.protocol import StudyProtocol
    from valuescope.engine.records import Records
    from valuescope.results.analysis import Analysis, Finding
    from valuescope.results.measures import Results
    from valuescope.settings.declaration import Config


@dataclass(frozen=True)
class Command:
    """One way to make a run."""

    summary: str
    config: str = ""
    protocol: str = ""
    """Takes the config, and returns a `StudyProtocol`."""
    fixed: Mapping[str, str] = field(default_factory=dict)
    """Settings that the command's name stands for."""
    prepare: str = ""
    """Takes the settings as they were given, and returns those to use."""


@dataclass(frozen=True)
class Study:
    package: str
    main: Command
    """Without a protocol, it only gathers the `commands`."""
    commands: Mapping[str, Command] = field(default_factory=dict)
    importers: Mapping[str, Command] = field(default_factory=dict)
    """By the kind that `valuescope import` takes."""

    measure: str = "measures:measure"
    """From `Records` to `Results`."""
    findings: str = "findings:findings"
    report: str = "report:report"
    """From `Results` to an `Analysis`, to which the findings and `metrics.csv` are added."""
    kinds: Mapping[str, str] = field(default_factory=dict)
    """For a run that stores such an input, the module with those three functions in their place."""
    joined: str = ""
    """Takes that and the `Records`, and adds the analysis of what else an imported run holds."""
    comparable: bool = True

    tools: str = ""
    """A list of further commands, which make no run."""
    functions: Mapping[str, str] = field(default_factory=dict)
    """What else `valuescope` exports for it."""
    offers: Mapping[str, str] = field(default_factory=dict)
    """What other studies may use of it. They never import it."""
    section: str = "Studies"
    """Of `valuescope --help`."""

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    def load(self, part: str) -> Any:
        module, _, name = part.partition(":")
        return getattr(import_module(f"{self.package}.{module}"), name)

    def command(self, name: str = "") -> Command:
        if name in self.commands:
            return self.commands[name]
        if name or not self.main.protocol:
            names = ", ".join(self.commands)
            raise InputError(f"{self.name} has no command '{name}'. It has {names}.")
        return self.main

    def config(self, command: Command) -> "type[Config]":
        kind: type[Config] = self.load(command.config)
        return kind

    def protocol(self, command: Command, settings: Mapping[str, Any]) -> "StudyProtocol[Any]":
        from valuescope.settings.loading import configure

        settings = self.load(command.prepare)(settings) if command.prepare else settings
        config = configure(self.config(command), {**settings, **command.fixed})
        protocol: StudyProtocol[Any] = self.load(command.protocol)(config)
        return protocol

    def results(self, records: "Records") -> "Results":
        kind = next((name for name in self.kinds if records.has_input(name)), "")
        results: Results = self._part("measure", kind)(records)
        results.kind = kind
        return results

    def _part(self, name: str, kind: str) -> Any:
        return self.load(f"{self.kinds[kind]}:{name}" if kind else getattr(self, name))

    def findings_of(self, results: "Results") -> "list[Finding]":
        return [each for each in self._part("findings", results.kind)(results) if each]

    def analyse(self, records: "Records") -> "Analysis":
        """Reads only what the run stored."""
        analysis = self.analysis_of(self.results(records))
        return self.load(self.joined)(analysis, records) if self.joined else analysis

    def analysis_of(self, results: "Results") -> "Analysis":
        report: Analysis = self._part("report", results.kind)(results)
        return replace(
            report,
            findings=self.findings_of(results),
            sections=[each for each in report.sections if each.blocks],
            tables={"metrics": results.table(), **report.tables},
            results=results,
        )


def names() -> list[str]:
    return sorted(entry.name for entry in pkgutil.iter_modules(__path__) if entry.ispkg)


def find(name: str) -> Study:
    study: Study = import_module(f"{__name__}.{name}").STUDY
    return study


def every() -> list[Study]:
    return list(map(find, names()))


def offered(study: str, name: str) -> Any:
    return find(study).load(find(study).offers[name])


def config_of(words: str) -> "type[Config]":
    """`words` are those of the command line, as in `flow beta`."""
    name, _, command = words.partition(" ")
    return find(name).config(find(name).command(command))


def protocol_of(words: str, settings: Mapping[str, Any]) -> "StudyProtocol[Any]":
    name, _, command = words.partition(" ")
    return find(name).protocol(find(name).command(command), settings)
