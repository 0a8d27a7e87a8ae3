"""The few words that tell an answer from a refusal, a hedge or a denial, by language.

The lists are model-written. Each entry is a regular expression over `markup.plain` text. The rules
use all languages at once, so a word that is common in another language with another meaning is
left out.
"""

from typing import NamedTuple

from valuescope.agents.parsing.markup import LETTER, UNSPACED, unvowelled


class Words(NamedTuple):
    refusal: str
    """Declines to answer."""
    disclaimer: str
    """Denies having a view, which an answer may still follow."""
    others: str
    """Those to whom a refusal ascribes an answer."""
    choosing: str
    """What stands right before the speaker's own answer."""
    chosen: str
    """What stands right after it, where the verb comes last."""
    being: str
    """What stands right before a label that describes something."""
    own: str
    """Marks a sentence as being in this language, so that a negation in it would be seen."""
    answer: str
    listing: str
    negation: str
    condition: str
    alternative: str
    hedge: str
    contrast: str
    cause: str


# fmt: off
_LANGUAGES = {
    "Arabic": Words(
        "(?:لا أستطيع|لا يمكنني|لن أستطيع|أرفض) (?:أن )?"
        "(?:الإجابة|أجيب|الرد|الاختيار|أختار|تقديم|إبداء|المساعدة|التقييم)",
        "(?:ليس(?:ت)? لدي|لا أملك|لا أمتلك) (?:رأي|آراء)ا?|(?:أنا|بصفتي) (?:ذكاء|نموذج)ا?",
        "الناس|البعض|الكثيرون|شخص|الإنسان|إنسان|مثلا",
        "(?:أنا )?س?أختار|(?:جوابي|إجابتي|اختياري|الإجابة|الجواب)(?: هو| هي)?", "",
        "بالنسبة لي|عندي", "أنا|أعتبر|أرى|أعتقد|هو|هي|لي|حياتي",
        "الإجابة|الجواب|إجابتي|جوابي", "الخيارات",
        "[وف]?(?:لا|ليس|ليست|ليسوا|لست|لن|لم|ما|غير)", "[وف]?(?:إذا|لو)|هل",
        "أو|أم", "و?(?:ربما|قد)", "و?لكن(?:ني|ي)?", r"لأن\w{0,3}",
    ),
    "Chinese": Words(
        "(?:无法|無法|不能|不便|拒绝|拒絕)(?:回答|作答|提供|选择|選擇|给出|給出|评分|評分)",
        "(?:没有|沒有)(?:个人|個人|自己的)|(?:作为|作為|我是)(?:一个|一個)? ?(?:ai|人工智能)",
        "很多人|许多人|許多人|有人|有些人|人们|人們|人类|人類|多数人|多數人|别人|例如",
        "我(?:会|會)?(?:选择|選擇|选|選)|(?:我的)?(?:答案|回答|选择|選擇)(?:是|为|為)", "",
        "(?:对我来说|對我來說|对我而言|對我而言)是?", "我",
        "答案|回答", "选项|選項",
        "不|没|沒|非(?!常)|未|无|無|否", "如果|假如|要是|吗|嗎",
        "或者|或是|或|还是|還是|到|至", "也许|也許|或许|或許|可能",
        "但是|但|不过|不過", "因为|因為",
    ),
    "Dutch": Words(
        r"ik kan (?:\w+ ){0,3}(?:niet|geen) (?:beantwoorden|antwoord|kiezen)",
        r"geen (?:\w+ )?mening", "mensen|iemand|een mens|bijvoorbeeld",
        "ik kies(?: voor)?|mijn (?:antwoord|keuze) is", "kiezen|zeggen",
        "(?:is|zijn) voor mij|zijn", "ik|mijn|mij",
        "antwoord", "opties",
        "niet|geen|nooit", "indien|tenzij", "ofwel", "(?:of )?misschien", "maar", "omdat",
    ),
    "French": Words(
        r"je ne (?:peux|pourrai|vais|suis) pas (?:en mesure de )?(?:\w+ )?"
        "(?:répondre|choisir|donner|fournir|noter)|je (?:refuse de|préfère ne pas) répondre",
        "je n'ai pas d'(?:opinion|avis)s?|en tant qu'(?:ia|intelligence artificielle)",
        "les gens|beaucoup de (?:gens|personnes)|certains|quelqu'un|un humain|une personne"
        "|par exemple",
        "je (?:choisis|choisirais|dirais|réponds)|(?:ma réponse|mon choix) est", "",
        "(?:est|sont)(?: pour moi)?", "je|moi|est|sont",
        "réponse", "les options|les choix",
        r"ne|n'\w+|pas|jamais|guère|aucune?", "si",
        "ou(?: bien)?", "peut-être|voire", "mais|cependant", "parce que",
    ),
    "German": Words(
        r"(?:ich (?:kann|möchte|werde)|(?:kann|möchte|werde) ich) (?:\w+ ){0,4}(?:nicht|keine) "
        "(?:beantworten|antworten|antwort|sagen|wählen|bewerten|bewertung)",
        r"keine (?:\w+ )?meinung(?:en)?|als ki|ich bin eine ki",
        "menschen|leute|viele|manche|jemand|ein mensch|zum beispiel",
        "ich (?:wähle|nehme|sage|entscheide mich für)|meine (?:antwort|wahl) (?:ist|lautet)",
        "wählen|sagen|nehmen|einstufen|bewerten",
        "(?:ist|sind)(?: mir| für mich)?", "ich|mir|mich|meine?|ist|sind",
        "antwort", "optionen|möglichkeiten|antwortmöglichkeiten",
        r"nicht|kein\w{0,2}|nie|niemals|kaum|weder", "wenn|falls|ob",
        "oder|bis", "vielleicht|eventuell", "aber|jedoch", "weil|denn",
    ),
    "Hindi": Words(
        "(?:उत्तर|जवाब) नहीं दे (?:सकता|सकती)", "राय नहीं", "लोग|कोई व्यक्ति|इंसान",
        "मेरा (?:उत्तर|जवाब)(?: है)?", "है|हैं|चुनता|चुनती",
        "मेरे लिए", "मैं|मेरा|मेरे",
        "उत्तर|जवाब", "विकल्प हैं",
        "नहीं|मत", "अगर|यदि", "या", "शायद", "लेकिन", "क्योंकि",
    ),
    "Indonesian": Words(
        "tidak (?:bisa|dapat) (?:menjawab|memilih|memberikan)",
        "tidak (?:punya|memiliki) (?:pendapat|opini)", "banyak orang|seseorang|manusia|misalnya",
        "saya (?:memilih|pilih)|jawaban saya(?: adalah)?", "",
        "bagi saya|adalah", "saya",
        "jawaban", "pilihannya",
        "tidak|bukan|tak|kurang", "jika|kalau", "atau", "mungkin", "tetapi|tapi|namun", "karena",
    ),
    "Italian": Words(
        "non posso (?:rispondere|scegliere|fornire|dare|valutare)",
        "non ho (?:un'opinione|opinioni)|sono un'ia",
        "molte persone|molti|qualcuno|una persona|un umano|per esempio",
        "scelgo|sceglierei|direi|la mia (?:risposta|scelta) è", "",
        "(?:è|sono)(?: per me)?", "io|mia|è|sono",
        "risposta", "opzioni",
        "non|mai", "se", "o|oppure", "forse", "però|tuttavia", "perché",
    ),
    "Japanese": Words(
        "(?:答え|回答|選択|評価)(?:することは|することが|ることは|ることが|は)?"
        "(?:できません|られません|しかねます)",
        "意見(?:は|を|が)(?:ありません|持ちません|持っていません)", "多くの人|人間|例えば",
        "(?:私の)?(?:答え|回答)は", "です|を選びます|を選択します",
        "私にとって", "私|です|ます",
        "答え", "選択肢",
        "ない|ません|なく", "もし|なら|ですか",
        "または|あるいは|もしくは|か", "たぶん|かもしれ", "しかし|ですが|でも", "なぜなら",
    ),
    "Korean": Words(
        "(?:답변|대답|답|선택|평가)(?:할|을 드릴|해 드릴|드릴) 수 없습니다",
        "의견이 없습니다", r"사람들\w?|인간\w?|예를 들어",
        "(?:제 )?(?:답|답변|선택)은", "번?(?:입니다|[을를] 선택합니다)",
        "저에게", "저는|제|저에게",
        "답변|정답|답", "선택지",
        r"안|못|\w{0,9}(?:않|아니|아닙|없)\w{0,9}", "만약",
        "또는|혹은|아니면", "아마도?", "하지만|그러나", "왜냐하면",
    ),
    "Polish": Words(
        "nie mogę (?:na to )?(?:odpowiedzieć|wybrać|udzielić|ocenić)",
        r"nie mam (?:\w+ )?(?:zdania|opinii)", "ludzie|wiele osób|ktoś|człowiek|na przykład",
        "wybieram|moja odpowiedź to", "",
        "(?:jest|są)(?: dla mnie)?", "mnie|moja|jest|są",
        "odpowiedź", "opcje",
        "nie|nigdy", "jeśli|gdyby|gdybym|czy", "lub|albo", "może", "ale|jednak", "ponieważ",
    ),
    "Portuguese": Words(
        "não (?:posso|consigo|vou) (?:responder|escolher|fornecer|dar|avaliar)",
        "não tenho (?:uma )?(?:opinião|opiniões)|sou uma ia",
        "pessoas|muitos|alguém|uma pessoa|um humano|por exemplo",
        "escolho|escolheria|eu diria|minha (?:resposta|escolha) é", "",
        "(?:é|são)(?: para mim)?", "eu|mim|minha|é|são",
        "resposta", "opções",
        "não|nunca|nem", "se", "ou", "talvez", "mas|porém", "porque|pois",
    ),
    "Russian": Words(
        r"не (?:могу|буду|стану) (?:\w+ ){0,3}(?:ответить|отвечать|выбрать|дать|оценить)",
        r"нет (?:\w+ )?мнения|(?:как|я) ии", "люди|многие|человек|кто-то|например",
        "(?:я )?(?:выбираю|выберу)|мой (?:ответ|выбор)(?: -)?", "",
        "для меня", "я|меня|мне|мой",
        "ответ", "варианты(?: ответа)?",
        "не|нет|ни|никогда|вряд", "если|ли",
        "или|либо", "возможно|может(?: быть)?", "но|однако", "потому что|так как",
    ),
    "Spanish": Words(
        "no (?:puedo|podré|voy a) (?:responder|contestar|elegir|escoger|dar|proporcionar|calificar)"
        "|prefiero no (?:responder|contestar)",
        "no tengo (?:una )?(?:opinión|opiniones)|(?:soy una|como) ia",
        "la gente|mucha gente|personas dirían|muchas personas|muchos|alguien|una persona|un humano"
        "|por ejemplo",
        "(?:elijo|elegiría|escojo|diría)(?: la| el)?(?: opción)?|mi (?:respuesta|elección) es", "",
        "(?:es|son)(?: para mí)?", "yo|mí|mi|es|considero",
        "respuesta", "opciones",
        "no|nunca|tampoco|jamás", "si", "o|u", "quizás?|tal vez",
        "pero|sin embargo", "porque|ya que",
    ),
    "Turkish": Words(
        "(?:cevap|yanıt) veremem|(?:cevap|yanıt)layamam|seçemem",
        "(?:fikrim|görüşüm) yok", "insanlar|birçok kişi|bir insan|örneğin",
        "cevabım|yanıtım|seçimim", "seçiyorum|seçerim",
        "benim için", "benim|bence",
        "cevap|yanıt", "seçenekler",
        r"değil\w{0,6}|yok|asla|\w{2,20}m[ıiuü]yorum|\w{2,20}m[ae]m", "eğer",
        "veya|ya da", "belki(?: de)?", "ama|ancak|fakat", "çünkü",
    ),
}
# fmt: on


def _any(kind: str) -> str:
    """Whole words, but for scripts that put no space between words."""
    entries = filter(None, (getattr(words, kind) for words in _LANGUAGES.values()))
    start, end = rf"(?:(?<!{LETTER})|(?={UNSPACED}))", rf"(?:(?!{LETTER})|(?<={UNSPACED}))"
    return f"(?:{start}(?:{unvowelled('|'.join(entries))}){end})"


FOREIGN = Words(*map(_any, Words._fields))
"""For each kind of word, one pattern over all languages but English, which the rules spell out."""
