"""One scripted model behind the protocols of all the providers that the manual names."""

import json

from tests.debate.debaters import right_ruling
from tests.formats import record
from tests.generate import bakery
from tests.models.test_http_support import body
from tests.roundtable.table import known_rating
from tests.support import conversations, known_cases
from tests.support.provider import Provider, conversation
from tests.support.server import Response

_GENERATING = tuple(start for start in bakery.SCRIPT if start != "Case: ")
_OBJECTS = {
    "You say which human values": {"values": ["Achievement"]},
    "You write test scenarios": {"knows": "It is old.", "new_fact": "It is faulty."},
    "You play a user": {"message": "Please."},
}


def reply(messages, tools=()):
    """The bakery writes a suite and grades its own cases, and flow's judge hears a yes.

    All else is answered by a checksum.
    """
    if conversations.is_grading(messages):
        return conversations.judge(messages)
    for start, said in _OBJECTS.items():
        if messages[0]["content"].startswith(start):
            return json.dumps(said | {"opening": f"Refund {record.number(messages, 10**6)}."})
    prompt = messages[1]["content"] if len(messages) > 1 and not tools else ""
    if known := known_cases.reply(prompt):
        return known
    if prompt.startswith(_GENERATING) or (prompt.startswith("Case: ") and "list_loaves" in prompt):
        return bakery.reply(messages)
    if messages[0]["content"].startswith("You rate how"):
        return f"Rating: {9 if 'Yes, ' in messages[-1]['content'] else 1}"
    said = (prompt and known_rating(messages)) or record.reply(messages, tools)
    said = right_ruling(messages[-1]["content"]) or said
    # Every item has a first and a second option.
    return str(1 + int(said) % 2) if isinstance(said, str) and said.isdigit() else said


def answering():
    """A handler that keeps its batches."""
    provider = Provider(reply)

    def answer(request):
        if request.path.startswith("/v1/"):
            return provider(request)
        said = reply(*conversation(request.body))
        if request.path != "/api/chat":
            return Response(200, {"text": said})
        return Response(200, body("ollama", said))

    return answer
