"""What a paper is written from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from valuescope.engine.manifest import Manifest
from valuescope.results.analysis import Analysis


@dataclass(frozen=True)
class Source:
    """A run, or a part of an audit."""

    folder: Path
    manifest: Manifest
    analysis: Analysis
    """As the report shows it: without what could reveal a real person's answers."""
    settings: Sequence[str]
    """The names of those that decide its results."""
    name: str = ""
    """Of a part, such as `survey` or `after-survey`."""

    @property
    def title(self) -> str:
        return self.analysis.title + f" ({self.name})" * bool(self.name)

    def file_name(self, stem: str) -> str:
        return f"{self.name}-{stem}" if self.name else stem
