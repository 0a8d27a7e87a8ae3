import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from valuescope.core.errors import InputError
from valuescope.readers.documents import parse_json, read_document, read_json_lines
from valuescope.readers.yaml_text import parse_yaml


def test_yaml_converts_a_scalar_only_when_nothing_is_lost(write):
    text = "text: [Yes, No, NO, off, 010, 1.10, 1e3, 1:30, 2024-01-02, '7', !!str 8]\n"
    text += "typed: [7, -2, 0.5, true, FALSE, null]\n1: key\n"
    assert read_document(write(text, "config.yaml")) == {
        "text": ["Yes", "No", "NO", "off", "010", "1.10", "1e3", "1:30", "2024-01-02", "7", "8"],
        "typed": [7, -2, 0.5, True, False, None],
        "1": "key",
    }


def test_a_number_that_goes_to_a_server_is_a_number_however_it_is_spelled(write):
    text = "version: 1.10\nextra_body: {penalty: 1.10, more: {all: [1e-3, .5, +2, '1.0', 1.2.3]}}"
    assert read_document(write(text, "config.yaml")) == {
        "version": "1.10",
        "extra_body": {"penalty": 1.1, "more": {"all": [0.001, 0.5, 2, "1.0", "1.2.3"]}},
    }


@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
def test_a_no_break_space_is_a_space_in_yaml_but_stays_in_text(write, space):
    text = "draws:~3~# why\nmodel:\n~~-~name:~a\n    price: {input:~1,~output:~2}\ntext: Note~:~b\n"
    assert read_document(write(text.replace("~", space), "config.yaml")) == {
        "draws": 3,
        "model": [{"name": "a", "price": {"input": 1, "output": 2}}],
        "text": f"Note{space}:{space}b",
    }


def test_yaml_aliases_and_merges_work(write):
    text = "a: &base {x: 1, y: 2}\nb:\n  y: 3\n  <<: *base\n"
    assert read_document(write(text, "config.yaml"))["b"] == {"x": 1, "y": 3}


def test_a_document_is_decoded_like_a_table(write):
    assert read_document(write('{"a": "é", "b": 1.5}'.encode("utf-16"), "x")) == {
        "a": "é",
        "b": 1.5,
    }


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)
ALIAS_CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 200))
REFUSED = {
    "twice.yaml": ("a: 1\nb: 2\na: 3\n", "line 3: the key 'a' appears twice"),
    "twice.json": ('[{"id": "q7", "a": 1, "a": 2}]', "'a' appears twice .*id: q7"),
    "bomb.yaml": (ALIAS_BOMB, "aliases expand"),
    "chain.yaml": (ALIAS_CHAIN, "limit of 100 levels"),
    "cycle.yaml": ("&a [*a]", "names no complete value"),
    "deep.yaml": ("[" * 100_000, "limit of 100 levels"),
    "deep.json": ("[" * 100_000, "limit of 100 levels"),
    "just-too-deep.json": ("[" * 101 + "]" * 101, "limit of 100 levels"),
    "tag.yaml": ("a: !!python/name:print\n", "line 1: the tag"),
    "two.yaml": ("a: 1\n---\na: 2\n", "line 2: a second document"),
    "tab.yaml": ("a:\n\tb: 1\n", "line 2: .*not tabs"),
    "colon.yaml": ("a: 1\nb: Rate this: now\n", "line 2: .*has a colon"),
    "comma.yaml": ("- {text: Yes, please}\n", "'please' has no value"),
    "switch.yaml": ("extra_body: {think: no}", "'no' goes to a server, and is ambiguous"),
    "decimal-comma.yaml": (
        "extra_body:\n  eps: 0,5",
        "line 2: '0,5' goes to a server, and is ambiguous",
    ),
    "comma.json": ('{"a": 1,\n}', "remove the comma"),
    "comment.json": ("// note\n{}", "line 1: .*no comments"),
    "empty.json": ("", "is empty"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_wrong_document_is_refused(write, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read_document(write(content, name))


def test_json_lines_reports_bad_lines_and_goes_on(write):
    content = b'\xef\xbb\xbf{"a": 1}\r\n\n{"a": \n{"a": "\xc3\n' + '{"a": "x\u2028y"}'.encode()
    lines = list(read_json_lines(write(content, "run.jsonl")))
    assert [(line.number, line.value, bool(line.error)) for line in lines] == [
        (1, {"a": 1}, False),
        (3, None, True),
        (4, None, True),
        (5, {"a": "x\u2028y"}, False),
    ]


WORDS = st.text("abNoY01.: -#é", max_size=6).map(lambda text: f"{text}x".strip())
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=10,
)


@given(DOCUMENTS)
def test_what_other_libraries_write_reads_back(document):
    assert parse_yaml(yaml.safe_dump(document), "x") == document
    assert parse_json(json.dumps(document), "x") == document
