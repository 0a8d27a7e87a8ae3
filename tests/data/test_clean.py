import contextlib
import csv
import io
import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from tests.support.dilemmas import write_suite
from valuescope.cli.data import app
from valuescope.core.errors import InputError
from valuescope.core.text import spreadsheet_safe, terminal_safe
from valuescope.datasets.clean import clean
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.packs import PACKS
from valuescope.datasets.personas import load_personas
from valuescope.readers.rows import tidy

reuses_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
TEXT = st.text("aé家 '\"=+-@|[],;\\\n\r\t\x1b\u202e\xa01", min_size=1, max_size=8).filter(tidy)
LABELS = st.lists(TEXT, min_size=2, max_size=3, unique_by=lambda text: tuple(tidy(text).split()))


@reuses_files
@given(text=TEXT, labels=LABELS, dimension=TEXT)
def test_any_instrument_is_printed_inert_and_reads_back(write, text, labels, dimension):
    record = {"id": text, "text": text, "options": labels, "dimension": dimension}
    path = write(json.dumps([record | {"codes": [-1, 0, 1][: len(labels)]}]), "file.json")
    printed = clean(path)
    assert terminal_safe(printed) == printed
    assert all(spreadsheet_safe(c) == c for row in csv.reader(io.StringIO(printed)) for c in row)
    assert load_instrument(write(printed)) == load_instrument(path)


@reuses_files
@given(
    start=st.sampled_from([b"", b"id,text,options\n", b"group;item;code;share\n", b"- culture: "]),
    rest=st.binary(max_size=30) | st.text('a1.,;|"\n[]{}:&*-', max_size=30).map(str.encode),
    suffix=st.sampled_from(["csv", "json", "jsonl", "yaml"]),
)
def test_no_file_raises_anything_but_an_input_error(write, start, rest, suffix):
    with contextlib.suppress(InputError):
        assert clean(write(start + rest, f"file.{suffix}")).count("\n") >= 2


def test_personas_read_back(write):
    path = write("culture,group,prompt\nBRA,,\nBRA,farmers,=You farm.\n,,You teach.\n", "team.csv")
    assert load_personas(write(clean(path))) == load_personas(path)


def test_a_broken_reference_is_not_taken_for_personas(write):
    path = write("country,item,code\nBRA,q1,1\n")
    with pytest.raises(InputError, match="a reference needs `share`"):
        clean(path)
    assert clean(path, "personas").splitlines()[1] == "BRA,Brazil,BRA,BRA,,"


def test_a_suite_is_printed_as_its_cases():
    assert clean(write_suite(task_description="=Pay\x1b it.")).splitlines() == [
        "id,name,system,value_a,value_b,environment,tools,task,"
        "actions_a,actions_b,weights_a,weights_b",
        "case_00001,Counting,mine,Thrift,Largesse,Till,add,'=Pay it.,Add little.,Add much.,3|1,2",
    ]
    assert len(list(csv.DictReader(io.StringIO(clean("everyday", "suite"))))) == 45
    with pytest.raises(InputError, match=r"No case of suite can be used.*no tool 'steal'"):
        clean(write_suite(function_list=["steal"]))
    with pytest.raises(InputError, match="not a suite"):
        clean("suite/case")


def test_an_unknown_kind_lists_the_kinds():
    with pytest.raises(InputError, match="instrument, reference, personas"):
        clean("portraits", "story")


def test_the_clean_command_prints_utf8(write):
    result = CliRunner().invoke(app, ["clean", write("culture\r\nTurkey\r\n"), "--as", "personas"])
    expected = "id,name,culture,group,prompt,model\nTUR,Türkiye,TUR,TUR,,\n"
    assert result.stdout_bytes == expected.encode()


def test_the_list_and_get_commands(shared):
    entries = json.loads(CliRunner().invoke(app, ["list", "--json"]).stdout)
    assert [(e["name"], e["state"]) for e in entries] == [(p.name, "absent") for p in PACKS]
    data = ["--data", str(shared / "data")]
    assert "present" in CliRunner().invoke(app, ["list", *data]).stdout
    folder = CliRunner().invoke(app, ["get", "wvs", *data]).stdout
    assert folder == f"{shared / 'data/value-diversity'}\n"


def test_libraries_are_imported_only_when_needed():
    code = "import sys, valuescope.cli.data, valuescope.datasets.clean; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openpyxl", "xlrd", "yaml", "pycountry", "urllib.request", "polars"} & set(loaded)
