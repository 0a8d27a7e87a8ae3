import pytest

from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.datasets.personas import load_personas


def test_a_column_of_countries_is_a_team(write):
    assert load_personas(write("Country\nbrazil\nNO\n")) == (
        Persona("BRA", "Brazil", "BRA"),
        Persona("NOR", "Norway", "NOR"),
    )


def test_every_field_is_read(write):
    text = "id,name,culture,group,prompt,model\nana,Ana,BR,farmers,You farm.,openai/a\n"
    text += ",,,Kenya,You teach.,\n"
    assert load_personas(write(text)) == (
        Persona("ana", "Ana", "farmers", "You farm.", "openai/a"),
        Persona("persona", "persona", "KEN", "You teach."),
    )


def test_twins_are_numbered_around_the_ids_in_use(write):
    personas = load_personas(write("id,culture\n,BRA\nBRA-2,CHN\n,Brazil\n"))
    assert [(persona.id, persona.name) for persona in personas] == [
        ("BRA-1", "Brazil 1"),
        ("BRA-2", "China"),
        ("BRA-3", "Brazil 2"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,CHN,", "already used at row 2"),
        ("b,,", "needs a `culture` or a `prompt`"),
        ("b,Chinna,", "Did you mean China"),
        ("b,CHN,farmers", "Add a `prompt`"),
    ],
)
def test_a_wrong_persona_is_refused(write, row, cause):
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        load_personas(write(f"id,culture,group\na,BRA,\n{row}\n"))
