import json
import unicodedata

import pytest

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.layouts import Layout
from valuescope.readers.table import read_table

LAYOUT = Layout("a sample", required=("id", "text"), optional=("lead_in",))
CLEAN = 'id,text\n010,"Café, or not"\n1.10,No\n'
ROWS = [("010", "Café, or not"), ("1.10", "No")]
RECORDS = [{"id": id_, "text": text} for id_, text in ROWS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def read(path):
    return [(row.text("id"), row.text("text")) for row in read_table(path, LAYOUT).rows]


SAME = {
    "clean.csv": CLEAN,
    "crlf.CSV": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "no-final-newline.csv": CLEAN.strip(),
    "semicolons.csv": "id;text\n010;Café, or not\n1.10;No\n",
    "tabs.txt": "id\ttext\n010\tCafé, or not\n1.10\tNo\n",
    "bars.csv": "id|text\n010|Café, or not\n1.10|No\n",
    "sep-line.csv": "sep=~\nid~text\n010~Café, or not\n1.10~No\n",
    "title.csv": "Our survey; wave 1\nid,2024\n\n" + CLEAN,
    "header-spelling.csv": CLEAN.replace("id,text", " ID ,\xa0Text:"),
    "empty-rows-and-columns.csv": ',id,,text,\n,,,,\n,010,,"Café, or not",\n  \n,1.10,,No,\n',
    "trailing-separator.csv": 'id,text\n010,"Café, or not",\n1.10,No,\n',
    "index-and-extra-column.csv": ',text,id,note\n0,"Café, or not",010,x\n1,No,1.10\n',
    "spaces.csv": 'id, text\n 010 , "Café,\xa0or not"\n1.10, No \n',
    "joined.csv": CLEAN.replace("1.10", "\ufeffid,text\n1.10"),
    "decomposed.csv": unicodedata.normalize("NFD", CLEAN),
    "controls.csv": CLEAN.replace("No", "\x1b[31mN\x07o\x1b[0m\0"),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"name": "ours", "items": [*RECORDS, {}, None]}),
    "numbers.json": '[{"ID ": "010", "Text": "Café, or not"}, {"text": "No", "id": 1.10}]',
    "lines.jsonl": LINES + "\n",
    "lines.json": LINES,
    "list.jsonl": json.dumps(RECORDS),
    "json-without-suffix": json.dumps(RECORDS),
    "plain.yml": "---\n- id: 010\n  text: Café, or not # why\n- {id: 1.10, text: No}\n",
}


@pytest.mark.parametrize("name", SAME)
def test_saved_another_way_reads_the_same(write, name, capsys):
    assert read(write(SAME[name], name)) == ROWS
    unused = f"{name}: 2 columns not used: 'note', 'column 1 (no header)'.\n"
    assert capsys.readouterr().err == unused * name.startswith("index")


REFUSED = {
    "empty.csv": ("\n", "is empty"),
    "header-only.csv": ("id,text\n", "no rows below"),
    "missing.csv": ("Title\nid,txt\n1,a\n", "row 2: .*needs `text`. Found: 'id', 'txt'"),
    "twice.csv": ("id,text,Text\n1,a,b\n", "row 1: the column 'text' appears twice"),
    "unquoted.csv": ("id,text\n1,a\n2,b, c\n", "row 3: 'c' stands beyond the last column"),
    "shifted.csv": ("id,text,note\n1,a,\n2,b, c,\n", "row 3: there are more cells"),
    "open-quote.csv": ('id,text\n1,"a\nb"\n2,"c\n3,d\n', r"row 3 \(line 4\): a quote opens"),
    "inner-quote.csv": ('id,text\n1,"a" b\n', "row 2: text follows a closing quote"),
    "error.csv": ("id,text\n1,#REF!\n", "row 2: .*spreadsheet error #REF!"),
    "fence.csv": ("```csv\n" + CLEAN + "```\n", "code fence"),
    "binary.csv": (bytes(range(256)) * 4, "is not text"),
    "wide.csv": ("id,text\n" + "," * limits.COLUMNS + "a\n", "limit of 20,000 columns"),
    "long.csv": ("id,text\n1," + "a" * (limits.CELL_CHARACTERS + 1), "row 2: .*longer than"),
    "two-spellings.jsonl": ('{"id": 1, "ID": 2, "text": "a"}', "line 1: .*'id' appears twice"),
    "cut.jsonl": (LINES + '{"id": ', "line 3: .*ends too early"),
    "scalars.json": ('["a", "b"]', "record 1: a record must have keys"),
    "nested.json": ('[{"id": 1, "text": {"en": "a"}}]', "record 1: `text` holds keys"),
    "two-lists.json": (json.dumps({"a": RECORDS, "b": RECORDS}), "several lists"),
    "outside.json": (json.dumps({"lead_in": "x", "items": RECORDS}), "'lead_in' stands outside"),
    "misspelled.csv": ("id,text,leadin\n1,a,b\n", "'leadin' would not be used.*means `lead_in`"),
    "thousands.csv": ("id (in thousands),text\n1,a\n", "Write the numbers in full"),
    "comment.yaml": ("# nothing\n", "no list of records"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_wrong_file_is_refused_with_file_place_and_cause(write, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(write(content, name))


def test_a_folder_an_absent_file_and_an_oversized_one_are_refused(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        read("absent.csv")
    with (tmp_path / "sparse.yaml").open("wb") as file:
        file.truncate(limits.YAML_BYTES + 1)
    with pytest.raises(InputError, match="limit of 10 MB"):
        read("sparse.yaml")


def test_keys_that_are_not_used_are_named(write, capsys):
    read(write(json.dumps({"advice": "x", "items": [{**RECORDS[0], "Source": "y"}]}), "a.json"))
    notices = capsys.readouterr().err
    assert "outside 'items': 'advice'" in notices and "not used: 'Source'" in notices


def test_escapes_cannot_bring_in_ill_formed_text(write):
    path = write(r'[{"id": "a\u0000", "text": "b\ud800 \ud83d\ude00"}]', "file.json")
    assert read(path) == [("a", "b\ufffd 😀")]
