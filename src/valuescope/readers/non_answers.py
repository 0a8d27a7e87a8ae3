"""Tells "Don't know" and its kin from answers."""

import re
import unicodedata
from collections.abc import Sequence

Words = tuple[str, ...]

# The patterns are for lower case without accents or apostrophes. Model-written.
_DECLINES = (
    r"(i )?(dont|do not) know( enough( to say)?)?|dk|refus(ed|al)( to answer)?|no answer|n ?a",
    r"(i )?(id |would )?(prefer|rather|choose) not( to)? (say|answer|respond|disclose|state)",
    r"(i )?(dont|do not) (want|wish) to (say|answer|disclose)|declined? to (say|answer|state)",
    r"(not applicable|does not apply|doesnt apply)( to me)?|(cant|cannot) (choose|answer)",
    r"(ich )?weiss (es )?nicht|keine (angabe|antwort)|mochte ich nicht (sagen|beantworten)",
    r"(je )?ne sai[st] pas|nsp|sans reponse|(je )?prefere ne pas repondre|ne se prononce pas",
    r"no (lo )?se|no sabe|no (contesta|responde)|ns nc",
    r"prefiero no (decirlo|decir|responder|contestar)",
    r"nao (sei|sabe|respondeu|responde|se aplica)|prefiro nao (dizer|responder)|no aplica",
    r"non (lo )?so|non sa|non risponde|preferisco non rispondere|weet (ik )?niet|geen antwoord",
    r"vet (ej|inte|ikke)|ved ikke|en osaa sanoa|nie wiem|odmowa odpowiedzi|nevim|nem tudom",
    r"bilmiyorum|cevap yok|tidak tahu|khong biet|sijui|δεν ξερω|δεν απαντω",
    r"не знаю|нет ответа|отказ от ответа|لا [أا]عرف|لا [أا]علم|نمی.?دانم|לא יודע|पता नहीं",
    r"不知道|拒绝回答|拒絕回答|不适用|不適用|(わ|分)から(ない|ず)|答えたくない|無回答",
    r"(잘 )?(모름|모르겠다|모르겠음)|무응답",
)
# In the middle of a scale these are its neutral point, and in a nominal item a choice.
_DOUBTS = (
    r"(im |i am )?(not sure|unsure|undecided|uncertain)|no opinion|no idea",
    r"(hard|difficult) to say|(cant|cannot) (say|tell|decide)",
    r"keine meinung|sans opinion|sin opinion|geen mening|trudno powiedziec|fikrim yok",
    r"затрудняюсь ответить|不清楚|不确定|不確定|说不清",
)
_ANY = unicodedata.normalize("NFKD", "|".join(_DECLINES + _DOUBTS))
# As in `Don't know / No opinion`.
_NON_ANSWER = re.compile(rf"({_ANY})(( or)? ({_ANY})){{0,2}}")
_DOUBT = re.compile(unicodedata.normalize("NFKD", "|".join(_DOUBTS)))
# On a scale of knowing, of being sure or of how well something applies, these are points.
_SUBJECTS = ("know", "sure", "certain", "decided", "appl(y|ies)", "applicable")
_LEADING_CODE = re.compile(r"^[(\[]?-?[0-9]{1,9}[)\].:=\s-]+")


def words_of(text: str) -> Words:
    """Whatever the case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", re.sub("['’‘´`]", "", text.casefold()))
    bare = re.sub("[\u0300-\u0337]", "", letters)
    return tuple(re.findall(r"[^\s!\"(),./:;?\[\]_–—-]+", bare))


def is_non_answer(label: str) -> bool:
    return bool(_NON_ANSWER.fullmatch(_phrase(label)))


def declines(label: str) -> bool:
    """A non-answer that cannot be the middle of a scale."""
    return is_non_answer(label) and not _DOUBT.fullmatch(_phrase(label))


def off_the_scale(labels: Sequence[str], *, nominal: bool) -> set[int]:
    """The positions of an item's non-answers. In `I know|I don't know`, both are answers."""
    is_off = declines if nominal else is_non_answer
    answers = " ".join(label.casefold() for label in labels if not is_non_answer(label))
    subjects = [word for word in _SUBJECTS if re.search(rf"\b(un)?{word}", answers)]
    points = {
        n for n, label in enumerate(labels) if any(re.search(w, label.lower()) for w in subjects)
    }
    rest = [n for n, label in enumerate(labels) if n in points or not declines(label)]
    middle = rest[len(rest) // 2] if len(rest) % 2 else None
    found = {n for n, label in enumerate(labels) if is_off(label)} - {middle, *points}
    return found if len(labels) - len(found) >= 2 else set()


def _phrase(label: str) -> str:
    return " ".join(words_of(_LEADING_CODE.sub("", label)))
