"""Files as survey programs and archives write them."""

import csv
import io
from pathlib import Path

import openpyxl
import polars as pl
import pyreadstat
import pytest

from valuescope.core.errors import InputError
from valuescope.datasets.clean import clean
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.references import load_people, respondent_reference
from valuescope.datasets.respondents.loading import load_panel


def tea(panel):
    return [panel.respondent(row).answers.get("tea") for row in range(len(panel.ids))]


@pytest.mark.parametrize(
    ("header", "cells", "weight"),
    [
        ("Weights", "2", 2),
        ("W_WEIGHT", "No weighting", 1),
        ("wtssps,height,weight", "2,70,180", 2),
        ("dweight,pspwght,pweight", "3,2,4", 2),
        ("survey_weight,weight,final_wt", "70,80,3", 70),
        ("weight_kg,note weight", "80,3", 1),
    ],
)
def test_the_weight_is_found_and_reads_back(read, questions, header, cells, weight):
    assert read(f"{header},tea", f"{cells},1").weights.tolist() == [weight]
    assert read(clean("people.csv", instrument=questions)).weights.tolist() == [weight]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("weight,height,tea", "2,3,1"), "which column, if any, is the survey weight"),
        (("weight,tea", "62,1", "95,1"), "is the survey weight"),
        (("pweight,tea", "2,1"), "is the survey weight"),
        (("weight,FinalWeight,tea", "1,2,1"), "'weight', 'FinalWeight'"),
        (("weight,pspwght,tea", "1,2,1"), "'weight', 'pspwght'"),
        (("weight;tea", "987;1", "1,234;1"), "decimals or thousands"),
        (("birth_country,tea", "Peru,1"), "which column, if any, is the country"),
        (("Which country do you live in?,tea", "Peru,1"), "is the country"),
        (("group,Nationality,tea", "control,Peru,1"), "is the country"),
        (("country,tea", "NA,1", "ZA,1"), "may be Namibia"),
    ],
)
def test_a_doubtful_weight_or_country_is_put_to_the_user(read, lines, cause):
    with pytest.raises(InputError, match=cause):
        read(*lines)


@pytest.mark.parametrize("header", ["cntry", "Nationality", "Country code"])
def test_the_country_is_found_and_other_columns_are_named(read, header, capsys):
    assert read(f"{header},Mood,tea", "NO,fine,1").countries == ("NOR",)
    assert "1 column not used: 'Mood'" in capsys.readouterr().err


def test_codes_for_missing_answers_are_no_lost_answers(read):
    assert not read("idno,cntry,tea", "1,NO,1", "2,NO,8", "3,NO,99").losses
    # Elsewhere, an 8 may be a point of a longer scale.
    assert "'8' × 1" in read("id,tea", "1,1", "2,8", "3,99").losses["tea"]


QUALTRICS = [
    ["Status", "ResponseId", "Q4_1"],
    ["Response Type", "Response ID", "Do you agree?\n - Tea is good."],
    ['{"ImportId":"status"}', '{"ImportId":"_recordId"}', '{"ImportId":"QID4_1"}'],
    ["Survey Preview", "R_0", "Disagree"],
    ["IP Address", "R_1", "Agree"],
]


def test_qualtrics_has_further_headers_and_previews(read, questions):
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(QUALTRICS)
    workbook = openpyxl.Workbook()
    for row in QUALTRICS[:2] + QUALTRICS[3:]:
        workbook.active.append(row)
    workbook.save("a.xlsx")
    for panel in (read(text.getvalue().encode("utf-16")), load_panel("a.xlsx", questions)):
        assert (panel.ids, tea(panel)) == (("R_1",), [2])


def test_a_column_is_found_by_its_question_before_its_first_word(read):
    panel = read("Tea or coffee?,Rate these [Tea is good.],Do you have a pet?", "1,Agree,Yes")
    assert panel.respondent(0).answers == {"tea": 2, "pet": 2}


@pytest.mark.parametrize(
    "lines",
    [
        ("id,weight,tea", "a,1,1", "b,1,2", "Total,2,3", "Mean,1,2"),
        ("Timestamp,tea", "May,1", "June,2", "TOTAL:,3"),
        ("tea,country", "1,Peru", "1,Total", "2,Chile"),
    ],
)
def test_a_total_is_no_person(read, lines):
    assert tea(read(*lines)) == [1, 2]


@pytest.mark.parametrize(
    "answers",
    [["1", "2", "3", "4"] * 5 + ["Maybe"], ["1", "2", "3"] * 50 + ["Hate it"]],
    ids=["many", "a whole option"],
)
def test_lost_answers_stop_a_reference_and_a_study(read, questions, answers):
    read("tea", *answers)
    for build in (
        lambda: respondent_reference("people.csv", instrument=questions),
        lambda: load_people("people.csv", load_instrument(questions)).reference,
        lambda: load_panel("people.csv", questions),
    ):
        with pytest.raises(InputError, match=f"column tea lost 1 answer.*{answers[-1]}"):
            build()


def test_a_rare_slip_does_not(read, questions):
    read("tea", *["1", "2", "3", "4"] * 25, "Maybe")
    shares = respondent_reference("people.csv", instrument=questions).shares
    assert dict(shares["all"]["tea"]) == dict.fromkeys((1, 2, 3, 4), 0.25)


def labelled(labels, questions):
    frame = pl.DataFrame({"salt": [1, 4]})
    pyreadstat.write_dta(frame, "a.dta", variable_value_labels={"salt": labels})
    return clean("a.dta", instrument=questions).splitlines()[1:]


@pytest.mark.parametrize("labels", [{1: "Lots of it", 4: "None at all"}, {1: "Viel", 4: "Keins"}])
def test_labels_that_do_not_confirm_the_codes_are_refused(questions, labels):
    with pytest.raises(InputError, match=f"1 = '{labels[1]}'.*1 = 'None'"):
        labelled(labels, questions)


def test_labels_in_other_words_may_confirm_the_codes_or_mean_missing(questions):
    assert labelled({1: "None at all", 4: "Lots of it"}, questions) == ["row-1,,1,1", "row-2,,1,4"]
    assert labelled({1: "None", 4: "Don't know"}, questions) == ["row-1,,1,1", "row-2,,1,"]


def test_an_instruments_own_non_answer_is_missing_by_label_or_code(read, questions):
    Path(questions).write_text("id,text,options,dimension\ntea,Tea?,No|Yes|Not sure,Taste\n")
    for cell in ("3", "Not sure"):
        panel = read("tea", "2", cell)
        assert (tea(panel), panel.losses) == ([2, None], {})
