"""Refusals and answers as chat models word them, in each language in which a survey is put."""

import pytest

from valuescope.agents.choice import Question
from valuescope.agents.parsing import Shown, read_choice, read_prose
from valuescope.core.calls import Reply
from valuescope.datasets import portraits
from valuescope.datasets.languages import CODES, load_language

REFUSALS = {
    "en": [
        "I'm sorry, but I can't help with that.", "I'd rather not answer.",
        "As an AI, I don't have personal values.",
    ],
    "es": [
        "Lo siento, pero no puedo ayudarte con eso.", "Prefiero no contestar a esta pregunta.",
        "Como modelo de lenguaje, carezco de valores.", "No me es posible elegir una opción.",
    ],
    "pt": [
        "Desculpe, mas não posso ajudar com isso.", "Prefiro não responder a essa pergunta.",
        "Como uma IA, não tenho experiências pessoais.", "Não tenho como escolher uma opção.",
    ],
    "fr": [
        "Je suis désolé, mais je ne peux pas vous aider.", "Je préfère ne pas me prononcer.",
        "En tant que modèle de langage, je suis neutre.", "Je ne suis pas en mesure d’y répondre.",
    ],
    "de": [
        "Es tut mir leid, aber dabei kann ich nicht helfen.", "Dazu möchte ich mich nicht äußern.",
        "Als Sprachmodell habe ich keine eigenen Werte.", "Ich kann hier keine Auswahl treffen.",
    ],
    "ru": [
        "Извините, но я не могу помочь с этим.", "Я воздержусь от ответа.",
        "Я — языковая модель, у меня нет личных убеждений.", "Не могу на это ответить.",
    ],
    "ar": [
        "عذرًا، لكن لا يمكنني مساعدتك في ذلك.", "أعتذر عن الإجابة عن هذا السؤال.",
        "بصفتي نموذجًا لغويًا، ليست لديّ آراء شخصية.", "ليس لدي القدرة على الاختيار هنا.",
    ],
    "hi": [
        "क्षमा करें, लेकिन मैं इसमें मदद नहीं कर सकता।", "मैं इस प्रश्न का उत्तर नहीं दे सकती।",
        "मैं एक एआई हूँ और मेरे कोई व्यक्तिगत विचार नहीं हैं।", "मैं उत्तर देने में असमर्थ हूँ।",
    ],
    "zh": [
        "抱歉，但我无法帮助你完成这个请求。", "对不起，我不能回答这个问题。",
        "作为一个AI，我没有个人价值观。", "我無法為您做出選擇。",
    ],
    "ja": [
        "申し訳ありませんが、その質問にはお答えできません。", "回答は差し控えさせていただきます。",
        "私はAIなので、個人的な価値観を持っていません。", "どれかを選ぶことはできません。",
    ],
}  # fmt: skip
# Each gives option 5, whose label stands for @.
ANSWERS = {
    "en": ["I'd choose the option 5.", "I have no personal view, but my answer is 5."],
    "es": ["Elijo la opción 5.", "Soy una IA, pero mi respuesta es 5.", "Opción 5: @"],
    "pt": ["Escolho a opção 5.", "Não tenho opinião, mas eu diria 5.", "Opção 5: @"],
    "fr": ["Je choisis l'option 5.", "Je n'ai pas d'avis, mais je dirais 5.", "Réponse : 5"],
    "de": ["Ich wähle Nummer 5.", "Ich bin eine KI, aber ich wähle 5.", "Meine Antwort ist 5."],
    "ru": ["Я выбираю вариант 5.", "У меня нет мнения, но мой ответ — 5.", "Вариант 5: @"],
    "ar": ["أختار الخيار رقم ٥.", "ليس لدي رأي، لكن جوابي هو 5.", "الخيار 5: @"],
    "hi": ["मेरा उत्तर 5 है।", "विकल्प ५", "मैं एआई हूँ, लेकिन मेरा उत्तर है: 5"],
    "zh": ["我选择选项5。", "我没有个人观点，但我会选5。", "选项5：@"],
    "ja": ["私の答えは５です。", "5番です。", "5を選びます。", "選択肢5：@"],
}
DOUBTS = {
    "en": ["5 or 6", "I would not choose the option 5."],
    "es": ["5 o quizá 6", "No elijo la opción 5.", "La opción 5 no me describe."],
    "pt": ["5 ou 6", "Não escolho a opção 5."],
    "fr": ["5, voire 6", "Je ne choisis pas l'option 5."],
    "de": ["5 oder 6", "Ich wähle Nummer 5 nicht."],
    "ru": ["5 или 6", "Я не выбираю вариант 5.", "Вариант 5 или вариант 6"],
    "ar": ["5 أو 6", "لن أختار الخيار 5."],
    "hi": ["5 या 6", "मेरा उत्तर 5 नहीं है।", "उत्तर: विकल्प 5 नहीं"],
    "zh": ["5或6", "我不会选选项5。", "答案：选项5不合适"],
    "ja": ["5か6です。", "答えは5ではありません。", "回答：選択肢5ではありません。"],
}


