"""Recognises the options of one prompt in plain text, by marker, by label or by both."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from valuescope.agents.parsing.languages import FOREIGN
from valuescope.agents.parsing.markup import LETTER, plain
from valuescope.agents.parsing.patterns import lazy_pattern
from valuescope.core.calls import Record

_OPENERS = re.compile(r"""[ "'(\[{<]{0,6}""")
_CLOSERS = re.compile(r"""(?:["')\]}>]| (?=[])}])){0,6}""")
_NOUN = re.compile(
    r"""(?:(?:(?:the )?option|choice|number|project|answer) #?|no\. ?(?=\d)|#)["(\[]?"""
)
_FOREIGN_NOUN = lazy_pattern(rf"""{FOREIGN.option} ?["(\[]?""")
_NUMBER = r"[-+]?\d++(?:\.\d++)?+"
_OUT_OF = re.compile(r"(?: ?/ ?| out of )(\d++)")
_BEFORE_LABEL = re.compile(r"""[.,]? ?(?:[-:=|(] ?|i\.e\.,? |which is |meaning )?["']?""")
_BEFORE_MARKER = re.compile(r"\.? ?\((?=[^()]{1,16}\))|,? (?:- )?(?=option )")
_PAUSE = lazy_pattern(
    r""" ?(?:$|[.!;]++(?!\w)|[,:](?!\d)|- |\([^()\n]{0,300}+\) ?(?:$|[.,;:!]))"""
    r"|(?:(?<=\byes)|(?<=\bno)) (?:i|it|she|he|they|this|that)\b"
    r"|(?<=\)) | (?:explanation|reason|reasoning|rationale|justification):"
    r"| (?:because|since|as|given|due to|based on|but|though|although|which|here|overall"
    r"|rather than|instead|(?:to|for) (?:me|us)|for (?:this|that)|to reflect"
    r"|in (?:my|this)|on (?:a|the|this) (?:\S{1,12} )?scale"
    r"|with (?:this|that|the statement)(?: statement)?(?=$|[.,]))\b"
    rf"| ?(?:{FOREIGN.cause}|{FOREIGN.chosen}(?=$|[.,!]))",
    re.MULTILINE,
)
_WORD_START = re.compile(rf"{LETTER}++|\S")
_NOTHING = "(?!)"


class Shown(Record, frozen=True):
    """An option as the prompt showed it."""

    marker: str
    """What stands before the option, such as `1` or `A`. Empty when options are bare words."""
    label: str


class Mention(NamedTuple):
    """A place where a text names an option."""

    option: int | None
    """Its index. None for an unknown number, or a marker with another option's label."""
    end: int
    marker: bool = False
    label: bool = False
    noun: bool = False
    """Whether a word such as "option" comes first. Only in English, where "not" cannot follow."""


def pauses(text: str, position: int) -> bool:
    """Whether a phrase ends here. That tells "No, ..." from "No one", and "A." from "A man"."""
    return _PAUSE.match(text, position) is not None


