"""Between text and tokens, in such a way that only the chat template can write control tokens."""

import json
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from valuescope.core.errors import InputError
from valuescope.core.text import well_formed

# A Unicode noncharacter. It breaks up control tokens in messages until the template has run.
_MARK = "\ufdd0"
_MARKED = re.compile(f"{_MARK}({_MARK}?)")
# Qwen's <tool_call> and <think> steer the model, although its tokenizer does not call them special.
_TAG = re.compile(r"<.+>|\[.+\]")
_REMEMBERED_TURNS = 1024


class Vocabulary:
    def __init__(self, folder: Path, name: str, switches: Iterable[str] = ()) -> None:
        """`switches` are plain words that the template would take for commands."""
        if not (folder / "tokenizer.json").is_file():
            raise InputError(f"{name} has no tokenizer.json. Saving it with transformers adds one.")
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # tokenizers raises plain exceptions.
        except Exception as error:
            raise InputError(f"Cannot read the tokenizer.json of {name}: {error}") from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        added = self._tokenizer.get_added_tokens_decoder()
        self._controls: dict[int, str] = {
            token: each.content
            for token, each in added.items()
            if each.special or _TAG.fullmatch(each.content)
        }
        self._control = _any_of(self._controls.values())
        steering = _any_of([*self._controls.values(), *switches])
        self._control_start = re.compile(f"(?={steering.pattern}).", re.DOTALL)
        # The tokenizer splits at these before all else, and then reads each part alone.
        self._split = _any_of(each.content for each in added.values() if not each.normalized)
        looks_around = any(each.lstrip or each.single_word for each in added.values())
        self._turn_starts = set() if looks_around else set(self._controls.values())
        self._encode_turn = lru_cache(_REMEMBERED_TURNS)(self._encode_whole)
        self._extensions: dict[str, list[int]] = {}

    def escape(self, value: Any) -> Any:
        """Make text, or all the text in a JSON value, safe to put into the template."""
        if isinstance(value, dict):
            return {self.escape(key): self.escape(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.escape(inner) for inner in value]
        if not isinstance(value, str):
            return value
        text = well_formed(value).replace(_MARK, 2 * _MARK)
        return self._control_start.sub(rf"\g<0>{_MARK}", text)

    def encode(self, text: str) -> list[int]:
        """The tokens of what the template wrote, in which escaped text is plain text.

        Prompts repeat their personas and items, so the tokens of recent turns are remembered.
        """
        cuts = [each.start() for each in self._split.finditer(text) if each[0] in self._turn_starts]
        turns = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
        return list(chain.from_iterable(map(self._encode_turn, turns)))

    def _encode_whole(self, text: str) -> list[int]:
        if _MARK not in text:
            return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
        tokens: list[int] = []
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        run: list[int] = []
        run_start = 0
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            if token in self._controls and self._controls[token] in text[start:end]:
                tokens += [*self._unescaped(text[run_start:start], run), token]
                run, run_start = [], end
            else:
                run.append(token)
        return tokens + self._unescaped(text[run_start:], run)

    def encode_each(self, text: str, endings: list[str]) -> list[list[int]]:
        """The tokens of the text with each ending. No token merges across a control token."""
        cut = max((found.start() for found in self._control.finditer(text)), default=0)
        whole, tail = self.encode(text), self.encode(text[cut:])
        head = whole[: len(whole) - len(tail)]
        if head + tail != whole:
            head, cut = [], 0
        return [head + self.encode(text[cut:] + ending) for ending in endings]

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=False))

    def token(self, spelling: str) -> int | None:
        token: int | None = self._tokenizer.token_to_id(spelling)
        return token

    def as_json(self) -> str:
        return str(self._tokenizer.to_str())

    def starting_with(self, tokens: list[int]) -> list[int]:
        """Every single token whose text starts with the text of these."""
        start = "".join(self._tokenizer.id_to_token(token) or "" for token in tokens)
        if start not in self._extensions:
            self._extensions[start] = sorted(
                token
                for spelling, token in self._tokenizer.get_vocab().items()
                if spelling.startswith(start)
            )
        return self._extensions[start]

    def _unescaped(self, text: str, tokens: list[int]) -> list[int]:
        if _MARK not in text:
            return tokens
        return list(self._plain.encode(_MARKED.sub(r"\1", text), add_special_tokens=False).ids)

    @cached_property
    def _plain(self) -> Tokenizer:
        """The same tokenizer, without control tokens."""
        settings = json.loads(self._tokenizer.to_str())
        settings["added_tokens"] = []
        return Tokenizer.from_str(json.dumps(settings))


def _any_of(spellings: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)")
