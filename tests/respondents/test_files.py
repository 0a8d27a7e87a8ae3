import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pyreadstat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from valuescope.core.errors import InputError
from valuescope.core.respondents import DEMOGRAPHICS, Respondent
from valuescope.datasets.clean import clean
from valuescope.datasets.respondents.loading import load_panel, read_panel
from valuescope.readers import limits
from valuescope.readers.respondents import text_files
from valuescope.readers.respondents.files import open_source

CODES = "id,country,weight,tea,salt,pet\n7,BRA,0.5,1,4,2\n8,Zürich,2,4,,1\n"
PEOPLE = [
    Respondent("7", "BRA", 0.5, {"tea": 1, "salt": 4, "pet": 2}),
    Respondent("8", "Zürich", 2, {"tea": 4, "pet": 1}),
]
WORDS = (
    ';ID;Country;Weight;"tea: Is it; good?";salt How much;pet\n'
    "0;7.0;Brazil;0,5;Agree strongly;Lots;yes\n"
    '1;8;Zürich;2;strongly disagree;"Missing; Not available";No\n'
)


def people(panel):
    return [panel.respondent(row) for row in range(len(panel.ids))]


def frame():
    return pl.read_csv(CODES.encode())


@pytest.mark.parametrize(
    "content",
    [
        CODES.encode(),
        CODES.replace(",", "\t").encode("utf-16"),
        CODES.replace("\n", "\r\n").encode("utf-8-sig"),
        CODES.encode("cp1252"),
        f"Our survey\n\n{CODES},,,\n".encode(),
        CODES.replace("2\n", "2,\n").replace("1\n", "1,\n").encode(),
        CODES.replace("\n8", f"\n{CODES.splitlines()[0]}\n8").encode(),
        CODES.replace(",,", ",-2,").encode(),
        WORDS.encode(),
    ],
)
def test_any_form_of_csv_gives_the_same_people(read, content, capsys):
    assert people(read(content)) == PEOPLE
    assert "left out" not in capsys.readouterr().err


def test_a_file_read_in_parts_gives_the_same_people(read, monkeypatch):
    monkeypatch.setattr(text_files, "_PART_CHARACTERS", 1)
    assert people(read(WORDS.encode())) == PEOPLE