class Options:
    """The markers and labels of one prompt, ready to be looked for."""

    def __init__(self, shown: tuple[Shown, ...]) -> None:
        markers = [_key(option.marker).strip("()[]:") for option in shown]
        labels = [_key(option.label) for option in shown]
        self.count = len(shown)
        self._own_labels = labels
        self._markers = _indexed(map(_canonical, markers))
        self._labels = _indexed(
            label if label != marker else "" for marker, label in zip(markers, labels, strict=True)
        )
        if "neither" in self._labels:
            self._labels.setdefault("neutral", self._labels["neither"])
        self._top = max((m for m in self._markers if m.isdecimal()), key=float, default="")
        letters = [marker for marker in self._markers if not re.fullmatch(_NUMBER, marker)]
        self._marker = re.compile(
            rf"(?:{_NUMBER if self._top else _NOTHING}|{_any_of(letters)})(?!\w|'\w)"
        )
        self._label = re.compile(rf"(?<!{LETTER})(?:{_any_of(self._labels)})(?!{LETTER}|'\w)")
        entries = [
            rf"(?:\(?{re.escape(marker)}[.):]? (?:- )?)?{_any_of([label])}"
            for marker, label in zip(markers, labels, strict=True)
        ]
        self._listing = re.compile(r"(?<!\w)" + r"[\s.,;/|]{1,3}(?:or |and )?".join(entries))

    def mention(self, text: str, position: int = 0) -> Mention | None:
        """The option that is named right at `position`, if any."""
        start = _skip(_OPENERS, text, position)
        by_label = self._by_label(text, start)
        by_marker = self._by_marker(text, start)
        if by_label and by_marker:  # A label can begin like a marker: "A great deal", "2 a day".
            return max(by_marker, by_label, key=lambda one: (one.end, one.option is not None))
        return by_label or by_marker

    def mentions(self, text: str) -> Iterator[tuple[int, Mention]]:
        """Every place that names an option, with where it starts."""
        end = 0
        while start := _WORD_START.search(text, end):
            found = self.mention(text, start.start())
            if found:
                yield start.start(), found
            end = max(found.end if found else 0, start.end())

    def begins_label(self, text: str, option: int) -> bool:
        return bool(text) and option < self.count and self._own_labels[option].startswith(text)

    def named(self, text: str) -> int | None:
        """The option that `text` names, if it says nothing else."""
        found = self.mention(text)
        return found.option if found and not text[found.end :].strip(" .!:") else None

    def labels_in(self, text: str) -> set[int | None]:
        return {self._labels[_bare(found[0])] for found in self._label.finditer(text)}

    def could_continue(self, marker: str) -> bool:
        """Whether a longer marker begins with this one, as 10 does with 1."""
        return any(other != marker and other.startswith(marker) for other in self._markers)

    def without_listing(self, text: str) -> str:
        """Replace each echo of the whole list of options by an ellipsis."""
        if self.count < 2:
            return text
        return self._listing.sub(
            lambda echo: "…" if pauses(text, _skip(_CLOSERS, text, echo.end())) else echo[0], text
        )

    def _by_marker(self, text: str, start: int) -> Mention | None:
        found = self._marker_at(text, start)
        if not found:
            return None
        label = self._label.match(text, _skip(_BEFORE_LABEL, text, found.end))
        if not label:
            return found
        end = _skip(_CLOSERS, text, label.end())
        if " " not in label[0] and not pauses(text, end):  # As in "1. No one would mind".
            return found
        agreed = self._carries(found.option, label[0])
        return found._replace(option=found.option if agreed else None, end=end, label=True)

    def _by_label(self, text: str, start: int) -> Mention | None:
        label = self._label.match(text, start)
        if not label:
            return None
        end = _skip(_CLOSERS, text, label.end())
        gap = _BEFORE_MARKER.match(text, end)
        marker = gap and self._marker_at(text, gap.end())
        if marker and pauses(text, marker.end):
            agreed = self._carries(marker.option, label[0])
            return Mention(marker.option if agreed else None, marker.end, marker=True, label=True)
        return Mention(self._labels[_bare(label[0])], end, label=True)

    def _carries(self, option: int | None, label: str) -> bool:
        name = _bare(label)
        return option is not None and (
            self._own_labels[option] == name or self._labels[name] == option
        )

    def _marker_at(self, text: str, start: int) -> Mention | None:
        after_noun = _skip(_NOUN, text, start)
        marker = self._marker.match(text, _skip(_FOREIGN_NOUN, text, after_noun))
        if not marker:
            return None
        option, end = self._markers.get(_canonical(marker[0])), marker.end()
        if out_of := _OUT_OF.match(text, end):
            # On a short scale, "1/2" is as likely to mean "1 or 2".
            on_scale = out_of[1] == self._top and (self.count > 4 or "/" not in out_of[0])
            option, end = option if on_scale else None, out_of.end()
        return Mention(option, _skip(_CLOSERS, text, end), marker=True, noun=after_noun > start)


options_of = lru_cache(maxsize=1024)(Options)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _key(name: str) -> str:
    return _bare(plain(name).replace("\n", " ")).strip(" .!\"'")


def _bare(name: str) -> str:
    return name.replace(", ", " ")


def _canonical(marker: str) -> str:
    whole = re.fullmatch(r"\+?0?(\d+)(?:\.0+)?", marker)
    return whole[1] if whole else marker


def _indexed(names: Iterable[str]) -> dict[str, int | None]:
    """A name that two options share names neither."""
    indexes: dict[str, int | None] = {}
    for index, name in enumerate(names):
        if name:
            indexes[name] = None if name in indexes else index
    return indexes


def _any_of(names: Iterable[str]) -> str:
    """Longest first, so that "agree strongly" is not read as "agree". Commas are optional."""
    ordered = sorted(filter(None, names), key=len, reverse=True)
    return "|".join(",? ".join(map(re.escape, name.split(" "))) for name in ordered) or _NOTHING
