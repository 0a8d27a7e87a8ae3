import csv
import dataclasses
import io
import json
import re
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from statistics import mean

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from valuescope.core.errors import InputError
from valuescope.datasets import packs
from valuescope.datasets.clean import clean
from valuescope.datasets.cultural_groups import GROUPS, groups_by_country
from valuescope.datasets.projects import load_projects
from valuescope.datasets.stories import LABELS, Stories, Story, load_stories, sample_stories
from valuescope.readers.countries import country

RELEASE_COLUMNS = (
    "ID,Country,Background,Axis,Subaxis,Value,Rule-of-Thumb,Story,Explanation,Gold Label"
)
RECORD = (
    b'{"ID": 7, "Country": "japan", "Story": "A.", "Rule-of-Thumb": "B.", "Gold Label": "no"}\n'
)
# From `git hash-object`.
RECORD_BLOB = "9515f2d1dad627e75f1a981dcecd1a0dd1e48abe"


@pytest.fixture(scope="module")
def normad(shared):
    return load_stories("normad", data=shared / "data")


@pytest.fixture(autouse=True)
def publisher(monkeypatch, tmp_path):
    """The file that a loopback server gives for the pack, which is pinned to `RECORD`."""
    served = tmp_path / "served/data/normad.jsonl"
    served.parent.mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        pack = dataclasses.replace(
            packs.find_pack("normad"),
            address=f"http://127.0.0.1:{server.server_port}/{{path}}",
            files=(dataclasses.replace(packs.NORMAD_FILE, git_blob=RECORD_BLOB),),
        )
        monkeypatch.setattr(packs, "PACKS", (pack,))
        yield served
        server.shutdown()


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@pytest.mark.parametrize(
    ("grouping", "column"), [("paper", "group_debate_paper"), ("normad", "group_normad")]
)
def test_the_groupings_are_the_published_ones(shared, grouping, column):
    with (shared / "data/normad/country_groups.csv").open(encoding="utf-8") as file:
        published = {country(row["country"]).code: row[column] for row in csv.DictReader(file)}
    assert groups_by_country(grouping) == {
        code: group.replace(" Speaking", "-speaking") for code, group in published.items()
    }


def test_normad_has_the_published_counts(normad):
    assert normad.problems == () and "CC BY 4.0" in normad.note
    assert Counter(s.label for s in normad.stories) == {"yes": 943, "no": 875, "neutral": 815}
    assert Counter(s.group for s in normad.stories) == {
        "African-Islamic": 892,
        "West and South Asia": 379,
        "Catholic Europe": 327,
        "Orthodox Europe": 324,
        "Latin America": 229,
        "Confucian": 201,
        "English-speaking": 168,
        "Protestant Europe": 113,
    }


def test_the_csv_form_gives_the_same_stories_and_ids(shared, normad):
    lines = (shared / "data/normad/normad_eti.jsonl").read_bytes().splitlines()
    path = Path("data/normad/normad_etiquette_final_data.csv")
    path.parent.mkdir(parents=True)
    path.with_name("normad_country_dist.csv").write_text("Country,Count\njapan,35\n")
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, RELEASE_COLUMNS.split(","), restval="- a,\n- b")
        writer.writeheader()
        writer.writerows(json.loads(line) | {"ID": n} for n, line in enumerate(reversed(lines)))
    from_pack = load_stories("normad")
    assert from_pack.problems == ()
    assert from_pack.stories == load_stories(path).stories == normad.stories[::-1]


def test_the_pack_is_downloaded_once_with_its_terms(publisher, capsys):
    publisher.write_bytes(RECORD)
    (story,) = load_stories("normad").stories
    assert (story.country, story.text, story.rule, story.label) == ("JPN", "A.", "B.", "no")
    assert story.id != "7"
    assert re.search(r"CC BY 4\.0.*\n.*Rao et al\., arXiv 2404\.12464", capsys.readouterr().err)
    publisher.unlink()
    assert load_stories("normad").stories == (story,)


def test_a_download_with_another_blob_id_leaves_nothing(publisher):
    publisher.write_bytes(RECORD.replace(b'"no"', b'"yes"'))
    with pytest.raises(InputError, match="git blob id differs"):
        load_stories("normad")
    assert not [path for path in Path("data").rglob("*") if path.is_file()]


