"""One scripted model behind the protocols of all the providers that the manual names."""

from tests.debate.debaters import right_ruling
from tests.formats import record
from tests.generate import bakery
from tests.models.test_http_support import body
from tests.roundtable.table import known_rating
from tests.support import known_cases
from tests.support.provider import Provider, conversation
from tests.support.server import Response

_GENERATING = tuple(start for start in bakery.SCRIPT if start != "Case: ")


def reply(messages, tools=()):
    """The bakery writes a suite and grades its own cases, and flow's judge hears a yes.

    All else is answered by a checksum.
    """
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
