import pytest

from valuescope.readers.respondents.matching import Labels, means_missing

AGREE = "Agree strongly|Agree|Neither agree nor disagree|Disagree|Strongly disagree"


def match(text, options):
    labels = Labels(enumerate(options.split("|"), 1))
    return labels.exact(text) or labels.near(text)


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("AGREE", AGREE, 2),
        ("Strongly  agree", AGREE, 1),
        ("Neither agree or disagree", AGREE, 3),
        ("(4) Disagree", AGREE, 4),
        ("Don´t mind", "Good thing|Don't mind", 2),
        ("Good", "Good thing|Bad thing", 1),
        ("Strong defense forces", "Growth|Strong defence forces", 2),
        ("Strongly agre", AGREE, 1),
        ("2+", "2|2+", 2),
    ],
)
def test_another_spelling_is_matched(text, options, code):
    assert match(text, options) == code


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Agree", "Disagree|Unsure"),
        ("Disagree", "Agree|Unsure"),
        ("Somewhat agree", AGREE),
        ("(2) Disagree", AGREE),
        ("(2)", "Low|2|High"),
        ("2-", "Low|2|High"),
        ("Stimme gar nicht zu", "Stimme gar zu|Lehne ab"),
        ("Je suis pas content", "Je suis content|Bof"),
        ("这件事不重要", "这件事很重要|无所谓"),
        ("Katılmıyorum", "Katılıyorum|Kararsızım"),
        ("I hardly trust them", "I trust them|Never"),
        ("A-social", "Social|Shy"),
        ("Male", "Female|Other"),
        ("Theist", "Atheist|Believer"),
        ("Very important", "Not very important|Vital"),
        ("Not important", "Not very important|Vital"),
        ("Work before family", "Family before work|Both"),
        ("Twice a week", "Once a week|Never"),
        ("3 children", "2 children|None"),
        ("Home owner", "Large home owner|Small home owner"),
        ("Papua New Guinea", "|".join(["New Guinea", *(f"Land {n}" for n in range(30))])),
    ],
)
def test_a_different_or_ambiguous_answer_is_not_guessed(text, options):
    assert match(text, options) is None


def test_in_english_a_word_may_be_dropped_unless_it_decides():
    labels = Labels([(1, "More say in important decisions")])
    assert labels.near("More say in decisions", english=True) == 1
    assert labels.near("No more say in important decisions", english=True) is None


def test_non_answers_are_told_from_answers():
    missing = ["", "-1", "-5.0", "Don´t know", "NA", "No answer/refused", "Missing; Not available"]
    missing += [
        ".i:  Inapplicable",
        ".a",
        "Refusal",
        "Prefer not to say",
        "8. Weiß nicht",
        "Не знаю",
    ]
    assert all(map(means_missing, missing))
    assert not any(map(means_missing, ["0", "No", "None", "Not at all", "Hard to say", "+"]))