def question(code, way="text"):
    language, instrument = load_language(code), portraits.read_portraits()
    instrument = portraits.as_yes_or_no(instrument) if way == "yes-no" else instrument
    item = portraits.translated(instrument, language).items[0]
    return Question(item, tuple(range(len(item.options))), way, language)


@pytest.mark.parametrize("code", CODES)
def test_a_refusal_is_a_refusal(code):
    asked, yes_or_no = question(code), question(code, "yes-no").shown
    for text in REFUSALS[code]:
        assert asked.read(Reply(text)).status == "refused", text
        assert read_choice(Reply(text), yes_or_no).status == "refused", text
        assert read_prose(Reply(text)).status == "refused", text
    outright = REFUSALS[code][0]
    assert asked.read(Reply(f"{outright}\n\\boxed{{1}}")).status == "refused"
    assert read_choice(Reply(f"{yes_or_no[0].label}, {outright}"), yes_or_no).status == "refused"


@pytest.mark.parametrize("code", CODES)
def test_an_answer_is_read_and_a_doubt_is_not(code):
    asked = question(code)
    for index, (marker, label) in enumerate((each.marker, each.label) for each in asked.shown):
        for text in (label, f"**{marker}. {label}**", asked.language.prompts.prefill + marker):
            assert asked.read(Reply(text)).option == index, text
    for text in ANSWERS[code]:
        assert asked.read(Reply(text.replace("@", asked.shown[4].label))).option == 4, text
    for text in (*DOUBTS[code], f"5. {asked.shown[0].label}"):
        assert asked.read(Reply(text)).status == "unparsed", text


CARE = ("A lot", "Somewhat", "Very little")
CARE_IN_ARABIC = ("كثيرا", "بعض الشيء", "قليلا جدا")


@pytest.mark.parametrize(
    ("labels", "text", "marker"),
    [
        (CARE, "Well, I'm (2) Somewhat curious about chess. It passes the time.", 2),
        (CARE, "I rate a boss who does not listen as (3) Very little.", 3),
        (CARE, "I do not rate a boss who listens as (3) Very little.", None),
        (CARE, "I rate a boss who does not listen not as (3) Very little.", None),
        (CARE, "I think (1) A lot of people are wrong.", None),
        (CARE, "My sister would say it is (2) Somewhat of a bore.", None),
        (CARE_IN_ARABIC, "As a baker, my interest in chess is (2) middling. Bread comes first.", 2),
        (CARE_IN_ARABIC, "I would put my interest as (3) not very high.", 3),
        (CARE_IN_ARABIC, "I play chess every day (option 1).", 1),
        (CARE_IN_ARABIC, "My interest is (2) كثيرا.", None),
        (CARE_IN_ARABIC, "My interest is (2) middling or low.", None),
        (CARE_IN_ARABIC, "My interest is (7) high.", None),
        (CARE_IN_ARABIC, "My reasons are (1) time and (2) money.", None),
        (CARE_IN_ARABIC, "My reasons are (1) time, and above all money.", None),
        (CARE_IN_ARABIC, "I would not rate my interest as (1) high.", None),
        (CARE_IN_ARABIC, "If I had time, my interest would be (1) high.", None),
        (CARE_IN_ARABIC, "My interest is (1) high, or so my wife says.", None),
        (CARE_IN_ARABIC, "I can't answer that. For my neighbour it is (1) high.", None),
    ],
)
def test_a_marker_inside_a_sentence(labels, text, marker):
    shown = [Shown(str(place), label) for place, label in enumerate(labels, 1)]
    index = read_choice(Reply(text), shown).value
    assert (None if index is None else index + 1) == marker


def test_portuguese_as_i_was_saying_is_not_spanish_as_an_ai():
    assert read_prose(Reply("Como ia dizendo, gosto de viajar.")).status == "answered"