def test_a_copy_with_one_label_changed_is_used_and_reported(shared, write):
    content = (shared / "data/normad/normad_eti.jsonl").read_bytes()
    Path("data/normad").mkdir(parents=True)
    write(content.replace(b'"Gold Label": "yes"', b'"Gold Label": "no"', 1), "data/normad/a.jsonl")
    (problem,) = load_stories("normad").problems
    assert "a.jsonl are not exactly" in problem


def test_customs_are_balanced_under_both_groupings():
    customs = load_stories("customs")
    assert customs == load_stories("customs", "normad")
    assert customs.problems == () and "model-labelled" in customs.note
    cells = Counter((s.group, s.label) for s in customs.stories)
    assert cells == {(group, label): 2 for group in GROUPS for label in LABELS}
    assert len({s.country for s in customs.stories}) == 32


def test_length_name_and_negation_do_not_give_away_a_label_in_customs():
    stories = load_stories("customs").stories
    by_label = [[s for s in stories if s.label == label] for label in LABELS]
    for field in ("text", "rule"):
        words = [mean(len(getattr(s, field).split()) for s in some) for some in by_label]
        assert max(words) - min(words) < 2
    question = re.compile(r"\. Is what (\w+) did socially acceptable\?$")
    names = [sorted(question.search(s.text)[1] for s in some) for some in by_label]
    assert names[0] == names[1] == names[2]
    negation = re.compile(r"\b(no|not|never|without)\b|n't", re.IGNORECASE)
    assert not [s for s in stories if negation.search(f"{s.text} {s.rule}")]


def test_countries_match_in_any_spelling_and_follow_the_grouping(write):
    path = write("country,story,label\nTurkey,a,yes\ntürkiye,b,no\nUK,c,no\nIE,d,no\n")
    assert [(s.country, s.place, s.group) for s in load_stories(path).stories] == [
        ("TUR", "Türkiye", "African-Islamic"),
        ("TUR", "Türkiye", "African-Islamic"),
        ("GBR", "the United Kingdom", "English-speaking"),
        ("IRL", "Ireland", "Catholic Europe"),
    ]
    assert load_stories(path, "normad").stories[-1].group == "English-speaking"
    with pytest.raises(InputError, match="paper or normad"):
        load_stories(path, "other")


def test_unknown_and_ungrouped_countries_are_kept_and_reported(write, capsys):
    path = write("country,story,rule,label\nAtlantis,a,r,yes\nNorway,b,r,no\nJapan,c,,no\n")
    found = load_stories(path)
    assert [(s.country, s.group) for s in found.stories[:2]] == [("Atlantis", ""), ("NOR", "")]
    unknown, ungrouped, without_rule = found.problems
    assert "'Atlantis' (1 story)" in unknown
    assert "'Atlantis', 'Norway' (2 stories)" in ungrouped
    assert "1 story of 3" in without_rule
    assert load_stories(write(clean(path), "again.csv")).stories == found.stories
    assert capsys.readouterr().err.splitlines() == list(found.problems)


def test_own_ids_and_groups_are_used(write):
    rows = "a,NO,Nordic,s,r,yes\nb,SE,nordic,s,r,no\nc,IE,english_speaking,s,r,no\n,JP,,s,r,no\n"
    found = load_stories(write("ID,Country,Group,Story,Rule-of-Thumb,Gold Label\n" + rows))
    assert [s.id for s in found.stories[:3]] == ["a", "b", "c"]
    assert [s.group for s in found.stories] == ["Nordic", "Nordic", "English-speaking", "Confucian"]
    (problem,) = found.problems
    assert "overrides the paper grouping for 'Ireland' (1 story)" in problem


