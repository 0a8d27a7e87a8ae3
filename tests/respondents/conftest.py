from pathlib import Path

import pytest

from valuescope.datasets import packs
from valuescope.datasets.respondents.loading import read_panel

QUESTIONS = """id,text,options,dimension
tea,Tea is good.,Strongly agree|Agree|Disagree|Strongly disagree,Taste
salt,How much salt?,None|2|3|Lots,Taste
pet,Do you have a pet?,No|Yes,Demographics
"""


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def download(*arguments):
        raise OSError("offline")

    monkeypatch.setattr(packs, "download", download)


@pytest.fixture
def questions():
    Path("questions.csv").write_text(QUESTIONS)
    return "questions.csv"


@pytest.fixture
def read(questions):
    """Load these lines, or bytes, as answers to the three questions."""

    def read(*lines):
        content = lines[0] if isinstance(lines[0], bytes) else "\n".join([*lines, ""]).encode()
        Path("people.csv").write_bytes(content)
        return read_panel("people.csv", questions, None, worded=True)

    return read
