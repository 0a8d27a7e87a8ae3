import pycountry
import pytest

from valuescope.core.errors import InputError
from valuescope.readers.countries import Country, country, find_country

SPELLINGS = {
    "KOR": ["south_korea", "Korea, Republic of", "kr"],
    "TUR": ["Türkiye", "TURKIYE", "TÜRKİYE", "Turkey"],
    "GBR": ["UK", "U.K.", "Great Britain", "the United Kingdom"],
    "USA": ["us", "U.S.A.", "united_states_of_america"],
    "PSE": ["Palestinian territories"],
    "BIH": ["Bosnia & Herzegovina"],
    "CIV": ["Cote d’Ivoire", "Ivory Coast"],
    "LCA": ["St. Lucia"],
    "RUS": [" russia ", "ＲＵＳ"],
}


@pytest.mark.parametrize("code", SPELLINGS)
def test_usual_spellings(code):
    assert {country(text).code for text in SPELLINGS[code]} == {code}


def test_every_iso_code_and_name_finds_its_own_country():
    for entry in pycountry.countries:
        found = country(entry.alpha_3.lower())
        assert found.code == entry.alpha_3
        assert "," not in found.name and "(" not in found.name
        for text in (entry.alpha_2, entry.name, found.name, found.in_sentence):
            assert find_country(text) == found


def test_names_read_well_in_a_sentence():
    assert country("US") == Country("USA", "United States", "the United States")
    phrases = [country(code).in_sentence for code in ("NLD", "BRA", "PHL", "IRN", "VNM")]
    assert phrases == ["the Netherlands", "Brazil", "the Philippines", "Iran", "Vietnam"]


def test_all_normad_countries(shared):
    lines = (shared / "data/normad/country_groups.csv").read_text("utf-8").splitlines()[1:]
    assert len({country(line.split(",")[0]).code for line in lines}) == 75


@pytest.mark.parametrize("text", ["", "Brazl", "Korea", "n/a", "Europe", "England", "the"])
def test_nothing_is_guessed(text):
    assert find_country(text) is None


@pytest.mark.parametrize(("text", "hint"), [("Brazl", "Brazil"), ("Korea", "South Korea")])
def test_close_matches_are_suggested(text, hint):
    with pytest.raises(InputError, match=f"Did you mean .*{hint}"):
        country(text)