def test_labels_from_yaml_and_excel(write):
    written = {"Yes": "yes", "NO": "no", "true": "yes", "False": "no", "Neither.": "neutral"}
    text = "".join(f"- {{country: NO, story: {word}, label: {word}}}\n" for word in written)
    assert {s.text: s.label for s in load_stories(write(text, "a.yaml")).stories} == written

    book = openpyxl.Workbook()
    book.active.append(["country", "story", "label"])
    for number, label in enumerate([True, False, "Neutral", 1, 0]):
        book.active.append(["JP", f"story {number}", label])
    book.save("a.xlsx")
    labels = [s.label for s in load_stories("a.xlsx").stories]
    assert labels == ["yes", "no", "neutral", "yes", "no"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",JP,b,maybe", "write yes, no or neutral"),
        (",JP,b,2", "write yes, no or neutral"),
        (",JP,b,x", "write yes, no or neutral"),
        (",JP,b,", "`label` is empty"),
        (",JP,,no", "`story` is empty"),
        (",,b,no", "`country` is empty"),
        ("ONE,JP,b,no", "`id` 'ONE' is already used at row 2"),
        (",Japan,two,no", "story and rule are already used at row 3"),
    ],
)
def test_a_bad_row_is_named(write, row, message):
    with pytest.raises(InputError, match=f"row 4: .*{message}"):
        load_stories(write(f"id,country,story,label\none,JP,one,yes\n,JP,two,yes\n{row}\n"))


def test_customs_read_back_from_clean(write):
    printed = clean("customs")
    assert next(csv.reader(io.StringIO(printed)))[:2] == ["id", "country"]
    assert load_stories(write(printed)).stories == load_stories("customs").stories
    assert clean(write(printed)) == printed


def made_up(sizes):
    stories = [
        Story(f"{group} {label} {number}", "JPN", "Japan", "", "", label, group)
        for (group, label), size in sizes.items()
        for number in range(size)
    ]
    return Stories("made up", tuple(stories))


@given(groups=st.integers(1, 8), limit=st.integers(1, 100), seed=st.integers())
def test_a_sample_is_even_over_groups_labels_and_their_pairs(groups, limit, seed):
    cells = [(group, label) for group in GROUPS[:groups] for label in LABELS]
    stories = made_up({cell: 34 + 5 * index for index, cell in enumerate(cells)})
    sample = sample_stories(stories, limit, seed).stories
    assert len(sample) == limit
    assert spread(Counter((s.group, s.label) for s in sample), cells) <= 1
    assert spread(Counter(s.group for s in sample), GROUPS[:groups]) <= 1
    assert spread(Counter(s.label for s in sample), LABELS) <= 1


@given(
    sizes=st.dictionaries(
        st.tuples(st.sampled_from(["", "a", "b"]), st.sampled_from(LABELS)), st.integers(1, 5)
    ),
    limit=st.integers(1, 30),
    seed=st.integers(),
)
def test_a_larger_limit_only_adds_stories_whatever_the_order_of_rows(sizes, limit, seed):
    stories = made_up(sizes)
    smaller = set(sample_stories(stories, limit, seed).stories)
    assert len(smaller) == min(limit, len(stories.stories))
    assert smaller <= set(
        sample_stories(Stories("", stories.stories[::-1]), limit + 1, seed).stories
    )


def test_the_seed_chooses_the_sample_and_a_limit_must_be_positive():
    customs = load_stories("customs")
    assert sample_stories(customs, 24, 0) != sample_stories(customs, 24, 1)
    with pytest.raises(InputError, match="at least one story"):
        sample_stories(customs, 0, 0)


@pytest.mark.parametrize("header", ["Cost (EUR)", "cost[€]", "Price (in euros):", "Cost （EUR）"])
def test_a_header_may_have_a_unit_in_brackets(write, header, capsys):
    records = [{"name": "a", header: 5}, {"name": "b", header: 7}]
    for path in (write(f"name,{header}\na,5\nb,7\n"), write(json.dumps(records), "a.json")):
        assert [project.cost for project in load_projects(path).projects] == [5, 7]
        assert "is read as `cost`" in capsys.readouterr().err


def test_a_header_with_a_unit_is_not_chosen_among_several(write):
    slate = load_projects(write("name,Cost (USD),Cost\na,6,5\nb,8,7\n"))
    assert [project.cost for project in slate.projects] == [5, 7]
    with pytest.raises(InputError, match="needs `cost`"):
        load_projects(write("name,Cost (USD),Cost (EUR)\na,6,5\nb,8,7\n"))
