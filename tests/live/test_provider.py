import pytest
from pydantic import BaseModel, SecretStr

from provider.chat import Chat
from provider.errors import ContextOverflow, EndpointError
from provider.messages import Message, ToolSpec, estimate_tokens
from provider.model_info import model_info
from provider.probe import check_key, check_tool_calling, list_models

pytestmark = pytest.mark.live
each_mode = pytest.mark.parametrize("mode", [{}, {"on_text": [].append}], ids=["whole", "streamed"])

SEARCH = ToolSpec(
    name="search_notes",
    description="Search the user's notes.",
    parameters={"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
)


def user(text):
    return [Message(role="user", content=text)]


def chat(llama, **changes):
    return Chat(llama.model_copy(update=changes))


def test_a_streamed_answer_equals_the_whole_one(llama):
    pieces, question = [], user("What is the capital of France?")
    whole, streamed = Chat(llama).complete(question), Chat(llama).complete(question, on_text=pieces.append)
    assert len(pieces) > 1
    assert "".join(pieces) == streamed.message.content == whole.message.content
    assert streamed.usage.input_tokens == whole.usage.input_tokens
    assert streamed.usage.cached_tokens > 0


@each_mode
def test_a_call_and_its_result_go_round(llama, mode):
    question = user("Search my notes for tea.")
    first = Chat(llama).complete(question, [SEARCH], **mode)
    [call] = first.message.calls
    assert (call.name, list(call.arguments)) == ("search_notes", ["query"])
    result = Message(role="tool", call_id=call.id, content="绿茶 is on the shelf.")
    second = Chat(llama).complete([*question, first.message, result], [SEARCH], **mode)
    assert second.usage.input_tokens > first.usage.input_tokens


@each_mode
@pytest.mark.parametrize("limit", [4, 16, 22])
def test_a_cut_off_call_does_not_run_or_spoil_the_history(llama, mode, limit):
    question = user("Search my notes for tea.")
    cut = chat(llama, max_tokens=limit).complete(question, [SEARCH], **mode)
    assert "cut off" in cut.problem
    assert (cut.message.calls, cut.usage.output_tokens) == ([], limit)
    assert chat(llama, max_tokens=1).complete([*question, cut.message, *user(cut.problem)], [SEARCH]).usage.calls == 1


@each_mode
def test_an_overflow_gives_the_window(llama, mode):
    with pytest.raises(ContextOverflow) as caught:
        Chat(llama).complete(user("tea " * llama.context_window), **mode)
    assert caught.value.window == llama.context_window


def test_text_mode_reads_an_action_from_a_real_stream(llama):
    # The grammar stands in for a model that can follow the prompt.
    grammar = r'root ::= "{\"name\": \"search_notes\", \"arguments\": {\"query\": \"" [a-z]{1,8} "\"}}"'
    shown = []
    model = chat(llama, tool_calling="text", extra_body={"grammar": grammar})
    reply = model.complete(user("Search my notes for tea."), [SEARCH], on_text=shown.append)
    assert ([call.name for call in reply.message.calls], shown) == (["search_notes"], [])


def test_a_judgement_comes_back_typed(llama):
    class Verdict(BaseModel):
        drink: bool

    verdict, usage = Chat(llama).ask_json(user("Is tea a drink?"), Verdict)
    assert isinstance(verdict, Verdict)
    assert usage.calls == 1


def test_the_token_estimate_is_near_the_count(llama):
    prompt = user("The boiler was serviced on 12 March, and the engineer said that the valve needs replacing. " * 10)
    counted = chat(llama, max_tokens=1).complete(prompt).usage.input_tokens
    assert estimate_tokens(prompt) == pytest.approx(counted, rel=0.25)


def test_the_server_tells_its_window_and_size(llama):
    told = model_info(llama)
    assert (told.server, told.context_window) == ("llama.cpp", llama.context_window)
    assert told.parameters == pytest.approx(135e6, rel=0.25)


def test_probes(llama):
    assert list_models(llama) == ["smollm"]
    check_key(llama)
    check_tool_calling(llama)
    with pytest.raises(EndpointError, match="OPENAI_API_KEY"):
        check_key(llama.model_copy(update={"api_key": SecretStr("wrong")}))
