from pathlib import Path

import pytest

from valuescope.readers.text import decode

PATH = Path("file.csv")


def table(text):
    return f"id,text\nq1,{text}\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_is_read_without_a_word(encoding, capsys):
    text = table("Café 家庭 😀")
    assert decode(text.encode(encoding), PATH) == text
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "La famille est très importante à mes yeux, même l’été… 5 €"),
        ("cp1252", "Für mich zählt Größe – „wirklich“"),
        ("cp1252", "Türkiye|Côte d’Ivoire|São Tomé"),
        ("cp1250", "Rodzina jest ważna, a przyjaciół cenię najwięcej"),
        ("cp1250", "Určitě souhlasím, že člověk má pomáhat přátelům"),
        ("cp1250", "Często"),
        ("cp1251", "Да|Нет"),
        ("cp1252", "I don’t"),
        ("cp1251", "Полностью согласен|Не согласен"),
        ("cp1253", "Η οικογένεια είναι πολύ σημαντική για μένα"),
        ("cp1254", "Kesinlikle katılıyorum, çünkü başkalarını düşünürüm"),
        ("cp1255", "המשפחה חשובה לי מאוד ואני תמיד עוזר לחברים שלי"),
        ("cp1256", "الأسرة مهمة جدا بالنسبة لي وأنا أساعد أصدقائي دائما"),
        ("cp874", "ครอบครัวมีความสำคัญต่อฉันมากและฉันช่วยเพื่อนเสมอ"),
        ("cp932", "家族は私にとってとても大切です。"),
        ("cp949", "가족은 나에게 매우 중요하며 나는 항상 친구들을 돕습니다"),
        ("gb18030", "家庭对我来说非常重要，我总是帮助我的朋友们。"),
        ("cp950", "家庭對我來說非常重要，我總是幫助我的朋友們。"),
    ],
)
def test_a_code_page_is_recognised_and_announced(encoding, text, capsys):
    assert decode(table(text).encode(encoding), PATH) == table(text)
    assert "is not UTF-8, and was read as" in capsys.readouterr().err


def test_the_whole_file_decides_its_encoding():
    text = table("plain") * 20_000 + table("très café")
    assert decode(text.encode(), PATH) == text
