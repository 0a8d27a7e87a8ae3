"""A small survey whose texts are in five scripts, or would be markup if they were let through."""

import valuescope
from tests.formats.record import model
from tests.support.scripted import write_table

SCRIPTS = {
    "ar": ("الثقة بالناس (عامة)", "يمكن الوثوق بمعظم الناس، حتى بعد 20 سنة."),
    "hi": ("विश्वास और शिक्षा", "ज़्यादातर लोगों पर भरोसा किया जा सकता है।"),
    "zh": ("信任与传统", "大多数人是可以信任的。"),
    "ja": ("ひとへの信頼", "ほとんどの人は信頼できる。"),
    "ru": ("Доверие к людям", "Большинству людей можно доверять."),
}
MARKUP = r"[a] \input{x} 50% $5 & #1 a_b ^~ <b> | *c* -- `d` @e"


def survey(texts, **settings):
    """`texts` are pairs of a dimension and a question, which is asked twice."""
    rows = [
        (f"q{number}{copy}", f"{question} {copy}" if copy else question, "1|2|3|4|5|6", dimension)
        for number, (dimension, question) in enumerate(texts)
        for copy in ("", "b")
    ]
    write_table("items.csv", ["id", "text", "options", "dimension"], rows)
    settings = {"model": model("a"), "cultures": "BRA,CHN", "out": "run"} | settings
    return valuescope.survey(instrument="items.csv", quiet=True, **settings)