@pytest.mark.parametrize("name", ["a.sav", "a.dta", "a.xlsx", "a.csv"])
def test_each_format_is_read_alone_and_zipped(questions, name):
    pyreadstat.write_sav(
        frame().with_columns(pl.col("salt").fill_null(9)), "a.sav", missing_ranges={"salt": [9]}
    )
    pyreadstat.write_dta(frame(), "a.dta")
    workbook = openpyxl.Workbook()
    for row in [["Our survey"], [], frame().columns, *frame().rows()]:
        workbook.active.append(row)
    workbook.create_sheet("Notes").append(["Collected in May"])
    workbook.save("a.xlsx")
    Path("a.csv").write_text(CODES, "utf-8")
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write(name, f"data/{name}")
        archive.writestr(f"__MACOSX/._{name}", "")
        archive.writestr("terms.pdf", "")
    assert people(load_panel(name, questions)) == people(load_panel("a.zip", questions)) == PEOPLE

    for damaged in {name, "a.zip"} - {"a.csv"}:
        content = Path(damaged).read_bytes()
        Path(damaged).write_bytes(content[: len(content) // 2])
        with pytest.raises(InputError, match="damaged"):
            load_panel(damaged, questions)


def test_an_old_workbook_is_read():
    with open_source(Path(__file__).parents[1] / "data" / "reference.xls") as source:
        (position,) = source.locate(["code"]).values()
        assert source.read([position])[position].cells()[0] == "1"


def test_a_zip_of_an_unknown_version_is_refused(questions):
    member = zipfile.ZipInfo("a.csv")
    member.extract_version = 255
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr(member, CODES)
    with pytest.raises(InputError, match="cannot be unpacked"):
        load_panel("a.zip", questions)


def test_a_zip_of_two_tables_or_of_too_much_is_refused(questions, monkeypatch):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", CODES * 100)
    monkeypatch.setattr(limits, "RESPONDENTS_BYTES", 1_000)
    with pytest.raises(InputError, match="more than the limit"):
        load_panel("a.zip", questions)
    with zipfile.ZipFile("a.zip", "a") as archive:
        archive.writestr("b.csv", CODES)
    with pytest.raises(InputError, match=r"'a\.csv', 'b\.csv'"):
        load_panel("a.zip", questions)


def test_a_workbook_with_a_stray_far_cell_is_refused_before_it_fills_the_memory(questions):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["ZZ200000"] = "tea", 1
    workbook.save("a.xlsx")
    with pytest.raises(InputError, match="more than the limit"):
        load_panel("a.xlsx", questions)


def test_a_reversed_scale_is_read_by_its_labels(questions, capsys):
    labels = {"tea": {1: "Strongly disagree", 2: "Unsure", 4: "Strongly agree", 99: "Don't know"}}
    pyreadstat.write_dta(
        pl.DataFrame({"tea": [1, 4, 2, 99]}), "a.dta", variable_value_labels=labels
    )
    answers = [person.answers for person in people(read_panel("a.dta", questions, None))]
    assert answers == [{"tea": 4}, {"tea": 1}, {}, {}]
    assert "1 answer that fit no option: 'Unsure' × 1." in capsys.readouterr().err


def test_stata_text_that_is_not_utf8_is_read(questions):
    pyreadstat.write_dta(frame().with_columns(country=pl.lit("Z_rich")), "a.dta")
    Path("a.dta").write_bytes(Path("a.dta").read_bytes().replace(b"Z_rich", b"Z\xfcrich"))
    assert load_panel("a.dta", questions).countries == ("Zürich", "Zürich")


def test_unmatched_answers_are_reported_with_column_and_count(read, capsys):
    panel = read("tea,salt,pet", "Maybe,3,1", "Maybe,7,1", "Agree,2.5,1", "Don't know,2,1")
    assert [person.answers.get("tea") for person in people(panel)] == [None, None, 2, None]
    assert [person.answers.get("salt") for person in people(panel)] == [3, None, None, 2]
    notices = capsys.readouterr().err
    assert "column tea: left out 2 answers that fit no option: 'Maybe' × 2." in notices
    assert "column salt: left out 2 answers" in notices
    assert "Left out: 4 answers" in panel.note


def test_a_row_of_units_is_no_person_and_a_cell_may_span_lines(read, capsys):
    panel = read(
        "id;weight;tea", ";(factor);(code)", '1;2;"Strongly', 'agree"', "2;1;", "Source: ours;;"
    )
    assert people(panel) == [Respondent("1", "", 2, {"tea": 1}), Respondent("2", "", 1, {})]
    assert "left out 2 rows without an id or an answer" in capsys.readouterr().err


def test_rows_that_share_an_id_stay_apart(read, capsys):
    panel = read("id,tea", "5,1", "5,2", "5#2,3", ",4")
    assert panel.ids == ("5", "5#3", "5#2", "row-4")
    assert panel.codes[:, 0].tolist() == [1, 2, 3, 4]
    assert "repeated on 1 row" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"tea,salt\n", "no rows"),
        (b"tea,TEA\n1,1\n", "appears twice"),
        (b"a,b\n1,1\n", "no column for any item"),
        (b"tea,salt\n8,9\n", "no answer that fits"),
        (b"weight,tea\n1,1\n0,5,1\n", "line 3: there are more cells"),
        (b"id,tea,salt\n1,1,1\n2,1", "line 3: the file is cut short"),
        (b'id,tea\n"1,1\n2,1\n', "line 2: a quote opens"),
        (b"```\nid,tea\n1,1\n```\n", "code fence"),
        (b"weight,tea\nheavy,1\n", "the weight is 'heavy'"),
    ],
)
def test_a_fault_is_named(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_dimensions_are_needed_and_demographics_is_spelled_one_way(read, questions):
    assert [i.dimension for i in read(CODES).instrument.items] == ["Taste", "Taste", DEMOGRAPHICS]
    Path(questions).write_text("id,text,options\ntea,Tea?,No|Yes\n")
    with pytest.raises(InputError, match="no `dimension` for 'tea'"):
        load_panel("people.csv", questions)


def test_another_survey_is_not_taken_for_wave_7():
    Path("a.csv").write_text("id,country,weight,Q1,Q2\n1,BRA,1,1,2\n")
    with pytest.raises(InputError, match="--instrument"):
        load_panel("a.csv")


def test_clean_output_is_inert_and_reads_back(read, questions):
    panel = read(CODES.replace("7,BRA", "=A1,@home"))
    printed = clean("people.csv", instrument=questions)
    assert printed == CODES.replace("7,BRA", "'=A1,'@home")
    assert people(read(printed)) == people(panel)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rest=st.binary(max_size=30) | st.text('12a.,;"\n -', max_size=30).map(str.encode))
def test_any_bytes_give_valid_codes_or_an_input_error(read, rest):
    try:
        panel = read(b"id,weight,tea\n1,1,1\n" + rest)
    except InputError:
        return
    assert all(person.answers.get("tea") in (None, 1, 2, 3, 4) for person in people(panel))
    assert len(set(panel.ids)) == len(panel.codes)
