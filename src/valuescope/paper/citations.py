"""The methods and data that a run used, and their BibTeX. An entry holds only what we know."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from valuescope.datasets.packs import PACKS, Pack
from valuescope.paper.latex_text import escape
from valuescope.paper.source import Source


class Work(NamedTuple):
    key: str
    short: str
    """How a sentence names it."""
    identifier: str
    """An arXiv number or a DOI."""
    method_of: Sequence[str] = ()
    """Studies, or data packs that bring a method of their own."""
    author: str = ""
    title: str = ""
    note: str = ""


# The same facts as under "Citations" in docs/papers.md.
WORKS = (
    Work(
        "xu-value-diversity",
        "Xu et al.",
        "2606.05985",
        ("survey", "teams", "vote"),
        "Xu and Zhang and Hoang and Li and Zhang",
        "Beyond Alignment: Value Diversity as a Collective Property in Multicultural Agent Systems",
    ),
    Work("ki-debate", "Ki et al.", "2505.24671", ("debate",), "Ki and others", note="Version 2"),
    Work("expertivs", "ExpertIVS", "2608.20355", ("people", "roundtable"), note="ExpertIVS"),
    Work(
        "liu-valueflow",
        "ValueFlow",
        "2602.08567",
        ("flow",),
        "Liu and Liu and Shen",
        note="ValueFlow, version 1",
    ),
    Work(
        "agent-valuebench",
        "Agent-ValueBench",
        "2605.10365",
        ("dilemmas", "generate"),
        note="Agent-ValueBench",
    ),
    Work(
        "angelopoulos-ppi",
        "Angelopoulos et al.",
        "2311.01453",
        ("judge", "estimate"),
        "Angelopoulos and others",
        note="PPI++",
    ),
    Work("han-portrait", "Han et al.", "2505.01015", ("value-portrait",), "Han and others"),
    Work("tao-map", "Tao et al.", "2311.14096", ("cultural-map",), "Tao and others"),
    Work("rao-normad", "Rao et al.", "2404.12464", (), "Rao and others", note="NormAd-ETI"),
    Work(
        "haerpfer-wvs7",
        "Haerpfer et al.",
        "10.14281/18241.20",
        (),
        "Haerpfer and others",
        "World Values Survey, Wave 7",
    ),
)

_SOFTWARE = "valuescope"
_HEAD = (
    "% These entries hold only what valuescope knows: often no full title, year or first names.\n"
    "% Complete them from their addresses before you submit.\n"
)


class UsedPack(NamedTuple):
    pack: Pack
    named: bool
    """Whether the settings name it. Otherwise its data came by way of a folder, file or run."""

    @property
    def key(self) -> str:
        return f"data-{self.pack.name}"


def methods_used(source: Source) -> list[Work]:
    packs = {each.pack.name for each in packs_used(source)}
    of_packs = [work for work in WORKS if not packs.isdisjoint(work.method_of)]
    return of_packs or [work for work in WORKS if source.manifest.study in work.method_of]


def packs_used(source: Source) -> Iterator[UsedPack]:
    settings = source.manifest.config
    values = [
        each.strip().lower()
        for name, value in settings.items()
        if name not in ("out", "data", "source", "run", "runs", "label", "packs")
        for each in (value if isinstance(value, list) else [value])
        if isinstance(each, str)
    ]
    own_files = {PurePath(value).stem for value in values if PurePath(value).suffix}
    words = set(re.findall(r"[\w/-]+", _method_text(source))) - own_files
    for pack in PACKS:
        names = {pack.name, *pack.aliases}
        if (named := not names.isdisjoint(values)) or names & words:
            yield UsedPack(pack, named)


def data_works(source: Source) -> list[Work]:
    """Those that a pack asks to be cited, and the survey behind a user's own Wave 7 file."""
    told = " ".join([_method_text(source), *(each.pack.citation for each in packs_used(source))])
    found = (work for work in WORKS if work.identifier in told or f"({work.short})" in told)
    return [work for work in found if work not in methods_used(source)]


def _method_text(source: Source) -> str:
    return " ".join(text for _, text in source.analysis.method)


def bibtex(sources: Sequence[Source]) -> str:
    works = (work for each in sources for work in (*methods_used(each), *data_works(each)))
    packs = {used.key: used.pack for each in sources for used in packs_used(each)}
    version = escape(sources[0].manifest.valuescope)
    entries = [
        _entry(_SOFTWARE, [("title", "{valuescope}"), ("note", f"Software, version {version}")]),
        *(_entry(work.key, _fields(work)) for work in dict.fromkeys(works)),
        *(_entry(key, _pack_fields(pack)) for key, pack in packs.items()),
    ]
    return "\n".join([_HEAD, *entries])


def _fields(work: Work) -> Iterator[tuple[str, str]]:
    yield from [("author", work.author), ("title", work.title and f"{{{work.title}}}")]
    if "/" in work.identifier:
        yield from [("doi", work.identifier), ("howpublished", f"doi:{work.identifier}")]
    else:
        yield from [("eprint", work.identifier), ("archivePrefix", "arXiv")]
        yield "howpublished", rf"\url{{https://arxiv.org/abs/{work.identifier}}}"
    yield "note", work.note


def _pack_fields(pack: Pack) -> Iterator[tuple[str, str]]:
    yield "howpublished", rf"\url{{{pack.source}}}, commit {escape(pack.commit)}"
    yield "note", f"Data. {escape(pack.citation)}"


def _entry(key: str, fields: Iterable[tuple[str, str]]) -> str:
    # Styles sort by `key` where there is no author.
    lines = [f"  {name} = {{{text}}},\n" for name, text in (("key", key), *fields) if text]
    return f"@misc{{{key},\n{''.join(lines)}}}\n"
