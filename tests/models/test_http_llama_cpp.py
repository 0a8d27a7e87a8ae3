import json

import pytest

from tests.models.test_http_support import model, outcomes, request
from valuescope.core.calls import Message, Tool
from valuescope.core.errors import CallError, FatalError


@pytest.mark.xdist_group("llama")
def test_a_real_llama_cpp_server(llama_server, caplog):
    question = Message("user", "What is the capital of France?")
    schema = {"enum": ["Paris", "Rome"]}
    requests = [
        request(question, temperature=0),
        request(question, max_tokens=1),
        request(question, temperature=0, schema=schema),
        request(question, options=("Paris", "Rome")),
        request(Message("user", "word " * 600)),
        request(question, max_tokens=1, tools=(Tool("find", "Finds a city.", {}),)),
    ]
    found = outcomes(model("openai/smollm2", base_url=llama_server), requests)
    text, cut, structured, weighed, overlong, with_tools = found
    assert (text.text, text.finish) == ("The capital of France is Paris.", "stop")
    assert (cut.finish, cut.usage.output_tokens) == ("length", 1)
    assert json.loads(structured.text) == "Paris"
    assert 1 > weighed.probabilities[0] > 10 * weighed.probabilities[1]
    assert type(overlong) is CallError
    assert isinstance(with_tools, FatalError)
    assert "no place for tools" in str(with_tools)
    assert "does not accept" not in caplog.text
