"""Sections of a report, from blocks that a run may or may not have."""

from collections.abc import Mapping, Sequence

from valuescope.results.analysis import Block, Section, section


def filled_sections(blocks: Mapping[tuple[str, str], Sequence[Block | None]]) -> list[Section]:
    """By id and title. A section without a block is left out."""
    return [section(*heading, *own) for heading, own in blocks.items() if any(own)]
